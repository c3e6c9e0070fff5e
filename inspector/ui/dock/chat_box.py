"""The box for a message to a chat."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor

from inspector.ui.forms.text_area import Entry

_STEPS_BACK: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}


class ChatBox(Entry):
    """Up and Down recall earlier messages."""

    def __init__(self, earlier: Callable[[], list[str]]) -> None:
        super().__init__("message")
        self._earlier = earlier

    def set_text(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (event.key() in _STEPS_BACK and self._recall(_STEPS_BACK[event.key()])):
            super().keyPressEvent(event)

    def _recall(self, back: int) -> bool:
        """Never in place of something that the user has typed."""
        choices = ["", *self._earlier()]
        if self.text() not in choices:
            return False
        self.set_text(choices[min(max(choices.index(self.text()) + back, 0), len(choices) - 1)])
        return True
