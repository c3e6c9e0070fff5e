"""Asks before something that cannot be undone."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from inspector.ui.theme import GAP, LARGE, PADDING, font
from inspector.ui.widgets import STRETCH, button, column, label, row


def confirm(parent: QWidget, question: str, detail: str, verb: str, action: Callable[[], object]) -> None:
    dialog = QDialog(parent)
    dialog.setObjectName("confirmation")
    dialog.setWindowTitle(question)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setMinimumWidth(400)
    cancel, proceed = button("Cancel", dialog.reject), button(verb, dialog.accept, "danger")
    proceed.setObjectName("confirm")
    texts = label(question, face=font(LARGE, bold=True)), label(detail, "muted", wrap=True)
    dialog.setLayout(column(*texts, row(STRETCH, cancel, proceed), margins=PADDING + GAP, gap=PADDING))
    dialog.accepted.connect(lambda: action())
    # Its size hint is that of a narrower, and so taller, text.
    width = max(dialog.minimumWidth(), dialog.minimumSizeHint().width())
    dialog.resize(width, dialog.heightForWidth(width))
    cancel.setFocus()
    dialog.open()
