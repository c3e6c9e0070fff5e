"""A link that opens a line of a file in the user's editor."""

from pathlib import PureWindowsPath

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLabel, QPushButton

from inspector.model.errors import UserError
from inspector.ui.source.editor import open_in_editor
from inspector.ui.theme import SMALL, font
from inspector.ui.widgets import button, label

_WIDEST = 260


def editor_link(path: str, line: int, problem: QLabel) -> QPushButton:
    """Reads `file.py:58`. If the editor does not open, `problem` appears and says why."""

    def follow() -> None:
        problem.clear()
        try:
            open_in_editor(path, line)
        except UserError as error:
            problem.setText(str(error))
        problem.setVisible(bool(problem.text()))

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
