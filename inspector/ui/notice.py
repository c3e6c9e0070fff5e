"""A strip that says why something could not be done."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from inspector.ui.theme import GAP, PADDING
from inspector.ui.widgets import button, frame, label, row


class Notice(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._on_open: Callable[[], object] | None = None
        self._open = button("Open", lambda: self._on_open and self._on_open(), "link")
        content = row(
            self.text, self._open, button("Dismiss", self.hide, "quiet"), margins=(PADDING, GAP, GAP, GAP)
        )
        self.setLayout(row(frame("danger-note", content), margins=GAP))
        self.hide()

    def say(self, text: str) -> None:
        self._on_open = None
        self._open.hide()
        self.text.setText(text[:800])
        self.setVisible(bool(text))

    def alert(self, text: str, on_open: Callable[[], object]) -> None:
        """Until it is dismissed, and above any earlier one that has not been."""
        self.say(f"{text}\n{self.text.text()}" if self._on_open and self.isVisible() else text)
        self._on_open = on_open
        self._open.show()

    def withdraw(self) -> None:
        """What was said of one command does not apply to the next."""
        if not self._on_open:
            self.hide()
