"""What the user wants of a run that is under way."""

import queue
from collections.abc import Callable

from .protocol import Event, Pause, Run, SetBreakpoints, SetWatched, Steering, StepReached, Verdict


class Stopped(BaseException):
    """Not an `Exception`, so that a node's own `except` does not turn a stop into a result."""


class RunControl:
    """Written by the thread that reads requests, and read by the run."""

    def __init__(self, request: Run, send: Callable[[Event], None]) -> None:
        self.limit = request.limit
        self.breakpoints = frozenset(request.breakpoints)
        self.is_watched = request.is_watched
        self.pausing = request.single_step
        self.stopping = False
        self.on_stop: Callable[[], object] = lambda: None
        self._request = request.id
        self._send = send
        self._verdicts: queue.SimpleQueue[str] = queue.SimpleQueue()

    def steer(self, request: Steering) -> None:
        if isinstance(request, SetBreakpoints):
            self.breakpoints = frozenset(request.breakpoints)
        elif isinstance(request, SetWatched):
            self.is_watched = request.is_watched
        elif isinstance(request, Verdict):
            self._verdicts.put(request.fired)
        elif isinstance(request, Pause):
            self.pausing = True
        else:
            self.stopping = True
            self.on_stop()

    def verdict_on(self, checkpoint: str) -> str:
        """Waits for the app, which has the evaluator, to say which watchpoints fire. One call at a time."""
        self._send(StepReached(checkpoint, request=self._request))
        return self._verdicts.get()

    def raise_if_stopping(self) -> None:
        if self.stopping:
            raise Stopped
