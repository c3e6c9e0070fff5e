"""What can be done with a thread that is only being read: a store's, or a recording's."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.model.interrupts import question
from inspector.ui.dock.copying import copy_then
from inspector.ui.link import Link
from inspector.ui.theme import PADDING, SMALL, font
from inspector.ui.widgets import ElidedLabel, button, column, label, row


class StoreCard(QFrame):
    answer_requested = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._debugger = link.debugger
        self.setProperty("look", "card")
        self.title, self.detail = (
            ElidedLabel(face=font(bold=True)),
            label(look="muted", face=font(SMALL), wrap=True),
        )
        self.answer = button("Answer in the store…", self.answer_requested.emit)
        self.copy = button("Fork into the workspace", lambda: copy_then(self, link, lambda: None), "primary")
        content = row(self.answer, self.copy, margins=(PADDING, PADDING - 4, PADDING - 4, PADDING - 4))
        content.insertLayout(0, column(self.title, self.detail, gap=2), 1)
        self.setLayout(content)
        link.watch(self, Change.CURSOR | Change.RUN | Change.GRAPH | Change.MASK, self._refresh)

    def _refresh(self) -> None:
        debugger = self._debugger
        cursor, outcome = debugger.cursor, debugger.outcome()
        waiting = cursor.history.waiting(cursor.branch.row) if cursor.history and cursor.branch else []
        has_code = debugger.attached.holds_cursor
        self.copy.setVisible(has_code)
        self.copy.setEnabled(can.fork(debugger))
        self.answer.setVisible(has_code and bool(waiting) and cursor.at_head)
        self.answer.setEnabled(can.use_graph(debugger))
        if debugger.attached.is_copying:
            title = "Copying the thread…"
        elif outcome is None:
            title = "Select a thread."
        elif waiting:
            title = f"{waiting[0].node} asks: {question(waiting[0], debugger.mask)}"
        else:
            cause = f": {debugger.mask.text(outcome.failure.summary)}" if outcome.failure else ""
            title = outcome.sentence + cause
        self.title.setText(title)
        self.detail.setText(
            "This thread is in your application's store."
            if has_code
            else debugger.graphs.caveat or "A recording can be read, but not run."
        )
