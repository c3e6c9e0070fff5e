"""Two steps, branches or threads side by side."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QSpinBox, QStyleOptionComboBox, QWidget

from inspector.debugger.changes import Change
from inspector.debugger.comparing import Parting, Side, find_parting
from inspector.debugger.cursor import Cursor
from inspector.debugger.debugger import Debugger
from inspector.debugger.reading import labelled
from inspector.model.history import ThreadSummary
from inspector.model.progress import activity_at
from inspector.ui.link import Link
from inspector.ui.slices import Slices
from inspector.ui.theme import GAP, LARGE, PADDING, SMALL, font
from inspector.ui.values.diff_view import DiffView
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, frame, hint, label, row

_MOST_THREADS = 500


class ComparePanel(QWidget):
    """Side B is the cursor, so the timeline moves it. Side A, the earlier run as a rule, stays put."""

    closed = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._other = Cursor(link.debugger.workspace, lambda _: link.invalidate(Change.CURSOR))
        self._parting: Parting | None = None
        self._slices = Slices(link, self._show_parting)
        self._slices.progressed.connect(self._show_parting)
        self.a, self.b = _Chooser("A", link, self._other), _Chooser("B", link, link.debugger.cursor)
        self.parting = label(wrap=True)
        self.show_parting = button("Go there", self._go_to_parting, "link")
        self.diff = DiffView(margin=0)
        self._same = hint("The two states are the same, apart from message ids and usage figures.")
        sides = row(gap=PADDING)
        for side in (self.a, self.b):
            sides.addWidget(side, 1)
        verdict = row(self.show_parting, margins=(GAP + 4, GAP, GAP + 4, GAP))
        verdict.insertWidget(0, self.parting, 1)
        page = column(
            row(
                label("Compare", face=font(LARGE, bold=True)),
                STRETCH,
                button("Close", self.closed.emit, "quiet"),
            ),
            sides,
            frame("warning-note", verdict),
            margins=(PADDING, GAP + 2, PADDING, GAP),
        )
        for part in (self.diff, self._same):
            page.addWidget(part, 1)
        self.setLayout(page)
        link.watch(self, Change.CURSOR | Change.THREADS | Change.MASK, self._refresh)

    @property
    def is_busy(self) -> bool:
        return self._slices.is_busy

    def showEvent(self, event: QShowEvent) -> None:
        """Begins with the likeliest pair: a fork and its parent, a step and the head, or two threads."""
        cursor = self._debugger.cursor
        if event.spontaneous() or not (cursor.history and cursor.branch):
            return
        others = [row for row in cursor.history.branches if row != cursor.branch.row]
        threads = [
            each
            for each in self._debugger.catalogue.threads(self._debugger.graph_name, limit=_MOST_THREADS)
            if each.row != cursor.history.row and self._debugger.catalogue.store_of(each) is cursor.store
        ]
        if others:
            self._other.open_beside(cursor, cursor.branch.parent or others[-1])
        elif threads and cursor.at_head:
            self._other.open(threads[0], None, cursor.store)
        else:
            self._other.open_beside(cursor, None)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._slices.cancel()
            self._link.comparison_changed.emit(None)

    def _refresh(self) -> None:
        debugger = self._debugger
        if self._other.history and self._other.history is not debugger.cursor.history:
            self._other.store.refresh(self._other.history)
        cursors = (self._other, debugger.cursor)
        is_complete = all(each.history and each.history.branches and each.step for each in cursors)
        if not is_complete or (self._other.thread and self._other.thread.graph != debugger.graph_name):
            self.closed.emit()
            return
        a, b = (Side(each.store, each.path, each.position) for each in cursors if each.path)
        for chooser in (self.a, self.b):
            chooser.refresh()
        topology = debugger.topology()
        activities = tuple(
            activity_at(
                each.path, each.position, topology, at_head=each.failure is not None, running={}, ahead=False
            )
            for each in (a, b)
        )
        self._link.comparison_changed.emit(activities)
        left, right = (labelled(each.store.state(each.step)) for each in (a, b))
        self.diff.show_diff(left, right, debugger.mask, side_by_side=True, ignore_volatile=True)
        self.diff.setVisible(bool(self.diff.differences))
        self._same.setVisible(not self.diff.differences)
        self._parting = None
        self._slices.start(self._find_parting(a, b))

    def _find_parting(self, a: Side, b: Side) -> Iterator[None]:
        self._parting = yield from find_parting(a, b)

    def _show_parting(self) -> None:
        self.parting.setText(self._parting.sentence if self._parting else "Looking for where they part…")
        self.show_parting.setVisible(bool(self._parting and self._parting.positions))

    def _go_to_parting(self) -> None:
        if self._parting and self._parting.positions:
            for cursor, position in zip(
                (self._other, self._debugger.cursor), self._parting.positions, strict=True
            ):
                cursor.go_to(position)


class _Choice(QComboBox):
    """Shortens a long title with an ellipsis."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        room = self.width() - 3 * PADDING
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room
        )


class _Chooser(QWidget):
    def __init__(self, name: str, link: Link, cursor: Cursor) -> None:
        super().__init__()
        self._link, self._cursor = link, cursor
        self._debugger: Debugger = link.debugger
        self._mover = link.debugger if cursor is link.debugger.cursor else cursor
        self.threads, self.branches, self.step = (
            _Choice(),
            _Choice(),
            QSpinBox(prefix="step "),
        )
        for field, what in ((self.threads, "thread"), (self.branches, "branch"), (self.step, "step")):
            field.setAccessibleName(f"The {what} of {name}")
        self._title = ElidedLabel(look="muted", face=font(SMALL))
        self.step.setKeyboardTracking(False)
        self._thread_list: list[ThreadSummary] = []
        self.threads.activated.connect(self._open_thread)
        self.branches.activated.connect(lambda index: self._mover.go_to(None, self.branches.itemData(index)))
        self.step.valueChanged.connect(cursor.go_to)
        top = row(label(name, face=font(bold=True)))
        top.addWidget(self.threads, 1)
        self.setLayout(column(top, self.branches, row(self.step, self._title, STRETCH), gap=GAP - 2))
        link.watch(self, Change.THREADS, self._list_threads)

    def refresh(self) -> None:
        cursor = self._cursor
        if not (cursor.history and cursor.branch and cursor.path):
            return
        rows = [(self._debugger.catalogue.store_of(each), each.row) for each in self._thread_list]
        place = cursor.store, cursor.history.row
        self.threads.setCurrentIndex(rows.index(place) if place in rows else -1)
        self.branches.clear()
        for branch in cursor.history.branches.values():
            self.branches.addItem(branch.title, branch.row)
        self.branches.setCurrentIndex(self.branches.findData(cursor.branch.row))
        self.step.blockSignals(True)
        self.step.setRange(0, len(cursor.path.steps) - 1)
        self.step.setValue(cursor.position)
        self.step.blockSignals(False)
        self._title.setText(cursor.path.title(cursor.position))

    def _list_threads(self) -> None:
        self._thread_list = self._debugger.catalogue.threads(self._debugger.graph_name, limit=_MOST_THREADS)
        self.threads.clear()
        self.threads.addItems([each.title for each in self._thread_list])
        self.refresh()

    def _open_thread(self, index: int) -> None:
        thread = self._thread_list[index]
        if self._mover is self._debugger:
            self._link.attempt(lambda: self._debugger.open_thread(thread))
        else:
            self._cursor.open(thread, None, self._debugger.catalogue.store_of(thread))
