"""What the user wants of a run that is under way."""

from collections.abc import Callable

from .protocol import Pause, Run, SetBreakpoints, Stop


class Stopped(BaseException):
    """Not an `Exception`, so that a node's own `except` does not turn a stop into a result."""


class RunControl:
    """Written by the thread that reads requests, and read by the run."""

    def __init__(self, request: Run) -> None:
        self.limit = request.limit
        self.breakpoints = frozenset(request.breakpoints)
        self.pausing = request.single_step
        self.stopping = False
        self.on_stop: Callable[[], object] = lambda: None

    def steer(self, request: Stop | Pause | SetBreakpoints) -> None:
        if isinstance(request, SetBreakpoints):
            self.breakpoints = frozenset(request.breakpoints)
        elif isinstance(request, Pause):
            self.pausing = True
        else:
            self.stopping = True
            self.on_stop()

    def raise_if_stopping(self) -> None:
        if self.stopping:
            raise Stopped
