"""The next interrupt comes up where the last one was, and must not be answered unseen."""

import time

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from inspector.ui.forms.keys import ENTER_KEYS

_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
_REST_SECONDS = 0.5


class RepeatGuard(QObject):
    """Drops an Enter that is held down or comes too soon, and the clicks that go on from an earlier page."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._page: QWidget | None = None
        self._rests_until = 0.0
        self._clicked: tuple[QWidget | None, int] | None = None

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self._rests_until

    def rest(self) -> None:
        """The second tap of a key that has answered, or has led to the card, must not answer."""
        self._rests_until = time.monotonic() + _REST_SECONDS

    def guard(self, page: QWidget) -> None:
        self._page = page
        for each in page.findChildren(QWidget):
            each.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            if event.key() in ENTER_KEYS:
                return event.isAutoRepeat() or self.is_resting
            # Whoever types or moves on has seen the card.
            if event.type() == QEvent.Type.KeyPress and event.text():
                self._rests_until = 0.0
            return False
        if not (isinstance(event, QMouseEvent) and event.type() in _PRESSES):
            return False
        page, then = self._clicked or (self._page, 0)
        is_repeat = page is not self._page and event.timestamp() - then < QApplication.doubleClickInterval()
        self._clicked = page if is_repeat else self._page, event.timestamp()
        return is_repeat
