"""What can be done with a thread that is only being read: a store's, or a recording's."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.model.interrupts import question
from inspector.probe.description import Failure
from inspector.ui.confirm import confirm
from inspector.ui.link import Link
from inspector.ui.theme import PADDING, SMALL, font
from inspector.ui.widgets import ElidedLabel, button, column, label, row

_FIRST_TIME = (
    "The thread is copied into the workspace, and the store stays as it is. When you run the copy, the"
    " graph's tools run for real, on this machine, with this project's keys."
)


class StoreCard(QFrame):
    answer_requested = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self.setProperty("look", "card")
        self.title, self.detail = (
            ElidedLabel(face=font(bold=True)),
            label(look="muted", face=font(SMALL), wrap=True),
        )
        self.answer = button("Answer in the store…", self.answer_requested.emit)
        self.copy = button("Fork into the workspace", lambda: self.copy_then(lambda: None), "primary")
        content = row(self.answer, self.copy, margins=(PADDING, PADDING - 4, PADDING - 4, PADDING - 4))
        content.insertLayout(0, column(self.title, self.detail, gap=2), 1)
        self.setLayout(content)
        link.watch(self, Change.CURSOR | Change.RUN | Change.GRAPH | Change.MASK, self._refresh)

    def copy_then(self, action: Callable[[], object]) -> None:
        """Does it at once on a thread of the workspace."""
        debugger, link = self._debugger, self._link

        def on_copied(failure: Failure | None) -> None:
            if failure:
                link.notice.emit(debugger.mask.text(f"{failure.summary} {failure.advice}"))
            elif not debugger.attached.holds_cursor:
                link.attempt(action)

        def copy() -> None:
            debugger.preferences.set("forks_of_stores_agreed", True)
            if step := debugger.cursor.step:
                debugger.attached.copy_thread(step, on_copied)

        if not debugger.attached.holds_cursor:
            link.attempt(action)
        elif debugger.preferences.get("forks_of_stores_agreed", False):
            link.attempt(copy)
        else:
            context = debugger.attached.context
            detail = f"{_FIRST_TIME}\n\n{context.warning}" if context and context.warning else _FIRST_TIME
            confirm(self, "Fork this thread here?", detail, "Fork", lambda: link.attempt(copy))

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
