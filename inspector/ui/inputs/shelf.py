"""Runs a list of inputs, and shares the bottom of the window between its table and the history."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from inspector.debugger.batch import DEFAULT_CONCURRENCY, Batch, Entry
from inspector.debugger.changes import Change
from inspector.model.errors import UserError
from inspector.ui.dialog import file_dialog
from inspector.ui.link import Link
from inspector.ui.widgets import column

if TYPE_CHECKING:
    from inspector.ui.inputs.bar import InputsBar
    from inspector.ui.inputs.table import InputsTable

_TICK_MS, _SLICE_SECONDS = 50, 0.012
_FILTERS = "JSON Lines (*.jsonl *.ndjson)", "All files (*)"


class InputsShelf(QWidget):
    """Its bar and its table are imported and built for the first list."""

    started = Signal()

    def __init__(self, link: Link, history: QWidget) -> None:
        super().__init__()
        self._link, self._debugger, self._history = link, link.debugger, history
        self.batch: Batch | None = None
        # The canvas shows the whole list in place of the cursor's thread.
        self.is_covering = False
        # Where the cursor was when the canvas began to show the whole list.
        self._covered_at: object = None
        self._shown: object = None
        # The link's end stops its timers.
        self._tick = QTimer(link, interval=_TICK_MS)
        self._tick.timeout.connect(lambda: link.attempt(self._advance))
        self._pages = QStackedWidget()
        self._pages.addWidget(history)
        self._column = column(self._pages, gap=0)
        self.setLayout(self._column)
        link.inputs_requested.connect(self._ask)
        link.watch(None, Change.GRAPH | Change.CURSOR, self._follow_cursor)

    @cached_property
    def table(self) -> "InputsTable":
        from inspector.ui.inputs.table import InputsTable

        link, table = self._link, InputsTable(self._debugger)
        table.chosen.connect(lambda entry: link.attempt(lambda: self._open(entry)))
        link.watch(table, Change.MASK, table.viewport().update)
        self._pages.addWidget(table)
        return table

    @cached_property
    def bar(self) -> "InputsBar":
        from inspector.ui.inputs.bar import InputsBar

        link, preferences, bar = self._link, self._debugger.preferences, InputsBar()
        bar.switch.chosen.connect(self.show_page)
        bar.at_once.setValue(preferences.get("concurrency", DEFAULT_CONCURRENCY))
        bar.at_once.valueChanged.connect(
            lambda most: link.attempt(lambda: preferences.set("concurrency", most))
        )
        bar.only_problems.clicked.connect(self._refresh)
        bar.cover.clicked.connect(self._set_covering)
        bar.main.clicked.connect(lambda: link.attempt(self._cancel_or_repeat))
        bar.closed.connect(self._close)
        bar.hide()
        self._column.insertWidget(0, bar)
        return bar

    def run(self, file: Path) -> None:
        if self.batch and not self.batch.is_done:
            raise UserError(f"{self.batch.file.name} is still running. Cancel it first.")
        self._link.notice.emit("")
        self.batch = Batch(self._debugger, file, self.bar.at_once.value())
        self.bar.show()
        self.show_page("Inputs")
        self.table.setFocus()
        self._set_covering(True)
        self._tick.start()
        self.started.emit()

    def show_page(self, name: str) -> None:
        if self.batch:
            self.bar.switch.set_current(name)
        self._pages.setCurrentWidget(self.table if name == "Inputs" else self._history)

    def uncover(self) -> None:
        if self.is_covering:
            self._set_covering(False)

    def _ask(self) -> None:
        folder = self.batch.file.parent if self.batch else self._debugger.graphs.project.root
        file_dialog(
            self,
            "Run a list of inputs",
            lambda name: self._link.attempt(lambda: self.run(Path(name))),
            folder,
            filters=_FILTERS,
        ).open()

    def _cancel_or_repeat(self) -> None:
        if self.batch and self.batch.is_done:
            self.run(self.batch.file)
        elif self.batch:
            self.batch.cancel()

    def _close(self) -> None:
        if self.batch:
            self.batch.close()
        self.batch = self._shown = None
        self._tick.stop()
        self.bar.hide()
        self.show_page("History")
        self.uncover()

    def _advance(self) -> None:
        if batch := self.batch:
            batch.concurrency = self.bar.at_once.value()
            batch.advance(_SLICE_SECONDS)
            self._refresh()
            if batch.is_done:
                self._tick.stop()
                if batch.problem:
                    self._link.notice.emit(self._debugger.mask.text(batch.problem))

    def _refresh(self) -> None:
        if (batch := self.batch) is None:
            return
        self.table.viewport().update()
        is_filtered = self.bar.only_problems.isChecked()
        if self._shown == (now := (batch, batch.done, batch.is_done, is_filtered, self.is_covering)):
            return
        self._shown = now
        entries = [
            each for each in batch.entries if not is_filtered or (each.result and each.result.has_problem)
        ]
        self.table.rows.show_entries(batch, entries)
        self.bar.show_progress(batch)
        if self.is_covering:
            self._link.coverage_changed.emit((batch.topology, batch.coverage))

    def _set_covering(self, is_covering: bool) -> None:
        self.bar.cover.setChecked(is_covering)
        self.is_covering, self._covered_at = is_covering, self._place()
        if is_covering:
            self.table.clearSelection()
        else:
            self._link.coverage_changed.emit(None)
        self._refresh()

    def _place(self) -> object:
        cursor = self._debugger.cursor
        return cursor.history, cursor.branch and cursor.branch.row, cursor.position

    def _follow_cursor(self) -> None:
        if self.batch and self.batch.graph != self._debugger.graph_name:
            self._close()
        elif self._place() != self._covered_at:
            self.uncover()

    def _open(self, entry: Entry) -> None:
        run = entry.run
        for thread in self._debugger.catalogue.threads(run.graph, thread_id=run.thread) if run else ():
            self._debugger.open_thread(thread)
            self.uncover()
