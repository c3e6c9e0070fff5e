"""One lane for each branch and one column for each step. Only what is in view is drawn."""

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from inspector.debugger.changes import Change
from inspector.model.history import Branch
from inspector.model.lanes import Lane, branches_in_tree_order, lane_of
from inspector.model.outcome import outcome_of
from inspector.probe.description import short_name
from inspector.ui.link import Link
from inspector.ui.theme import theme
from inspector.ui.timeline import painting
from inspector.ui.timeline.geometry import BRACKETS, COLUMN, GUTTER, HEADER, LANE, Grid


class LanesView(QAbstractScrollArea):
    # Its columns, or the cursor among them, may have changed.
    laid_out = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger, self._cursor = link, link.debugger, link.debugger.cursor
        self._branches: list[Branch] = []
        self._lanes: dict[int, tuple[object, Lane]] = {}
        self._folded: dict[str, bool] = {}
        self._followed: object = None
        # Each is a branch and a position at which a search hit.
        self.marks: set[tuple[int, int]] = set()
        self.has_grid_below = True
        # By checkpoint id.
        self.notes: dict[str, str] = {}
        self.setAccessibleName("Timeline")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalScrollBar().setSingleStep(COLUMN // 3)
        self.verticalScrollBar().setSingleStep(LANE // 2)
        link.watch(self, Change.CURSOR | Change.RUN, self._refresh)
        theme.changed.connect(self.viewport().update)

    @property
    def current_lane(self) -> Lane | None:
        return self._lane(self._current_row()) if self._is_ready() else None

    def step_centre(self, branch: int, position: int) -> QPoint:
        row = self._row_of(branch)
        return self._grid().centre(self._lane(row).column_of(position), row).toPoint()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_ready():
            return
        grid, current = self._grid(), self._current_row()
        lane = self._lane(current)
        cursor, pending = self._cursor_column(), self._pending(lane)
        rows = range(max(grid.lane_at(HEADER), 0), min(grid.lane_at(grid.height) + 1, len(self._branches)))
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(QRect(GUTTER, 0, grid.width, grid.height))
            if lane.positions:
                bottom = grid.height + (LANE if self.has_grid_below else -4)
                painting.paint_cursor(painter, grid, cursor, BRACKETS, bottom)
            painting.paint_titles(painter, grid, lane, cursor, pending)
            seen = grid.columns(0, len(lane.positions) + 1)
            for group in lane.groups_in(seen):
                painting.paint_bracket(painter, grid, lane, group)
            painter.setClipRect(QRect(GUTTER, HEADER, grid.width, grid.height))
            self._paint_lanes(painter, grid, rows, current, cursor)
            painter.setClipRect(QRect(0, HEADER, GUTTER, grid.height))
            for row in rows:
                painting.paint_name(painter, grid, self._lane(row), row, is_current=row == current)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._followed = None
        self._refresh()

    def _refresh(self) -> None:
        cursor = self._cursor
        self._branches = branches_in_tree_order(cursor.history) if cursor.history else []
        self.viewport().update()
        if not (cursor.history and cursor.branch):
            self._lanes.clear()
            return
        step = cursor.step
        while step and step.host_checkpoint and not cursor.at_head:
            self._folded[step.host_checkpoint] = False
            step = cursor.history.find(step.host_checkpoint)
        row, size = self._current_row(), self.viewport().size()
        lane, across, down = self._lane(row), self.horizontalScrollBar(), self.verticalScrollBar()
        longest = max(
            len(each.positions)
            for each in (
                lane,
                *(each for _, each in self._lanes.values() if each.path.history is cursor.history),
            )
        )
        for bar, content, room in (
            (across, GUTTER + (longest + bool(self._pending(lane))) * COLUMN, size.width()),
            (down, HEADER + len(self._branches) * LANE, size.height()),
        ):
            bar.setRange(0, max(content - room, 0))
            bar.setPageStep(room)
        column = self._cursor_column() + bool(cursor.at_head and self._pending(lane))
        if self._followed != (place := (cursor.branch.row, column)):
            self._followed = place
            across.setValue(
                min(max(across.value(), GUTTER + (column + 1) * COLUMN - size.width()), (column - 1) * COLUMN)
            )
            down.setValue(min(max(down.value(), HEADER + (row + 1) * LANE - size.height()), row * LANE))
        if cursor.step:
            self.setAccessibleDescription(f"Step {cursor.position}: {lane.path.title(cursor.position)}")
        self.laid_out.emit()

    def _paint_lanes(self, painter: QPainter, grid: Grid, rows: range, current: int, cursor: int) -> None:
        history, on_path = self._cursor.history, self._lane(current).path.steps
        assert history is not None
        answered = {
            (each.branch, each.checkpoint) for each in history.interrupts if each.status == "answered"
        }

        run = self._debugger.runs.current
        fired = {(hit.branch, hit.position) for hit in run.hits} if run else set()

        def is_on_path(lane: Lane, column: int) -> bool:
            position = lane.positions[column]
            return position < len(on_path) and on_path[position].row == lane.path.steps[position].row

        for row in rows:
            lane = self._lane(row)
            own = range(lane.first_own, len(lane.positions) + bool(self._pending(lane)))
            origin = None
            if lane.branch.parent is not None and lane.path.shared:
                parent = self._row_of(lane.path.steps[lane.path.shared - 1].branch)
                origin = grid.centre(self._lane(parent).column_of(lane.path.shared - 1), parent)
            painting.paint_line(painter, grid, lane, row, own, origin, is_on_path=row == current)
            if row != current and (
                taken := [
                    each for each in grid.columns(own.start, len(lane.positions)) if is_on_path(lane, each)
                ]
            ):
                painting.paint_line(
                    painter, grid, lane, row, range(own.start, taken[-1] + 1), origin, is_on_path=True
                )
        for row in rows:
            lane = self._lane(row)
            for column in grid.columns(lane.first_own, len(lane.positions)):
                position, is_taken = lane.positions[column], is_on_path(lane, column)
                step = lane.path.steps[position]
                painting.paint_step(
                    painter,
                    grid.centre(column, row),
                    lane,
                    position,
                    is_on_path=is_taken,
                    is_cursor=is_taken and position == self._cursor.position,
                    was_answered=step.source == "loop" and (step.branch, step.parent) in answered,
                )
                for marks, colour in ((self.marks, theme.colours.accent), (fired, theme.colours.warning)):
                    if marks and any((step.branch, each) in marks for each in lane.span(column)):
                        painting.paint_mark(painter, grid.centre(column, row), colour)
                if step.id in self.notes:
                    painting.paint_note(painter, grid.centre(column, row))
            if pending := self._pending(lane):
                painting.paint_pending(painter, grid.centre(len(lane.positions), row), pending)

    def _is_ready(self) -> bool:
        """The cursor may have moved since the last refresh, if this is called before the next."""
        history = self._cursor.history
        if history and {each.row for each in self._branches} != history.branches.keys():
            self._branches = branches_in_tree_order(history)
        return history is not None

    def _lane(self, row: int) -> Lane:
        history = self._cursor.history
        assert history is not None
        branch = history.branches[self._branches[row].row]
        path = history.path(branch.row)
        key = (path, len(path.steps), branch, tuple(self._folded.items()))
        if self._lanes.get(branch.row, (None,))[0] != key:
            self._lanes[branch.row] = key, lane_of(history, branch, self._folded)
        return self._lanes[branch.row][1]

    def _pending(self, lane: Lane) -> painting.Pending | None:
        if lane.branch.status == "finished":
            return None
        outcome = outcome_of(lane.path.history, lane.branch.row)
        names = dict.fromkeys(short_name(node).replace("__start__", "input") for node in outcome.next)
        return painting.Pending(", ".join(names), outcome.label)

    def _row_of(self, branch: int) -> int:
        return next(row for row, each in enumerate(self._branches) if each.row == branch)

    def _current_row(self) -> int:
        return self._row_of(self._cursor.branch.row) if self._cursor.branch else 0

    def _cursor_column(self) -> int:
        return self._lane(self._current_row()).column_of(self._cursor.position)

    def _grid(self) -> Grid:
        bars = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        return Grid(*bars, self.viewport().width(), self.viewport().height())
