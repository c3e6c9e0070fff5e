"""The selected graph's threads: search, open, rename and delete."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.model.history import ThreadSummary
from inspector.model.outcome import status_label
from inspector.model.rendering import count, time_ago
from inspector.ui.confirm import confirm
from inspector.ui.inline_edit import InlineEdit
from inspector.ui.link import Link
from inspector.ui.lists import Row, RowList
from inspector.ui.status import status_colour
from inspector.ui.widgets import column, hint, search_box

_PAGE = 200


class Threads(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self.search = search_box("Search threads")
        self.search.textChanged.connect(lambda: link.attempt(self._read))
        self.list = RowList(
            "Threads", lambda thread: _thread_row(thread, link.debugger.code is not None), two_lines=True
        )
        self.list.chosen.connect(lambda thread: link.attempt(lambda: link.debugger.open_thread(thread)))
        self.list.doubleClicked.connect(self.rename)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._show_menu)
        for keys, action in (("F2", self.rename), ("Del", self.delete)):
            QShortcut(QKeySequence(keys), self.list, action, context=Qt.ShortcutContext.WidgetShortcut)
        self._hint = hint()
        page = column(self.search, self.list)
        page.addWidget(self._hint, 1)
        self.setLayout(page)
        self.setFocusProxy(self.list)
        self._marked: object = None
        self._limit = _PAGE
        self.list.verticalScrollBar().valueChanged.connect(self._read_more)
        link.watch(self, Change.THREADS, self._read)
        link.watch(self, Change.CURSOR, self._follow_cursor)

    def start_new(self) -> None:
        self._debugger.open_thread(None)
        self._link.input_requested.emit()

    def rename(self) -> None:
        if (thread := self._debugger.cursor.thread) and can.change_thread(self._debugger):
            self.search.clear()
            self.list.scrollTo(self.list.currentIndex())
            place = self.list.visualRect(self.list.currentIndex())

            def keep(title: str) -> None:
                self._link.attempt(lambda: self._debugger.rename_thread(thread, title))

            InlineEdit(self.list.viewport(), place, thread.title, keep)

    def delete(self) -> None:
        thread, history = self._debugger.cursor.thread, self._debugger.cursor.history
        if thread and history and can.change_thread(self._debugger):
            branches = count(len(history.branches), "branch", "branches")
            detail = f"“{thread.title}”, with its {branches} and every step, will be gone for good."
            confirm(
                self,
                "Delete this thread?",
                detail,
                "Delete",
                lambda: self._link.attempt(lambda: self._debugger.delete_thread(thread)),
            )

    def _read(self) -> None:
        threads = self._debugger.catalogue.threads(
            self._debugger.graph_name, self.search.text(), limit=self._limit
        )
        self._show(threads)
        self.list.setVisible(bool(threads))
        self._hint.setVisible(not threads)
        self._hint.setText(
            "No thread matches."
            if self.search.text()
            else "Run the graph to start a thread."
            if self._debugger.graphs.runner
            else "It holds no thread yet."
        )

    def _read_more(self, scrolled_to: int) -> None:
        if scrolled_to == self.list.verticalScrollBar().maximum() and len(self.list.items) >= self._limit:
            self._limit *= 2
            self._link.invalidate(Change.THREADS)

    def _follow_cursor(self) -> None:
        thread = self._debugger.cursor.thread
        if self._marked != _identity(thread):
            self._show(list(self.list.items))

    def _show(self, threads: list[ThreadSummary]) -> None:
        self._marked = _identity(self._debugger.cursor.thread)
        self.list.show_items(
            threads, next((at for at, each in enumerate(threads) if _identity(each) == self._marked), None)
        )

    def _show_menu(self, point: QPoint) -> None:
        if (thread := self.list.selected) and self.list.indexAt(point).isValid():
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Rename", self.rename).setEnabled(not thread.is_outside)
            menu.addAction("Copy id", lambda: QGuiApplication.clipboard().setText(thread.id))
            menu.addAction("Delete…", self.delete).setEnabled(not thread.is_outside)
            menu.popup(self.list.viewport().mapToGlobal(point))


def _identity(thread: ThreadSummary | None) -> object:
    return thread and (thread.is_outside, thread.row)


def _thread_row(thread: ThreadSummary, has_own: bool) -> Row:
    status = status_label(thread.status, thread.reason)
    branches = f"{thread.branches} branches" if thread.branches > 1 else ""
    detail = " · ".join(
        filter(None, ("stored" * (thread.is_outside and has_own), status, branches, time_ago(thread.updated)))
    )
    return Row(thread.title, detail, status_colour(status), f"{thread.title}\n{thread.id}")
