"""Starts one probe, carries its messages and its output, and ends it."""

import codecs
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Literal

from inspector.model.errors import UserError
from inspector.probe import wire
from inspector.probe.description import Failure
from inspector.probe.protocol import Crashed, Event, Printed, Request
from inspector.project import lifeline
from inspector.project.bundled import PACKAGE
from inspector.project.doorway import Doorway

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
        self._outgoing: queue.SimpleQueue[Request | None] = queue.SimpleQueue()
        self._last_words = ""
        self.is_connected = False
        try:
            command = [str(python), "-X", "faulthandler", str(_LAUNCHER)]
            self._process = _spawned(command, subprocess.PIPE, cwd=folder, env=environment)
            self._lifeline = _spawned(lifeline.command(self._process.pid), subprocess.DEVNULL)
            self._doorway = Doorway()
        except (OSError, ValueError) as error:
            raise UserError(f"Cannot start {python} in {folder}: {error}.") from None
        assert self._process.stdin is not None
        with suppress(OSError), self._process.stdin as stdin:
            stdin.write(wire.dumps((self._doorway.address, self._doorway.key)).encode() + b"\n")
        self._readers = [
            _started(self._doorway.admit, self._read_events),
            _started(self._read_output, "stdout", self._process.stdout),
            _started(self._read_output, "stderr", self._process.stderr),
        ]
        self._watcher = _started(self._watch)

    def send(self, request: Request) -> None:
        self._outgoing.put(request)

    def kill(self) -> None:
        """Also ends whatever the user's code started."""
        if self._process.returncode is None:
            with suppress(OSError):
                lifeline.end_with_children(self._process.pid)

    def join(self) -> None:
        self._watcher.join(5)

    def _read_events(self, connection: wire.Connection) -> None:
        self._readers.append(threading.current_thread())
        self.is_connected = True
        self._doorway.close()
        _started(self._write_requests, connection)
        while True:
            for event in wire.loads(connection.recv_bytes()):
                self._deliver(self, event)

    def _write_requests(self, connection: wire.Connection) -> None:
        with suppress(OSError):
            while request := self._outgoing.get():
                connection.send_bytes(wire.dumps(request).encode())

    def _read_output(self, name: Literal["stdout", "stderr"], stream: IO[bytes]) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with stream:
            while data := os.read(stream.fileno(), 65536):
                text = decoder.decode(data)
                if name == "stderr":
                    self._last_words = (self._last_words + text)[-_LAST_WORDS:]
                self._deliver(self, Printed(name, text))
                time.sleep(_OUTPUT_PAUSE)

    def _watch(self) -> None:
        status = self._process.wait()
        # Windows finds a process's children only while it lives.
        if sys.platform != "win32":
            with suppress(OSError):
                lifeline.end_with_children(self._process.pid)
        with self._lifeline:
            self._lifeline.kill()
        self._outgoing.put(None)
        self._doorway.close()
        for reader in self._readers:
            reader.join(1)
        self._deliver(self, Crashed(self._failure(status)))

    def _failure(self, status: int) -> Failure:
        words = self._last_words.strip()
        if not self.is_connected:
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


def _spawned(command: list[str], output: int, **options: Any) -> "subprocess.Popen[bytes]":
    """As the leader of a group of its own, which a terminal's Ctrl+C does not reach."""
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
        start_new_session=True,
        creationflags=lifeline.NO_CONSOLE,
        **options,
    )


def _started(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, name="probe link", daemon=True)
    thread.start()
    return thread
