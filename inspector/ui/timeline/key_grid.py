"""One row for each key under the timeline's columns. Only the cells in view are worked out and drawn."""

import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QMenu, QToolTip

from inspector.debugger.cells import Cell, Cells, GridRow, grid_rows, latest_touch
from inspector.debugger.changes import Change
from inspector.debugger.ledger import ledger_of
from inspector.debugger.reading import label_of
from inspector.model.finding import Finding
from inspector.model.lanes import Lane
from inspector.probe.description import is_within
from inspector.ui.link import Link
from inspector.ui.slices import Slices
from inspector.ui.theme import GAP, theme
from inspector.ui.timeline import cell_painting, painting
from inspector.ui.timeline.geometry import COLUMN, GUTTER, KEY_ROW, Grid
from inspector.ui.timeline.timeline import Timeline
from inspector.ui.widgets import plain_tooltip

# The cells that take longer than this are left blank for a moment, and filled in between two frames.
_WORK_SECONDS = 0.003
_TOP = GAP // 2
_MOST_DESCRIBED = 8


class KeyGrid(QAbstractScrollArea):
    def __init__(self, link: Link, timeline: Timeline) -> None:
        super().__init__()
        self._link, self._debugger, self._timeline = link, link.debugger, timeline
        self.rows: list[GridRow] = []
        self._cells: Cells | None = None
        self._pending: dict[str, Cell] = {}
        self._text = self._node = ""
        self._listed: object = None
        self._slices = Slices(link, self.viewport().update)
        self.setAccessibleName("Keys by steps")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(KEY_ROW)
        self.verticalScrollBar().setSingleStep(KEY_ROW)
        link.watch(self, Change.CURSOR | Change.GRAPH, self._refresh)
        link.shown_value_changed.connect(self._reveal_shown_key)
        link.watch(self, Change.FINDINGS, self.viewport().update)
        for signal in (theme.changed, timeline.laid_out):
            signal.connect(self.viewport().update)
        timeline.horizontalScrollBar().valueChanged.connect(lambda value: self.viewport().update())

    def set_filter(self, text: str, node: str) -> None:
        self._text, self._node = text, node
        self._link.attempt(self._refresh)

    def cell_centre(self, key: str, position: int) -> QPoint:
        lane = self._timeline.current_lane
        assert lane is not None
        return self._centre(lane.column_of(position), [each.key for each in self.rows].index(key)).toPoint()

    def describe(self, point: QPointF) -> str:
        lane, row = self._lane(), self._row_at(point)
        if lane is None or row is None:
            return ""
        column = self._grid().column_at(point.x())
        if point.x() < GUTTER or column > len(lane.positions):
            return f"{label_of(row.key)}  {row.note}"
        span = lane.span(column)
        lines = [
            each.message
            for each in self._findings(row.key)
            if _meets(each.positions, span) or _meets(each.lost_at, span)
        ]
        if cell := self._cell(lane, row.key, column):
            writers = dict.fromkeys(
                node.replace("__start__", "input") + " (discarded)" * (lost and cell.effect != "dropped")
                for node, lost in cell.writers
            )
            by = f" by {', '.join(list(writers)[:_MOST_DESCRIBED])}" if writers else ""
            lines.insert(0, f"{label_of(row.key)}: {cell.text}{by}")
        return self._debugger.mask.text("\n".join(lines))

    def paintEvent(self, event: QPaintEvent) -> None:
        if (lane := self._lane()) is None:
            return
        grid, scrolled, colours = self._grid(), self.verticalScrollBar().value(), theme.colours
        rows = range(
            max(scrolled - _TOP, 0) // KEY_ROW, min((scrolled + grid.height) // KEY_ROW + 1, len(self.rows))
        )
        columns = grid.columns(0, len(lane.positions) + 1)
        work = self._work(lane, rows, columns)
        self._link.attempt(lambda: self._work_for_a_moment(work))
        with QPainter(self.viewport()) as painter:
            painter.fillRect(0, 0, grid.width, 1, colours.border)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in rows:
                is_selected = (label_of(self.rows[index].key),) == self._link.shown_value[:1]
                top = self._centre(0, index).y() - KEY_ROW / 2
                cell_painting.paint_key(
                    painter, top, self.rows[index], is_selected=is_selected, has_focus=self.hasFocus()
                )
            if not self.rows:
                text = (
                    "No key matches the filters." if self._text or self._node else "No key has been written."
                )
                painting.paint_text(
                    painter, QRectF(self.viewport().rect()), text, colours.muted, painting.CENTRE
                )
            painter.setClipRect(QRect(GUTTER, 0, grid.width, grid.height))
            if lane.positions and self.rows:
                bottom = min(grid.height - 2, 2 * _TOP + len(self.rows) * KEY_ROW)
                painting.paint_cursor(
                    painter, grid, lane.column_of(self._debugger.cursor.position), -KEY_ROW, bottom
                )
            for index in rows:
                self._paint_row(painter, lane, index, columns)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        lane, row = self._lane(), self._row_at(event.position())
        if lane is None or row is None:
            return
        if event.position().x() >= GUTTER:
            column = self._grid().column_at(event.position().x())
            span = lane.span(column) if column < len(lane.positions) else None
            self._debugger.cursor.go_to(
                (latest_touch(lane.path, row.key, span) or span[-1]) if span else None
            )
        self._link.value_requested.emit((label_of(row.key),))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if path := self._link.shown_value[:1]:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Blame", self._link.blame_requested.emit)
            menu.addAction("Break when this changes", lambda: self._link.watch_value(path))
            menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right are the whole window's."""
        key, page = Qt.Key, self._rows_in_view()
        moves = {key.Key_Up: -1, key.Key_Down: 1, key.Key_PageUp: -page, key.Key_PageDown: page}
        if event.key() not in moves or not self.rows:
            event.ignore()
            return
        shown = self._shown_row()
        index = 0 if shown is None else min(max(shown + moves[key(event.key())], 0), len(self.rows) - 1)
        self._link.value_requested.emit((label_of(self.rows[index].key),))

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        is_across = abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if is_across or not self.verticalScrollBar().maximum():
            self._timeline.scroll_across(event)
        else:
            super().wheelEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()
        self._reveal_shown_key()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tooltip(self.describe(QPointF(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def _refresh(self) -> None:
        path, description = self._debugger.cursor.path, self._debugger.graphs.description
        self._slices.cancel()
        self.viewport().update()
        if path is None:
            self._cells = self._listed = None
            return
        if self._cells is None or self._cells.ledger.path is not path:
            self._cells = Cells(ledger_of(self._debugger.store, path))
        self._cells.forget_provisional()
        history = path.history
        now = (
            path,
            len(path.steps),
            history.last_task_row,
            history.branches,
            description,
            self._text,
            self._node,
        )
        if now != self._listed:
            self._listed, self._pending = now, self._cells.pending()
            declared = self._debugger.state_keys()
            self.rows = grid_rows(path, declared, self._pending, self._text, self._node)
            self._fit_scroll_bar()

    def _reveal_shown_key(self) -> None:
        self.viewport().update()
        index, bar = self._shown_row(), self.verticalScrollBar()
        # During a run the key changes with every step.
        if index is not None and (self.hasFocus() or not self._debugger.runs.active):
            lowest = (index + 1 - self._rows_in_view()) * KEY_ROW
            bar.setValue(min(max(bar.value(), lowest), index * KEY_ROW))

    def _shown_row(self) -> int | None:
        shown = self._link.shown_value[:1]
        return next((at for at, each in enumerate(self.rows) if (label_of(each.key),) == shown), None)

    def _fit_scroll_bar(self) -> None:
        """It ends at a whole row, so that the first in view is not cut."""
        bar = self.verticalScrollBar()
        bar.setRange(0, max(len(self.rows) - self._rows_in_view(), 0) * KEY_ROW)
        bar.setPageStep(self._rows_in_view() * KEY_ROW)

    def _rows_in_view(self) -> int:
        return max((self.viewport().height() - _TOP) // KEY_ROW, 1)

    def _lane(self) -> Lane | None:
        """None while the cursor has left the branch that was last read."""
        lane = self._timeline.current_lane
        return lane if lane and self._cells and self._cells.ledger.path is lane.path else None

    def _work(self, lane: Lane, rows: range, columns: range) -> Iterator[object]:
        cells, keys = self._cells, [self.rows[index].key for index in rows]
        assert cells is not None
        places = [
            (latest_touch(lane.path, key, lane.span(column)), key) for column in columns for key in keys
        ]
        return (cells.at(at, key) for at, key in places if at is not None and not cells.is_known(at, key))

    def _work_for_a_moment(self, work: Iterator[object]) -> None:
        deadline = time.monotonic() + _WORK_SECONDS
        if any(time.monotonic() > deadline for _ in work):
            self._slices.start(work)

    def _cell(self, lane: Lane, key: str, column: int) -> Cell | None:
        if column == len(lane.positions):
            return self._pending.get(key)
        position = latest_touch(lane.path, key, lane.span(column))
        return None if position is None or self._cells is None else self._cells.at(position, key)

    def _paint_row(self, painter: QPainter, lane: Lane, index: int, columns: range) -> None:
        key, cursor = self.rows[index].key, self._debugger.cursor
        assert self._cells is not None
        if changes := lane.path.changes(key):
            first, last = (
                self._centre(each, index) for each in (lane.column_of(changes[0]), len(lane.positions) - 1)
            )
            if first.x() < self.width():
                cell_painting.paint_life(painter, max(first.x(), 0), min(last.x(), self.width()), first.y())
        findings, is_shown = self._findings(key), (label_of(key),) == self._link.shown_value[:1]
        for column in columns:
            centre, span = self._centre(column, index), lane.span(column)
            position = latest_touch(lane.path, key, span)
            if position is not None and not self._cells.is_known(position, key):
                cell_painting.paint_placeholder(painter, centre)
                continue
            is_lost = any(_meets(each.lost_at, span) for each in findings)
            if cell := self._cell(lane, key, column):
                is_selected = is_shown and cursor.position in span
                is_dimmed = bool(self._node) and not any(
                    is_within(node, self._node) for node, _ in cell.writers
                )
                cell_painting.paint_cell(
                    painter, centre, cell, is_lost=is_lost, is_selected=is_selected, is_dimmed=is_dimmed
                )
            if certainties := {each.certainty for each in findings if _meets(each.positions, span)}:
                cell_painting.paint_badge(painter, centre, cell, is_fault="fault" in certainties)

    def _findings(self, key: str) -> list[Finding]:
        return [each for each in self._debugger.findings.shown if each.key in (key, label_of(key))]

    def _grid(self) -> Grid:
        return Grid(
            self._timeline.horizontalScrollBar().value(), 0, self.viewport().width(), self.viewport().height()
        )

    def _centre(self, column: int, index: int) -> QPointF:
        top = _TOP + index * KEY_ROW - self.verticalScrollBar().value()
        return QPointF(self._grid().left(column) + COLUMN / 2, top + KEY_ROW / 2)

    def _row_at(self, point: QPointF) -> GridRow | None:
        index = int(point.y() - _TOP + self.verticalScrollBar().value()) // KEY_ROW
        return self.rows[index] if 0 <= index < len(self.rows) else None


def _meets(positions: Sequence[int], span: range) -> bool:
    return bisect_left(positions, span.start) < bisect_left(positions, span.stop)
