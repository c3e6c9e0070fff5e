"""The timeline as the user handles it: choosing steps, folding subgraphs and renaming branches."""

from datetime import datetime

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QToolTip

from inspector.debugger import abilities as can
from inspector.model.interrupts import describe_answer
from inspector.model.lanes import Group, Lane
from inspector.model.outcome import outcome_of
from inspector.ui.inline_edit import InlineEdit
from inspector.ui.timeline import painting
from inspector.ui.timeline.geometry import BRACKETS, GUTTER, HEADER
from inspector.ui.timeline.lanes_view import LanesView
from inspector.ui.widgets import plain_tooltip


class Timeline(LanesView):
    def rename_branch(self) -> None:
        if (branch := self._cursor.branch) and can.change_thread(self._debugger):

            def keep(title: str) -> None:
                self._link.attempt(lambda: self._debugger.rename_branch(branch.row, title))

            InlineEdit(
                self.viewport(), self._grid().name_box(self._row_of(branch.row)).toRect(), branch.title, keep
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._is_ready():
            return
        if group := self._group_at(event.position()):
            self._fold(group)
        elif place := self._place_at(event.position()):
            self._link.attempt(lambda: self._debugger.go_to(place[1], place[0].branch.row))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        is_on_name = event.position().x() < GUTTER and self._place_at(event.position())
        if is_on_name:
            self.rename_branch()
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu, step = QMenu(self), self._cursor.step
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Replay from here", self._link.replay_requested.emit).setEnabled(
            can.replay(self._debugger)
        )
        menu.addAction("Edit and fork…", lambda: self._link.edit_requested.emit(())).setEnabled(
            can.fork(self._debugger)
        )
        menu.addAction("Rename branch", self.rename_branch).setEnabled(can.change_thread(self._debugger))
        if step:
            menu.addAction("Copy checkpoint id", lambda: QGuiApplication.clipboard().setText(step.id))
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right are the whole window's."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self._is_ready():
            row = min(
                max(self._current_row() + (1 if event.key() == Qt.Key.Key_Down else -1), 0),
                len(self._branches) - 1,
            )
            position = None if self._cursor.at_head else self._cursor.position
            self._link.attempt(lambda: self._debugger.go_to(position, self._branches[row].row))
        elif event.key() == Qt.Key.Key_F2:
            self.rename_branch()
        elif event.key() == Qt.Key.Key_Space and (group := self._group_at_cursor()):
            self._fold(group)
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.verticalScrollBar().maximum():
            super().wheelEvent(event)
        else:
            self.scroll_across(event)

    def scroll_across(self, event: QWheelEvent) -> None:
        bar = self.horizontalScrollBar()
        bar.setValue(bar.value() - event.angleDelta().y() - event.angleDelta().x())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._is_ready():
            QToolTip.showText(event.globalPos(), plain_tooltip(self._describe(QPointF(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def _group_at(self, point: QPointF) -> Group | None:
        lane = self._lane(self._current_row())
        groups = reversed(lane.groups) if point.y() < BRACKETS and point.x() > GUTTER else ()
        return next(
            (each for each in groups if painting.bracket_box(self._grid(), lane, each).contains(point)), None
        )

    def _group_at_cursor(self) -> Group | None:
        """The innermost that the cursor is in, or whose step it is on."""
        lane, position = self.current_lane, self._cursor.position
        ended = (each for each in (lane.groups if lane else ()) if each.parent is not None)
        around = [each for each in ended if each.first <= position <= (each.parent or 0)]
        return min(around, key=lambda each: each.size, default=None)

    def _fold(self, group: Group) -> None:
        if group.parent is not None:
            if not group.is_folded and group.first <= self._cursor.position < group.parent:
                self._cursor.go_to(group.parent)
            self._folded[group.checkpoint] = not group.is_folded
            self._refresh()

    def _place_at(self, point: QPointF) -> tuple[Lane, int | None] | None:
        """A lane and a position in it, or None for its head."""
        grid = self._grid()
        row = grid.lane_at(point.y())
        is_on_lane = point.y() >= HEADER and row < len(self._branches)
        lane, column = self._lane(row if is_on_lane else self._current_row()), grid.column_at(point.x())
        if point.x() < GUTTER:
            return (lane, None) if is_on_lane else None
        return lane, lane.positions[column] if column < len(lane.positions) else None

    def _describe(self, point: QPointF) -> str:
        lane, position = self._place_at(point) or (None, None)
        if lane is None:
            return ""
        history = lane.path.history
        if position is None:
            return f"{lane.branch.title} ({lane.branch.id})\n{outcome_of(history, lane.branch.row).sentence}"
        step = lane.path.steps[position]
        answers = (
            f"{each.node} was answered at {datetime.fromtimestamp(each.answered or 0):%X}: "
            f"{describe_answer(each, self._debugger.mask)}"
            for each in history.answered_around(step, lane.branch.row)
        )
        place = f" in {step.owner}" if step.owner else ""
        return "\n".join(
            (
                f"Step {position}: {lane.path.title(position)}{place}",
                f"{datetime.fromtimestamp(step.time):%x %X}",
                *answers,
                *([f"Note: {self.notes[step.id]}"] if step.id in self.notes else []),
            )
        )
