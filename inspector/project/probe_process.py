"""Starts one probe, carries its messages and its output, and ends it."""

import codecs
import io
import os
import queue
import secrets
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from typing import IO, Literal, cast

from inspector.model.errors import UserError
from inspector.probe import wire
from inspector.probe.description import Failure
from inspector.probe.protocol import Crashed, Event, Printed, Request
from inspector.project.bundled import PACKAGE
from inspector.project.lifeline import Lifeline

_LAUNCHER = PACKAGE / "probe" / "launch.py"
# Slows code that floods its output to a pace that the window can follow.
_OUTPUT_PAUSE = 0.005
_LAST_WORDS = 4000


class ProbeProcess:
    """`deliver` is called on other threads. The last event is always `Crashed`."""

    def __init__(
        self,
        python: Path,
        folder: Path,
        environment: Mapping[str, str],
        deliver: Callable[["ProbeProcess", Event], None],
    ) -> None:
        self._python = python
        self._deliver = deliver
        self._key = secrets.token_bytes(32)
        self._listener = Listener(authkey=self._key)
        self._outgoing: queue.SimpleQueue[Request | None] = queue.SimpleQueue()
        self._last_words = ""
        self._is_abandoned = False
        self._lifeline = Lifeline()
        try:
            self._process = subprocess.Popen(
                [python, "-X", "faulthandler", _LAUNCHER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=environment,
                start_new_session=True,
                pass_fds=self._lifeline.inherited,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (OSError, ValueError) as error:
            self._listener.close()
            self._lifeline.close()
            raise UserError(f"Cannot start {python} in {folder}: {error}.") from None
        self._lifeline.tie_to(self.pid)
        assert self._process.stdin and self._process.stdout and self._process.stderr
        with suppress(OSError), self._process.stdin as stdin:
            stdin.write(wire.dumps((self._listener.address, self._key)).encode() + b"\n")
        self._accepted = threading.Event()
        self._readers = [
            _started(self._read_events),
            _started(lambda: self._read_output("stdout", cast(IO[bytes], self._process.stdout))),
            _started(lambda: self._read_output("stderr", cast(IO[bytes], self._process.stderr))),
        ]
        self._watcher = _started(self._watch)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_connected(self) -> bool:
        return self._accepted.is_set() and not self._is_abandoned

    def send(self, request: Request) -> None:
        self._outgoing.put(request)

    def kill(self) -> None:
        """Also ends whatever the user's code started."""
        if self._process.returncode is None:
            self._kill_group()

    def join(self) -> None:
        self._watcher.join(5)

    def _kill_group(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.pid)], capture_output=True)
            else:
                os.killpg(self.pid, signal.SIGKILL)

    def _read_events(self) -> None:
        with suppress(OSError, EOFError), self._accept() as connection:
            _started(lambda: self._write_requests(connection))
            while True:
                for event in wire.loads(connection.recv_bytes()):
                    self._deliver(self, event)

    def _accept(self) -> "Connection[bytes, bytes]":
        with self._listener:
            while True:
                # Anyone without the key is turned away.
                with suppress(AuthenticationError, EOFError, ConnectionError):
                    connection = self._listener.accept()
                    self._accepted.set()
                    return cast("Connection[bytes, bytes]", connection)

    def _write_requests(self, connection: "Connection[bytes, bytes]") -> None:
        with suppress(OSError):
            while request := self._outgoing.get():
                connection.send_bytes(wire.dumps(request).encode())

    def _read_output(self, name: Literal["stdout", "stderr"], stream: IO[bytes]) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with stream:
            while data := cast(io.BufferedReader, stream).read1(65536):
                text = decoder.decode(data)
                if name == "stderr":
                    self._last_words = (self._last_words + text)[-_LAST_WORDS:]
                self._deliver(self, Printed(name, text))
                time.sleep(_OUTPUT_PAUSE)

    def _watch(self) -> None:
        status = self._process.wait()
        if sys.platform != "win32":
            self._kill_group()
        self._lifeline.close()
        self._outgoing.put(None)
        connected = self._accepted.is_set()
        if not connected:
            self._is_abandoned = True
            # Nothing else wakes a thread that waits in `accept`.
            with suppress(OSError, EOFError):
                Client(self._listener.address, authkey=self._key).close()
        for reader in self._readers:
            reader.join(1)
        self._deliver(self, Crashed(self._failure(status, connected)))

    def _failure(self, status: int, connected: bool) -> Failure:
        words = self._last_words.strip()
        if not connected:
            cause = words.splitlines()[-1] if words else f"It ended with status {status}."
            return Failure(
                f"{self._python} could not start. {cause}", (), "Choose another interpreter.", words
            )
        how = (
            f"was ended by a signal ({signal.strsignal(-status)})"
            if status < 0
            else f"exited with status {status}"
        )
        return Failure(f"The graph's process {how}.", (), "The steps that had finished are kept.", words)


def _started(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, name="probe link", daemon=True)
    thread.start()
    return thread
