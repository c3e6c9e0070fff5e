"""The next interrupt comes up where the last one was, and must not be answered unseen."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from inspector.ui.forms.keys import ENTER_KEYS

_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


class RepeatGuard(QObject):
    """Drops an Enter that is held down, and the clicks that go on from an earlier page."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._page: QWidget | None = None
        self._clicked: tuple[QWidget | None, int] | None = None

    def guard(self, page: QWidget) -> None:
        self._page = page
        for each in page.findChildren(QWidget):
            each.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            return event.isAutoRepeat() and event.key() in ENTER_KEYS
        if not (isinstance(event, QMouseEvent) and event.type() in _PRESSES):
            return False
        page, then = self._clicked or (self._page, 0)
        is_repeat = page is not self._page and event.timestamp() - then < QApplication.doubleClickInterval()
        self._clicked = page if is_repeat else self._page, event.timestamp()
        return is_repeat
