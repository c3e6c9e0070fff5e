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
        self.hide()

    def say(self, text: str) -> None:
        self.text.setText(text[:800])
        self.setVisible(bool(text))
