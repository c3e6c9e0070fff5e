"""A message box that grows with its text."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

_MOST_LINES = 5
_CHROME = 17


class ChatBox(QPlainTextEdit):
    """Enter sends, and Shift+Enter breaks the line. Up and Down recall earlier messages."""

    submitted = Signal()

    def __init__(self, earlier: Callable[[], list[str]]) -> None:
        super().__init__(tabChangesFocus=True)
        self._earlier = earlier
        self.setAccessibleName("Message")
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def set_text(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, has_shift = Qt.Key, event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (key.Key_Return, key.Key_Enter):
            self.insertPlainText("\n") if has_shift else self.submitted.emit()
        elif event.key() not in (key.Key_Up, key.Key_Down) or not self._recall(
            1 if event.key() == key.Key_Up else -1
        ):
            super().keyPressEvent(event)

    def _recall(self, back: int) -> bool:
        """Never in place of something that the user has typed."""
        choices = ["", *self._earlier()]
        if self.toPlainText() not in choices:
            return False
        self.set_text(choices[min(max(choices.index(self.toPlainText()) + back, 0), len(choices) - 1)])
        return True

    def _fit(self) -> None:
        lines = min(max(int(self.document().size().height()), 1), _MOST_LINES)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + _CHROME)
