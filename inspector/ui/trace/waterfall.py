"""The rows of a trace, each with a bar for its time. Only those in view are described."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QMenu, QToolTip

from inspector.model.rendering import duration
from inspector.model.secrets import Mask
from inspector.model.spans import Row
from inspector.model.spending import TimeAxis
from inspector.model.trace import Outline, Trace
from inspector.ui.forms.keys import ENTER_KEYS
from inspector.ui.theme import GAP, PADDING, SMALL, font, theme
from inspector.ui.trace.painting import CHEVRON, WIDE, Columns, Look, paint_row
from inspector.ui.values.tree_painting import paint_background
from inspector.ui.widgets import plain_tooltip

_RULER = 20
_MOST_BREAKS = 30


class Waterfall(QAbstractScrollArea):
    """It scrolls by rows, so their heights may differ without all being measured."""

    selection_changed = Signal()
    # A row, and whether to unfold it.
    fold_requested = Signal(object, bool)
    step_requested = Signal(object)
    copy_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.selected: Row | None = None
        self._trace: Trace | None = None
        self._axis = TimeAxis({})
        self._mask = Mask()
        self._cursor: int | None = None
        self._numbered = False
        self.setAccessibleName("Trace")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_outline(
        self, trace: Trace, outline: Outline, mask: Mask, cursor: int, *, numbered: bool
    ) -> None:
        """The selection stays for as long as its row does."""
        self._trace, self.rows, self._axis, self._mask = trace, outline.rows, outline.axis, mask
        self._cursor, self._numbered = cursor, numbered
        index = self._selected_index()
        self.selected = None if index is None else self.rows[index]
        self._fit_scroll_bar()
        self.viewport().update()

    @property
    def is_at_end(self) -> bool:
        return self.verticalScrollBar().value() == self.verticalScrollBar().maximum()

    def reveal(self, index: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(min(index, max(bar.value(), self._first_to_show(index))))

    def select(self, index: int | None) -> None:
        self.selected = None if index is None else self.rows[index]
        if index is not None:
            self.reveal(index)
            self.setAccessibleDescription(self._summary(index))
        self.viewport().update()
        self.selection_changed.emit()

    def look(self, index: int) -> Look:
        assert self._trace is not None
        row = self.rows[index]
        is_unfolded = index + 1 < len(self.rows) and self.rows[index + 1].depth > row.depth
        can_unfold = is_unfolded or self._trace.has_children(row)
        step = str(row.position) if row.position is not None and (self._numbered or row.depth) else ""
        look = Look(row, self._trace.span(row), None, step, row.position == self._cursor)
        return replace(look, is_unfolded=is_unfolded) if can_unfold else look

    def in_view(self) -> Iterator[tuple[int, Look, QRect]]:
        top, columns = _RULER, self._columns()
        for index in range(self.verticalScrollBar().value(), len(self.rows)):
            if top >= self.viewport().height():
                return
            look = self.look(index)
            yield index, look, QRect(0, top, columns.width, look.height(columns))
            top += look.height(columns)

    def paintEvent(self, event: QPaintEvent) -> None:
        columns = self._columns()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_ruler(painter, columns)
            for _, look, rect in self.in_view():
                if look.row is self.selected:
                    paint_background(painter, rect.adjusted(GAP // 2, 0, 0, 0), theme.colours.accent_soft)
                elif self._numbered and look.is_at_cursor:
                    painter.fillRect(0, rect.top(), 2, rect.height(), QColor(theme.colours.accent))
                self._paint_breaks(painter, rect.top(), columns)
                paint_row(painter, rect.top(), look, columns, self._axis, self._mask)

    def resizeEvent(self, event: QResizeEvent) -> None:
        bar = self.verticalScrollBar()
        keeps_to_end = self.is_at_end and bar.value() > 0
        self._fit_scroll_bar()
        if keeps_to_end:
            bar.setValue(bar.maximum())
        if (index := self._selected_index()) is not None:
            self.reveal(index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index = self._index_at(point)
        look = None if index is None else self.look(index)
        if look and look.is_unfolded is not None and point.x() < look.left + CHEVRON:
            self.fold_requested.emit(look.row, not look.is_unfolded)
        else:
            self.select(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position().toPoint())
        if index is not None and self.rows[index] is self.selected:
            self._go_to_step()
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.selected:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Copy as JSON", self.copy_requested.emit)
            menu.addAction("Go to its step", self._go_to_step)
            at = event.pos()
            if event.reason() == QContextMenuEvent.Reason.Keyboard:
                at = next(
                    (rect.center() for _, look, rect in self.in_view() if look.row is self.selected), at
                )
            menu.popup(self.viewport().mapToGlobal(at))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys, page = event.key(), Qt.Key, self.verticalScrollBar().pageStep()
        moves: dict[int, int] = {
            keys.Key_Up: -1,
            keys.Key_Down: 1,
            keys.Key_PageUp: -page,
            keys.Key_PageDown: page,
        }
        index = self._selected_index()
        if key in moves and self.rows:
            wanted = self.verticalScrollBar().value() if index is None else index + moves[key]
            self.select(max(0, min(wanted, len(self.rows) - 1)))
        elif index is None:
            # The window then moves the cursor with the arrows.
            event.ignore()
        elif key in (keys.Key_Home, keys.Key_End):
            self.select(0 if key == keys.Key_Home else len(self.rows) - 1)
        elif key in (keys.Key_Left, keys.Key_Right):
            self.fold_requested.emit(self.selected, key == keys.Key_Right)
        elif key in ENTER_KEYS:
            self._go_to_step()
        elif key == keys.Key_Escape:
            self.select(None)
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            index = self._index_at(event.pos())
            text = "" if index is None else self._summary(index)
            QToolTip.showText(event.globalPos(), plain_tooltip(text), self.viewport())
            return True
        return super().viewportEvent(event)

    def _go_to_step(self) -> None:
        if self.selected:
            self.step_requested.emit(self.selected.position)

    def _summary(self, index: int) -> str:
        span = self.look(index).span
        facts = " · ".join(filter(None, (span.kind, span.status, span.duration, span.tokens)))
        return self._mask.text("\n".join(filter(None, (span.name, facts, span.note, span.error[:2000]))))

    def _columns(self) -> Columns:
        # The rows' heights must not depend on the scroll bar, which depends on them.
        return Columns(self.viewport().width(), self.width() >= WIDE)

    def _selected_index(self) -> int | None:
        if self.selected is None:
            return None
        return next((index for index, row in enumerate(self.rows) if row.key == self.selected.key), None)

    def _index_at(self, point: QPoint) -> int | None:
        return next((index for index, _, rect in self.in_view() if rect.contains(point)), None)

    def _first_to_show(self, last: int) -> int:
        """The topmost row with which `last` is still wholly in view."""
        room, columns = self.viewport().height() - _RULER, self._columns()
        for index in range(last, -1, -1):
            room -= self.look(index).height(columns)
            if room < 0:
                return min(index + 1, last)
        return 0

    def _fit_scroll_bar(self) -> None:
        first = self._first_to_show(len(self.rows) - 1)
        self.verticalScrollBar().setRange(0, first)
        self.verticalScrollBar().setPageStep(max(1, len(self.rows) - first))

    def _paint_ruler(self, painter: QPainter, columns: Columns) -> None:
        if not self._axis.seconds:
            return
        left, width = columns.track
        painter.setFont(font(SMALL - 2))
        painter.setPen(QColor(theme.colours.muted))
        box, sides = QRect(left, 0, width, _RULER - GAP // 2), Qt.AlignmentFlag
        painter.drawText(box, sides.AlignLeft | sides.AlignVCenter, "0")
        painter.drawText(box, sides.AlignRight | sides.AlignVCenter, duration(self._axis.seconds))
        if columns.is_wide:
            painter.drawText(box, sides.AlignCenter, duration(self._axis.seconds / 2))
        line = QColor(theme.colours.strong_border)
        painter.fillRect(left, box.bottom() + 1, width, 1, line)
        for x in (left, left + width // 2, left + width - 1):
            painter.fillRect(x, box.bottom() - 1, 1, 3, line)

    def _paint_breaks(self, painter: QPainter, top: int, columns: Columns) -> None:
        """Where one run ended and a later one began."""
        painter.setPen(QPen(QColor(theme.colours.faint), 1, Qt.PenStyle.DotLine))
        for share in self._axis.breaks if len(self._axis.breaks) <= _MOST_BREAKS else ():
            x = round(columns.x(share)) + 0.5
            painter.drawLine(QPointF(x, top + 2), QPointF(x, top + PADDING + GAP))
