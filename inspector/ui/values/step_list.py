"""A list of steps, each with its writer and a value, as blame and search results use."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from inspector.model.history import Writer
from inspector.probe.description import START, short_name
from inspector.ui.lists import Index, Row, RowList
from inspector.ui.theme import GAP, SMALL, font, theme
from inspector.ui.values.diff_blocks import Tag
from inspector.ui.values.pill import PILL_HEIGHT, paint_pill, pill_width
from inspector.ui.values.tree_painting import ROW_HEIGHT, paint_background, write_text

_NUMBER_WIDTH = 34


class StepRow(NamedTuple):
    position: int
    writer: Tag
    note: str
    value: str

    @property
    def text(self) -> str:
        return f"Step {self.position}, {self.writer[1] or self.writer[0]}: {self.note} {self.value}"


def node_tag(node: str) -> Tag:
    return ("input", "") if node.endswith(START) else (short_name(node), node)


def tag_of(writer: Writer) -> Tag:
    text, node = node_tag(writer.name) if writer.is_node else (writer.name, "")
    return text + "?" * writer.is_uncertain, node


class StepList(RowList):
    def __init__(self, name: str, step_row: Callable[[Any], StepRow]) -> None:
        def describe(item: Any) -> Row:
            text = step_row(item).text
            return Row(text, tip=text)

        super().__init__(name, describe, two_lines=False)
        self.step_row = step_row
        self.setItemDelegate(_Delegate(self))
        self.setMinimumHeight(ROW_HEIGHT)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: StepList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, colours = self._view.step_row(self._view.items[index.row()]), theme.colours
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            paint_background(painter, option.rect, colours.accent_soft)
        elif option.state & QStyle.StateFlag.State_MouseOver:
            paint_background(painter, option.rect, colours.hover)
        free = option.rect.adjusted(GAP, 0, -GAP, 0)
        painter.setFont(font(SMALL))
        painter.setPen(colours.muted)
        number = QRect(free.left() - GAP, free.top(), _NUMBER_WIDTH + GAP, free.height())
        painter.drawText(number, Qt.AlignmentFlag.AlignCenter, str(row.position))
        text, node = row.writer
        top = free.top() + (free.height() - PILL_HEIGHT) // 2
        pill = QRect(number.right(), top, min(pill_width(text), free.width() // 3), PILL_HEIGHT)
        paint_pill(painter, pill, text, theme.node_colour(node))
        free.setLeft(pill.right() + GAP)
        if row.note:
            write_text(painter, free, row.note, font(SMALL), colours.ink, free.width() * 2 // 3)
        write_text(painter, free, row.value, font(SMALL, monospace=True), colours.muted)
        painter.restore()
