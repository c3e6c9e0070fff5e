"""The window's end of the connection to a program that called `inspector.watch`."""

import itertools
import os
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client

from inspector.probe import wire
from inspector.probe.description import Failure, GraphRef
from inspector.probe.outbox import Message
from inspector.probe.protocol import Crashed, Event, Loaded, Reply, Request, Run

Handler = Callable[[Event], None]

NO_DISPLAY = "There is no display to open the window on."
_ENDED = Crashed(Failure("The program has ended.", advice="The steps that had finished are kept."))
_CLOSING_SECONDS = 0.1
_LONGEST_JOIN = 1


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


@dataclass(frozen=True)
class Invitation:
    """It reaches the window by stdin, since other users can read a command line."""

    address: str
    key: bytes = field(repr=False)
    # When the program began to watch.
    since: float

    def to_line(self) -> bytes:
        return wire.dumps((self.address, self.key, self.since)).encode() + b"\n"

    @classmethod
    def from_line(cls, line: bytes) -> "Invitation":
        return cls(*wire.loads(line))


class ProgramLink:
    """A runner. It can only ask the program to stop a run, and never ends it."""

    can_fork = can_pause = True

    def __init__(self, invitation: Invitation) -> None:
        self.wake: Callable[[], None] = lambda: None
        self.on_graph: Callable[[Loaded], None] = lambda loaded: None
        # Told of a run that the program has started, it returns the handler for its events.
        self.on_run: Callable[[str, Run], Handler] = lambda graph, run: lambda event: None
        self.on_end: Callable[[], None] = lambda: None
        self._ids = itertools.count(1)
        self._handlers: dict[int, Handler] = {}
        self._incoming: queue.SimpleQueue[list[Message] | None] = queue.SimpleQueue()
        self._outgoing: queue.SimpleQueue[tuple[str, Request] | None] = queue.SimpleQueue()
        self._is_open = True
        self._threads: list[threading.Thread] = []
        self._start(self._read, invitation)

    def request(self, graph: GraphRef, request: Request, handler: Handler) -> int:
        request = replace(request, id=next(self._ids))
        self._handlers[request.id] = handler
        self._outgoing.put((graph.name, request))
        return request.id

    def steer(self, request: Request) -> None:
        self._outgoing.put(("", request))

    def pump(self, wait: float = 0) -> None:
        try:
            batch = self._incoming.get(timeout=wait) if wait else self._incoming.get_nowait()
        except queue.Empty:
            return
        self.wake()
        if batch is None:
            self._end_requests()
            self.on_end()
        for message in batch or ():
            self._handle(message)

    def close(self) -> None:
        self.wake = lambda: None
        self._is_open = False
        # The program's own runs go on. It stops those of the window when the connection ends.
        self._handlers = {number: handler for number, handler in self._handlers.items() if number > 0}
        self._end_requests()
        # A thread that outlived the window could collect its widgets, which crashes Qt.
        for thread in self._threads:
            thread.join(_LONGEST_JOIN)

    def _start(self, work: Callable[..., None], argument: object) -> None:
        thread = threading.Thread(target=work, args=(argument,), name="program link", daemon=True)
        thread.start()
        self._threads.append(thread)

    def _handle(self, message: Message) -> None:
        if isinstance(message, tuple):
            self._handlers[message[1].id] = self.on_run(*message)
        elif isinstance(message, Loaded):
            self.on_graph(message)
        elif handler := self._handlers.get(message.request):
            if isinstance(message, Reply):
                del self._handlers[message.request]
            handler(message)

    def _end_requests(self) -> None:
        handlers, self._handlers = self._handlers, {}
        for handler in handlers.values():
            handler(_ENDED)

    def _read(self, invitation: Invitation) -> None:
        # A short script has ended before the window opens.
        with (
            suppress(OSError, EOFError, AuthenticationError),
            Client(invitation.address, authkey=invitation.key) as connection,
        ):
            self._start(self._write, connection)
            while self._is_open:
                if connection.poll(_CLOSING_SECONDS):
                    self._deliver(wire.loads(connection.recv_bytes()))
        self._outgoing.put(None)
        self._deliver(None)

    def _write(self, connection: wire.Connection) -> None:
        with suppress(OSError):
            while message := self._outgoing.get():
                connection.send_bytes(wire.dumps(message).encode())

    def _deliver(self, batch: list[Message] | None) -> None:
        self._incoming.put(batch)
        self.wake()
