"""Shows the workspace's size, and clears its old threads."""

import time

from PySide6.QtWidgets import QSpinBox, QWidget

from inspector.debugger.clearing import clear, old_threads
from inspector.model.rendering import count
from inspector.ui.confirm import confirm
from inspector.ui.dialog import Dialog
from inspector.ui.link import Link
from inspector.ui.slices import Slices
from inspector.ui.theme import LARGE, font
from inspector.ui.widgets import STRETCH, button, byte_size, label, row

_WIDTH = 460
_DAY = 24 * 60 * 60
_KEPT = "Threads that are running or wait for an answer are kept."


class WorkspaceDialog(Dialog):
    def __init__(self, link: Link, parent: QWidget) -> None:
        super().__init__(parent, "Workspace", _WIDTH)
        self._debugger = link.debugger
        self.summary = label(face=font(LARGE, bold=True))
        self.days = QSpinBox(minimum=0, maximum=3650, value=30)
        self.days.setAccessibleName("Days")
        self.days.valueChanged.connect(lambda: link.attempt(self._refresh))
        self.delete = button("", lambda: link.attempt(self._ask), "danger")
        self._slices = Slices(link, self._refresh)
        self._slices.progressed.connect(self._refresh)
        self.finished.connect(self._slices.cancel)
        age = row(label("Clear threads unused for"), self.days, label("days"), STRETCH)
        close = button("Close", self.reject)
        buttons = row(STRETCH, close, self.delete)
        self.lay_out(self.summary, age, label(_KEPT, "muted"), buttons, default=close)
        link.attempt(self._refresh)

    def _before(self) -> float:
        return time.time() - self.days.value() * _DAY

    def _refresh(self) -> None:
        workspace = self._debugger.workspace
        self.summary.setText(f"{count(len(workspace.threads()), 'thread')} in {byte_size(workspace.size())}")
        old = old_threads(self._debugger, self._before())
        self.delete.setText(f"Delete {count(len(old), 'thread')}…")
        self.delete.setEnabled(bool(old) and not self._slices.is_busy)

    def _ask(self) -> None:
        before = self._before()
        old = old_threads(self._debugger, before)
        confirm(
            self,
            f"Delete {count(len(old), 'thread')}?",
            "This covers all the project's graphs, and cannot be undone.",
            "Delete",
            lambda: self._slices.start(clear(self._debugger, old, before)),
        )
