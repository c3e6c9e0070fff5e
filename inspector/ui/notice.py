"""A strip that says why something could not be done."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from inspector.ui.theme import GAP, PADDING
from inspector.ui.widgets import button, frame, label, row


class Notice(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        content = row(self.text, button("Dismiss", self.hide, "quiet"), margins=(PADDING, GAP, GAP, GAP))
        self.setLayout(row(frame("danger-note", content), margins=GAP))
        self._lasts = False
        self.hide()

    def say(self, text: str) -> None:
        self._lasts = False
        self.text.setText(text[:800])
        self.setVisible(bool(text))

    def alert(self, text: str) -> None:
        """Until it is dismissed, and above any earlier one that has not been."""
        self.say(f"{text}\n{self.text.text()}" if self._lasts and self.isVisible() else text)
        self._lasts = True

    def withdraw(self) -> None:
        """What was said of one command does not apply to the next."""
        if not self._lasts:
            self.hide()
