"""A link that opens a line of a file in the user's editor."""

from pathlib import PureWindowsPath

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLabel, QPushButton

from inspector.model.errors import UserError
from inspector.ui.source.editor import open_in_editor
from inspector.ui.theme import SMALL, font
from inspector.ui.widgets import button, label, restyle

_WIDEST = 260


def editor_link(path: str, line: int, outcome: QLabel) -> QPushButton:
    """Reads `file.py:58`. After a click, `outcome` appears and says where the file went, or why not."""

    def follow() -> None:
        try:
            text, look = open_in_editor(path, line), "muted"
        except UserError as error:
            text, look = str(error), "danger"
        outcome.setText(text)
        restyle(outcome, "look", look)
        outcome.show()

    link = button(_caption(path, line), follow, "link", f"Open {path} in your editor")
    link.setFont(font(SMALL, monospace=True))
    return link


def place_label(path: str, line: int) -> QLabel:
    """In place of a link, for a file that is not on this machine."""
    return label(_caption(path, line), "muted", font(SMALL, monospace=True))


def _caption(path: str, line: int) -> str:
    # This splits at either slash, as a recording may come from any platform.
    text = f"{PureWindowsPath(path).name}:{line}"
    return QFontMetrics(font(SMALL, monospace=True)).elidedText(text, Qt.TextElideMode.ElideMiddle, _WIDEST)
