"""Every interrupt that waits, across the project's graphs and threads."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from inspector.debugger.changes import Change
from inspector.model.history import WaitingInterrupt
from inspector.model.interrupts import question
from inspector.model.rendering import time_ago
from inspector.ui.link import Link
from inspector.ui.lists import Row, RowList
from inspector.ui.widgets import column, hint


class Inbox(QWidget):
    """The arrow keys show an entry, and Enter goes to its card. After an answer, the next one comes up."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self.list = RowList("Inbox", self._row, two_lines=True)
        self.list.chosen.connect(self._open)
        self.list.entered_on.connect(self._answer)
        self._hint = hint("Nothing waits for an answer.")
        page = column(self.list)
        page.addWidget(self._hint, 1)
        self.setLayout(page)
        self.setFocusProxy(self.list)
        link.watch(self, Change.THREADS | Change.MASK, self._read)
        link.watch(self, Change.CURSOR, self._follow_cursor)

    def open_first(self) -> None:
        self._read()
        if self.list.items:
            self.list.setFocus()
            self.list.setCurrentIndex(self.list.model().index(0, 0))
            self._open(self.list.items[0])

    def _read(self) -> None:
        shown, place = self.list.selected, self.list.currentIndex().row()
        entries = self._debugger.catalogue.inbox(
            list(self._debugger.graphs.states), self._debugger.graph_name
        )
        kept = next(
            (
                at
                for at, each in enumerate(entries)
                if shown
                and (each.interrupt.row, each.thread.is_outside)
                == (shown.interrupt.row, shown.thread.is_outside)
            ),
            None,
        )
        self.list.show_items(entries, kept)
        self.list.setVisible(bool(entries))
        self._hint.setVisible(not entries)
        if shown and kept is None and entries:
            self.list.setCurrentIndex(self.list.model().index(min(place, len(entries) - 1), 0))
            self.list.setFocus(Qt.FocusReason.TabFocusReason)

    def _follow_cursor(self) -> None:
        entry, thread = self.list.selected, self._debugger.cursor.thread
        if entry and entry.thread.id != (thread and thread.id):
            self.list.clearSelection()

    def _open(self, entry: WaitingInterrupt) -> None:
        if self._link.attempt(lambda: self._debugger.open_thread(entry.thread, entry.interrupt.branch)):
            self._link.interrupt_chosen.emit(entry.interrupt)

    def _answer(self, entry: WaitingInterrupt) -> None:
        self._open(entry)
        self._link.input_requested.emit()

    def _row(self, entry: WaitingInterrupt) -> Row:
        asked = question(entry.interrupt, self._debugger.mask)
        branch = entry.branch_title if entry.thread.branches > 1 else ""
        detail = " · ".join(filter(None, (entry.thread.title, branch, time_ago(entry.interrupt.asked))))
        return Row(
            asked, detail, "warning", f"{entry.thread.graph} · {entry.interrupt.node} asks: {asked}\n{detail}"
        )
