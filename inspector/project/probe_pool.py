"""Gives each request a probe that has its graph loaded.

A probe serves one graph and one run at a time. So a graph that hangs or crashes at import cannot hide the
others, and killing a run that will not stop spares the rest.
"""

import itertools
import queue
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from inspector.model.errors import UserError
from inspector.probe.description import GraphRef
from inspector.probe.protocol import (
    Crashed,
    Event,
    Load,
    Loaded,
    Printed,
    Refused,
    Reply,
    Request,
    Run,
    Stop,
    TryNode,
    Warm,
)
from inspector.project.probe_process import ProbeProcess

Handler = Callable[[Event], None]

_GRACE_SECONDS = 0.7
# A spare probe must slow neither the import that the user waits for, nor the drawing of its graph.
_SPARE_DELAY_SECONDS = 0.1
_LARGEST_BACKLOG, _BACKLOG_PAUSE_SECONDS = 20_000, 0.01


@dataclass(frozen=True)
class Launch:
    python: Path
    folder: Path
    environment: Mapping[str, str] = field(repr=False)
    # Its graph is replaced by the one that a probe is to serve.
    load: Load
    # A spare probe stays in the folder that it started in, even when another has taken that one's path.
    folder_id: int


@dataclass(eq=False)
class _Probe:
    process: ProbeProcess
    graph: GraphRef | None = None
    requests: dict[int, tuple[Request, Handler]] = field(default_factory=dict)
    # Output comes by another pipe than events, and may trail the run that printed it.
    listener: Handler | None = None
    retired: bool = False

    @property
    def is_running(self) -> bool:
        return any(isinstance(request, Run | TryNode) for request, _ in self.requests.values())


