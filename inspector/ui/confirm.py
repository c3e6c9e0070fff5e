"""Asks before something that cannot be undone."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from inspector.ui.dialog import Dialog
from inspector.ui.theme import LARGE, font
from inspector.ui.widgets import STRETCH, button, label, row

_WIDTH = 400


def confirm(parent: QWidget, question: str, detail: str, verb: str, action: Callable[[], object]) -> None:
    dialog = Dialog(parent, question, _WIDTH)
    dialog.setObjectName("confirmation")
    cancel, proceed = button("Cancel", dialog.reject), button(verb, dialog.accept, "danger")
    proceed.setObjectName("confirm")
    texts = label(question, face=font(LARGE, bold=True)), label(detail, "muted", wrap=True)
    dialog.lay_out(*texts, row(STRETCH, cancel, proceed), default=cancel)
    dialog.accepted.connect(lambda: action())
    cancel.setFocus()
    dialog.open()
