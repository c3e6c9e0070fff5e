"""Long work on the main thread, in slices short enough for the window to stay fluid."""

import time
from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from inspector.ui.link import Link

_SLICE_SECONDS = 0.006
# A run has only so many cores.
_REST_MS_DURING_A_RUN = 30


class Slices(QObject):
    """It works only once the caller has returned to the event loop."""

    progressed = Signal()

    def __init__(self, link: Link, done: Callable[[], None]) -> None:
        # The link's end stops its timers.
        super().__init__(link)
        self._link, self._done = link, done
        self._work: Iterator[object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: link.attempt(self._advance))

    @property
    def is_busy(self) -> bool:
        return self._work is not None

    def start(self, work: Iterator[object]) -> None:
        """Gives up any work that is under way."""
        self._work = work
        self._timer.start(0)

    def cancel(self) -> None:
        self._work = None
        self._timer.stop()

    def _advance(self) -> None:
        work, self._work = self._work, None
        deadline = time.monotonic() + _SLICE_SECONDS
        for _ in work or ():
            if time.monotonic() > deadline:
                self._work = work
                self._timer.start(_REST_MS_DURING_A_RUN if self._link.debugger.runs.active else 0)
                self.progressed.emit()
                return
        self._done()