class ProbePool:
    """A project's runner. Handlers are called in `pump`; `wake` says from any thread that it has work."""

    can_fork = can_pause = True

    def __init__(self, on_load: Callable[[GraphRef, Event], None], *, keep_spare: bool) -> None:
        self.wake: Callable[[], None] = lambda: None
        self._on_load = on_load
        self._keep_spare = keep_spare
        self._is_open = True
        self._launch: Launch | None = None
        self._probes: list[_Probe] = []
        self._events: queue.SimpleQueue[tuple[ProbeProcess, Event]] = queue.SimpleQueue()
        self._ids = itertools.count(1)
        self._libraries: tuple[str, ...] = ()
        self._timers: list[threading.Timer] = []

    def load(self, launch: Launch, graph: GraphRef) -> None:
        """Imports the graph afresh. Runs under way finish on the code that they have."""
        for probe in self._probes:
            if probe.graph or launch != self._launch:
                self._retire(probe)
        self._launch = launch
        self._probe_for(graph)

    def request(self, graph: GraphRef, request: Request, handler: Handler) -> int:
        return self._send(self._probe_for(graph), request, handler)

    def steer(self, request: Request) -> None:
        for probe in self._probes:
            if request.id in probe.requests:
                probe.process.send(request)
                if isinstance(request, Stop):
                    self._deliver_later(_GRACE_SECONDS, probe.process, _Overdue(request=request.id))

    def pump(self, wait: float = 0, budget: float = 0.01) -> None:
        """Waits that long for an event, then handles events until the time `budget` is spent."""
        try:
            item = self._events.get(timeout=wait) if wait else self._events.get_nowait()
            deadline = time.monotonic() + budget
            self._handle(*item)
            while time.monotonic() < deadline:
                self._handle(*self._events.get_nowait())
            self.wake()
        except queue.Empty:
            pass

    def close(self) -> None:
        self.wake = lambda: None
        self._keep_spare = self._is_open = False
        for timer in self._timers:
            timer.cancel()
        for probe in self._probes:
            probe.process.kill()
        for probe in self._probes:
            probe.process.join()
        while not self._events.empty():
            self.pump()

    def _probe_for(self, graph: GraphRef) -> _Probe:
        if self._launch is None:
            raise UserError("The graph is not loaded.")
        free = [probe for probe in self._probes if not probe.retired and not probe.is_running]
        if loaded := next((probe for probe in free if probe.graph == graph), None):
            return loaded
        probe = next((probe for probe in free if probe.graph is None), None) or self._start()
        probe.graph = graph

        def on_event(event: Event) -> None:
            if not probe.retired or isinstance(event, Printed):
                self._on_load(graph, event)

        self._send(probe, replace(self._launch.load, graph=graph), on_event)
        return probe

    def _start(self) -> _Probe:
        assert self._launch is not None
        process = ProbeProcess(
            self._launch.python, self._launch.folder, self._launch.environment, self._deliver
        )
        self._probes.append(_Probe(process))
        return self._probes[-1]

    def _send(self, probe: _Probe, request: Request, handler: Handler) -> int:
        request = replace(request, id=next(self._ids))
        probe.requests[request.id] = request, handler
        if isinstance(request, Load | Run | TryNode):
            probe.listener = handler
        probe.process.send(request)
        return request.id

    def _deliver(self, process: ProbeProcess, event: Event) -> None:
        # A flood waits in the probe, so that the app stays small and Stop is not stuck behind it.
        while self._events.qsize() > _LARGEST_BACKLOG and self._is_open:
            time.sleep(_BACKLOG_PAUSE_SECONDS)
        self._events.put((process, event))
        self.wake()

    def _deliver_later(self, seconds: float, process: ProbeProcess, event: Event) -> None:
        timer = threading.Timer(seconds, self._deliver, (process, event))
        timer.daemon = True
        timer.start()
        self._timers = [timer, *(each for each in self._timers if each.is_alive())]

    def _handle(self, process: ProbeProcess, event: Event) -> None:
        if isinstance(event, _SpareDue):
            self._start_spare()
            return
        probe = next((each for each in self._probes if each.process is process), None)
        if probe is None:
            return
        if isinstance(event, Printed):
            # What a probe says before it has connected is part of its failure.
            if probe.listener and probe.process.is_connected:
                probe.listener(event)
        elif isinstance(event, Crashed):
            self._probes.remove(probe)
            self._end_requests(probe, event)
        elif event.request not in probe.requests:
            return
        elif isinstance(event, _Overdue):
            probe.retired = True
            probe.process.kill()
        elif isinstance(event, Reply):
            self._on_reply(probe, event)
        else:
            probe.requests[event.request][1](event)

    def _on_reply(self, probe: _Probe, reply: Reply) -> None:
        request, handler = probe.requests.pop(reply.request)
        handler(reply)
        if isinstance(request, Warm):
            return
        if isinstance(reply, Loaded):
            self._libraries = reply.libraries
        if isinstance(request, Load) and isinstance(reply, Refused):
            self._end_requests(probe, reply)
            probe.retired = True
        twins = [each for each in self._probes if each.graph == probe.graph and not each.retired]
        if probe.retired or (sum(not each.requests for each in twins) > 1 and not probe.requests):
            self._retire(probe)
        if self._keep_spare and isinstance(reply, Loaded | Refused):
            self._deliver_later(_SPARE_DELAY_SECONDS, probe.process, _SpareDue())

    def _start_spare(self) -> None:
        if self._keep_spare and not any(each.graph is None and not each.retired for each in self._probes):
            self._send(self._start(), Warm(self._libraries), lambda event: None)

    def _retire(self, probe: _Probe) -> None:
        probe.retired = True
        if not probe.is_running:
            probe.process.kill()

    def _end_requests(self, probe: _Probe, reply: Reply) -> None:
        requests, probe.requests = probe.requests, {}
        for _, handler in requests.values():
            handler(reply)


@dataclass(frozen=True)
class _Overdue(Event):
    """A run was asked to stop, and has had its time."""


class _SpareDue(Event):
    """A graph has loaded, or failed to, a moment ago."""
