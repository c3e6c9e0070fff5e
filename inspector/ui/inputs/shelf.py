"""Runs a list of inputs, and shares the bottom of the window between its table and the history."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QSpinBox, QStackedWidget, QWidget

from inspector.debugger.batch import DEFAULT_CONCURRENCY, Batch, Entry
from inspector.debugger.changes import Change
from inspector.model.errors import UserError
from inspector.model.rendering import count
from inspector.ui.inputs.table import InputsTable
from inspector.ui.link import Link
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, frame, label, row

_TICK_MS, _SLICE_SECONDS = 50, 0.012
_PROGRESS_WIDTH, _FIELD_WIDTH = 120, 44
_MOST_AT_ONCE = 32


class InputsShelf(QWidget):
    started = Signal()

    def __init__(self, link: Link, history: QWidget) -> None:
        super().__init__()
        self._link, self._debugger, self._history = link, link.debugger, history
        self.batch: Batch | None = None
        # Where the cursor was when the canvas began to show the whole list.
        self._covered_at: object = None
        self._shown: object = None
        # The link's end stops its timers.
        self._tick = QTimer(link, interval=_TICK_MS)
        self._tick.timeout.connect(lambda: link.attempt(self._advance))
        self.table = InputsTable(link.debugger)
        self.table.chosen.connect(lambda entry: link.attempt(lambda: self._open(entry)))
        self._pages = QStackedWidget()
        for page in (history, self.table):
            self._pages.addWidget(page)
        self._bar = self._make_bar()
        self.setLayout(column(self._bar, self._pages, gap=0))
        self._bar.hide()
        link.inputs_requested.connect(self._ask)
        link.watch(None, Change.GRAPH | Change.CURSOR, self._follow_cursor)
        link.watch(self.table, Change.MASK, self.table.viewport().update)

    @property
    def is_covering(self) -> bool:
        """The canvas shows the whole list in place of the cursor's thread."""
        return self.cover.isChecked()

    def run(self, file: Path) -> None:
        if self.batch and not self.batch.is_done:
            raise UserError(f"{self.batch.file.name} is still running. Cancel it first.")
        self._link.notice.emit("")
        self.batch = Batch(self._debugger, file, self.at_once.value())
        self._bar.show()
        self.show_page("Inputs")
        self.table.setFocus()
        self._set_covering(True)
        self._tick.start()
        self.started.emit()

    def show_page(self, name: str) -> None:
        self.switch.set_current(name)
        self._pages.setCurrentWidget(self.table if name == "Inputs" else self._history)

    def uncover(self) -> None:
        if self.is_covering:
            self._set_covering(False)

    def _make_bar(self) -> QWidget:
        link, preferences = self._link, self._debugger.preferences
        self.switch = Switch(["History", "Inputs"])
        self.switch.chosen.connect(self.show_page)
        self._name, self.summary = (
            ElidedLabel(look="muted", face=font(SMALL)),
            ElidedLabel(face=font(bold=True)),
        )
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(_PROGRESS_WIDTH)
        self.at_once = QSpinBox(minimum=1, maximum=_MOST_AT_ONCE)
        self.at_once.setAccessibleName("Most inputs at once")
        self.at_once.setFixedWidth(_FIELD_WIDTH)
        self.at_once.setValue(preferences.get("concurrency", DEFAULT_CONCURRENCY))
        self.at_once.valueChanged.connect(
            lambda most: link.attempt(lambda: preferences.set("concurrency", most))
        )
        self.only_problems = button("Only problems", self._refresh, "quiet")
        self.cover = button("Edges on the canvas", lambda: self._set_covering(self.is_covering), "quiet")
        for toggle in (self.only_problems, self.cover):
            toggle.setCheckable(True)
        self.main = button("Cancel", lambda: link.attempt(self._cancel_or_repeat))
        content = row(
            self.switch,
            self._name,
            self.summary,
            self.progress,
            STRETCH,
            self.only_problems,
            self.cover,
            label("At once", "muted", font(SMALL)),
            self.at_once,
            self.main,
            button("Close", self._close, "quiet", "Cancel what is left. The threads stay."),
            margins=(GAP, GAP // 2, GAP, GAP // 2),
        )
        return frame("bar", content)

    def _ask(self) -> None:
        folder = self.batch.file.parent if self.batch else self._debugger.graphs.project.root
        dialog = QFileDialog(self, "Run a list of inputs", str(folder))
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters(["JSON Lines (*.jsonl *.ndjson)", "All files (*)"])
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda name: self._link.attempt(lambda: self.run(Path(name))))
        dialog.open()

    def _cancel_or_repeat(self) -> None:
        if self.batch:
            self.run(self.batch.file) if self.batch.is_done else self.batch.cancel()

    def _close(self) -> None:
        if self.batch:
            self.batch.close()
        self.batch = self._shown = None
        self._tick.stop()
        self._bar.hide()
        self.show_page("History")
        self.uncover()

    def _advance(self) -> None:
        if batch := self.batch:
            batch.concurrency = self.at_once.value()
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
        is_filtered = self.only_problems.isChecked()
        if self._shown == (now := (batch, batch.done, batch.is_done, is_filtered, self.is_covering)):
            return
        self._shown = now
        entries = [
            each for each in batch.entries if not is_filtered or (each.result and each.result.has_problem)
        ]
        self.table.rows.show_entries(batch, entries)
        coverage, topology = batch.coverage, batch.topology
        never = len(coverage.never_taken(topology)) if coverage.is_complete else 0
        self._name.setText(batch.file.name)
        self.summary.setText(batch.summary + (f" · {count(never, 'edge')} never taken" if never else ""))
        self.progress.setRange(0, len(batch.entries))
        self.progress.setValue(batch.done)
        self.progress.setVisible(not batch.is_done)
        self.main.setText("Run again" if batch.is_done else "Cancel")
        if self.is_covering:
            self._link.coverage_changed.emit((topology, coverage))

    def _set_covering(self, is_covering: bool) -> None:
        self.cover.setChecked(is_covering)
        self._covered_at = self._place()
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
