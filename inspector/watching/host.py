"""Serves the window's requests on background threads of the program, which never waits for the window."""

import atexit
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from inspector.probe import wire
from inspector.probe.control import RunControl
from inspector.probe.failures import Refusal
from inspector.probe.outbox import Outbox
from inspector.probe.program_graph import ProgramGraph, ProgramSession
from inspector.probe.protocol import (
    Loaded,
    PreviewFork,
    Reply,
    Request,
    Run,
    SetWatched,
    Stop,
    TryNode,
    Verdict,
)
from inspector.probe.server import reply_to, steers
from inspector.project.doorway import Doorway
from inspector.project.program_link import Invitation
from inspector.watching.calls import Calls

# For the last events to leave as the program exits.
_PARTING_SECONDS = 0.3


class Host:
    def __init__(self, calls: Calls) -> None:
        self._calls = calls
        self._since = time.time()
        self._graphs: dict[str, ProgramGraph] = {}
        self._guest: _Guest | None = None
        self._lock = threading.Lock()
        self._one_window = threading.Lock()

    @cached_property
    def invitation(self) -> Invitation:
        """It listens only once a window is wanted."""
        doorway = Doorway()
        _in_background(doorway.admit, self._serve)
        atexit.register(self._part)
        return Invitation(doorway.address, doorway.key, self._since)

    def offer(self, graph: ProgramGraph) -> None:
        with self._lock:
            self._graphs[graph.name] = graph
            if self._guest:
                self._guest.introduce(graph)

    def _part(self) -> None:
        if guest := self._guest:
            guest.leave()

    def _serve(self, connection: wire.Connection) -> None:
        with self._one_window:
            self._serve_window(connection)

    def _serve_window(self, connection: wire.Connection) -> None:
        guest = _Guest(Outbox(connection), self._graphs, self._calls)
        try:
            with self._lock:
                self._guest = guest
                for graph in self._graphs.values():
                    guest.introduce(graph)
                self._calls.tell(guest.outbox.post)
            while True:
                guest.take(*wire.loads(connection.recv_bytes()))
        finally:
            self._guest = None
            self._calls.tell(lambda message: None)
            guest.leave()


class _Guest:
    """One window. Each request has a thread and a session to itself, so that runs may overlap."""

    def __init__(self, outbox: Outbox, graphs: dict[str, ProgramGraph], calls: Calls) -> None:
        self.outbox = outbox
        self._graphs = graphs
        self._calls = calls
        self._controls: dict[int, RunControl] = {}
        self._idle: defaultdict[ProgramGraph, list[ProgramSession]] = defaultdict(list)

    def introduce(self, graph: ProgramGraph) -> None:
        for replaced in self._idle.keys() - self._graphs.values():
            del self._idle[replaced]
        self.outbox.post(Loaded(graph.description, graph.provenance.fingerprints()))

    def take(self, graph: str, request: Request) -> None:
        if not steers(request, self._controls, self.outbox.post):
            _in_background(self._answer, graph, request)

    def leave(self) -> None:
        for control in list(self._controls.values()):
            # A run may be waiting to hear of its watchpoints.
            for steering in (Stop(), SetWatched(False), Verdict("")):
                control.steer(steering)
        self.outbox.close(_PARTING_SECONDS)

    def _answer(self, graph: str, request: Request) -> None:
        self.outbox.post(reply_to(request, lambda each: self._handle(graph, each), self._controls))

    def _handle(self, name: str, request: Request) -> Reply:
        if name not in self._graphs:
            raise Refusal(f"This program does not watch a graph {name!r}.")
        graph = self._graphs[name]
        if isinstance(request, Run | PreviewFork | TryNode):
            is_new = isinstance(request, Run) and request.branch is None and request.fork is None
            settings = self._calls.with_objects(name, request.thread, request.settings, is_new=is_new)
            request = replace(request, settings=settings)
        idle = self._idle[graph]
        try:
            session = idle.pop()
        except IndexError:
            session = ProgramSession(graph, self.outbox.post, self._controls)
        try:
            return session.handle(request)
        finally:
            idle.append(session)


def _in_background(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, name="inspector host", daemon=True).start()
