"""A link that opens a line of a file in the user's editor."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLabel, QPushButton

from inspector.model.errors import UserError
from inspector.ui.source.editor import open_in_editor
from inspector.ui.theme import SMALL, font
from inspector.ui.widgets import button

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

    face = font(SMALL, monospace=True)
    caption = QFontMetrics(face).elidedText(
        f"{Path(path).name}:{line}", Qt.TextElideMode.ElideMiddle, _WIDEST
    )
    link = button(caption, follow, "link", f"Open {path} in your editor")
    link.setFont(face)
    return link
