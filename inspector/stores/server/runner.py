"""Serves the debugger's requests on an Agent Server, each in a thread of its own."""

import itertools
import queue
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from inspector.model.errors import UserError
from inspector.probe.description import Failure, GraphRef
from inspector.probe.protocol import (
    Crashed,
    EditMemory,
    Event,
    Loaded,
    PreviewFork,
    Refused,
    Reply,
    Request,
    Run,
    RunEnded,
    RunStarted,
    SearchMemory,
    Stop,
)
from inspector.stores.server.catalog import Catalog
from inspector.stores.server.connection import Connection
from inspector.stores.server.following import Control
from inspector.stores.server.forking import plan_fork, preview
from inspector.stores.server.memory import edit_memory, search_memory
from inspector.stores.server.running import RemoteRun
from inspector.stores.server.threads import Threads

Handler = Callable[[Event], None]


class ServerRunner:
    """Handlers are called in `pump`; `wake` says from any thread that it has work."""

    can_fork = True
    # A server can cancel a run that is under way, but cannot end it between two steps.
    can_pause = False

    def __init__(
        self, connection: Connection, catalog: Catalog, threads: Threads, on_write: Callable[[], None]
    ) -> None:
        self.wake: Callable[[], None] = lambda: None
        self._connection = connection
        self._catalog = catalog
        self._threads = threads
        self._on_write = on_write
        self._ids = itertools.count(1)
        self._events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        self._open: dict[int, tuple[Handler, Control]] = {}
        # The thread of each open request that runs one.
        self._followed: dict[int, str] = {}

    def load(self, graph: GraphRef, handler: Handler) -> int:
        """Its reply is `Loaded` or `Refused`."""
        return self._serve(lambda _: Loaded(self._catalog.load(graph.name).description), handler)

    def request(self, graph: GraphRef, request: Request, handler: Handler) -> int:
        thread = request.thread if isinstance(request, Run) else None
        return self._serve(lambda control: self._answer(graph.name, request, control), handler, thread)

    def join(self, graph: GraphRef, thread_id: str, handler: Handler) -> int | None:
        """Follows a run that somebody else started. None if, as far as is known, there is none."""
        thread = self._threads.known(thread_id)
        is_running = thread and (thread.graph, thread.status) == (graph.name, "running")
        if not is_running or thread_id in self._followed.values():
            return None
        return self._serve(lambda control: self._run_on(thread_id, control).join(), handler, thread_id)

    def steer(self, request: Request) -> None:
        """Only a stop reaches a run that is under way."""
        if isinstance(request, Stop) and request.id in self._open:
            self._open[request.id][1].stopping.set()

    def pump(self, wait: float = 0, budget: float = 0.01) -> None:
        """Waits that long for an event, then handles events until the time `budget` is spent."""
        with suppress(queue.Empty):
            self._handle(self._events.get(timeout=wait) if wait else self._events.get_nowait())
            deadline = time.monotonic() + budget
            while time.monotonic() < deadline:
                self._handle(self._events.get_nowait())
            self.wake()

    def close(self) -> None:
        """Runs under way go on, on the server."""
        self.wake = lambda: None
        failure = Failure(f"The connection to {self._connection.name} was closed.")
        for request, (_, control) in list(self._open.items()):
            control.abandoned.set()
            self._handle(Crashed(failure, request=request))

    def _answer(self, graph: str, request: Request, control: Control) -> Reply:
        if isinstance(request, Run):
            return self._run_on(request.thread, control).start(graph, request)
        if isinstance(request, PreviewFork):
            served = self._catalog.get(graph)
            return preview(plan_fork(self._threads.load(request.thread), request.fork, served), served)
        if isinstance(request, SearchMemory):
            return search_memory(self._connection, request)
        if isinstance(request, EditMemory):
            return edit_memory(self._connection, request)
        raise UserError("That needs the graph's code, which is on the server. Open the project itself.")

    def _run_on(self, thread: str, control: Control) -> RemoteRun:
        return RemoteRun(self._connection, self._catalog, self._threads.mirror(thread), control)

    def _serve(self, work: Callable[[Control], Reply], handler: Handler, thread: str | None = None) -> int:
        request = next(self._ids)

        def send(event: Event) -> None:
            if isinstance(event, RunStarted | RunEnded):
                self._on_write()
            self._events.put(replace(event, request=request))
            self.wake()

        def serve() -> None:
            try:
                reply = work(control)
            except UserError as error:
                reply = Refused(Failure(str(error)))
            except Exception as error:
                # Without a reply, the request would stay open for ever.
                reply = Crashed(Failure(f"{type(error).__name__}: {error}", traceback=traceback.format_exc()))
            send(reply)

        control = Control(send)
        self._open[request] = handler, control
        if thread:
            self._followed[request] = thread
        threading.Thread(target=serve, name="server request", daemon=True).start()
        return request

    def _handle(self, event: Event) -> None:
        if event.request in self._open:
            handler, _ = self._open[event.request]
            if isinstance(event, Reply):
                del self._open[event.request]
                self._followed.pop(event.request, None)
            handler(event)
