"""What the debugger needs of anything that can run a graph."""

from collections.abc import Callable
from typing import Protocol

from inspector.probe.description import GraphRef
from inspector.probe.protocol import Event, Request


class Runner(Protocol):
    @property
    def can_fork(self) -> bool: ...

    def request(self, graph: GraphRef, request: Request, handler: Callable[[Event], None]) -> int:
        """Returns the request's id. `handler` gets its events, the last of which is a `Reply`."""

    def steer(self, request: Request) -> None:
        """Stops or pauses the run that has this request's id, or changes its breakpoints."""
