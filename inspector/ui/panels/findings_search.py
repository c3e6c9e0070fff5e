"""Looks for findings between frames, also while their tab is hidden, since the badges need them too."""

from PySide6.QtCore import QObject, QTimer, Signal

from inspector.debugger.changes import Change
from inspector.ui.link import Link

_SLICE_SECONDS = 0.012
_BETWEEN_SLICES_MS, _AFTER_THE_FIRST_PICTURE_MS = 4, 40


class FindingsSearch(QObject):
    progressed = Signal()

    def __init__(self, link: Link) -> None:
        # The link's end stops its timers.
        super().__init__(link)
        self._link = link
        self._thread: object = None
        self._next_slice = QTimer(self, singleShot=True)
        self._next_slice.timeout.connect(lambda: link.attempt(self._advance))
        link.watch(None, Change.CURSOR | Change.GRAPH, self._advance)

    def _advance(self) -> None:
        debugger = self._link.debugger
        is_new, self._thread = debugger.cursor.history is not self._thread, debugger.cursor.history
        if debugger.findings.advance(0 if is_new else _SLICE_SECONDS):
            self._next_slice.start(_AFTER_THE_FIRST_PICTURE_MS if is_new else _BETWEEN_SLICES_MS)
        self.progressed.emit()
