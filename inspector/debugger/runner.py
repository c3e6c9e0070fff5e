"""What the debugger needs of anything that can run a graph."""

from collections.abc import Callable
from typing import Protocol

from inspector.probe.description import GraphRef
from inspector.probe.protocol import Event, Request


class Runner(Protocol):
    # It calls this, from any thread, when `pump` has work.
    wake: Callable[[], None]
    can_fork: bool
    can_pause: bool

    def request(self, graph: GraphRef, request: Request, handler: Callable[[Event], None]) -> int:
        """Returns the request's id. `handler` gets its events, the last of which is a `Reply`."""

    def steer(self, request: Request) -> None:
        """Passes a `Steering` on to the run that has its id."""

    def pump(self, wait: float = 0) -> None:
        """Waits that long for an event, then calls handlers for a moment."""

    def close(self) -> None: ...
