"""Draws the cells of the grid of keys."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from inspector.debugger.cells import Cell, GridRow
from inspector.debugger.reading import label_of
from inspector.ui.theme import GAP, PADDING, RADIUS, SMALL, font, theme, tint
from inspector.ui.timeline.geometry import GUTTER, KEY_ROW
from inspector.ui.timeline.painting import CENTRE, LEFT, RIGHT, paint_text

_WIDTH, _WIDE, _HEIGHT = 84, 104, 22
_DOT, _MOST_DOTS = 3, 3
_BADGE = 6.5


def paint_key(painter: QPainter, top: float, row: GridRow, *, is_selected: bool, has_focus: bool) -> None:
    colours, box = theme.colours, QRectF(PADDING + 2, top, GUTTER - 2 * PADDING, KEY_ROW)
    if is_selected and has_focus:
        painter.setPen(QColor(colours.accent))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.adjusted(-GAP - 0.5, 2.5, GAP - 0.5, -2.5), RADIUS - 2, RADIUS - 2)
    name = label_of(row.key)
    taken = QFontMetrics(font(SMALL, bold=True, monospace=True)).horizontalAdvance(name[:100]) + GAP
    note = box.adjusted(min(taken, box.width() * 2 / 3), 0, 0, 0)
    paint_text(painter, note, row.note, colours.muted, RIGHT, size=SMALL - 1)
    if row.note:
        box.setRight(note.left())
    paint_text(painter, box, name, colours.text, LEFT, bold=is_selected, monospace=True)


def paint_life(painter: QPainter, left: float, right: float, y: float) -> None:
    """From a key's first write to the branch's last step."""
    painter.setPen(QPen(QColor(theme.colours.border), 1.5))
    painter.drawLine(QPointF(left, y), QPointF(right, y))


def paint_placeholder(painter: QPainter, centre: QPointF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.colours.hover))
    painter.drawRoundedRect(_box(centre, _WIDTH), RADIUS - 2, RADIUS - 2)


def paint_cell(
    painter: QPainter, centre: QPointF, cell: Cell, *, is_lost: bool, is_selected: bool, is_dimmed: bool
) -> None:
    colours = theme.colours
    several = cell.writers if len(cell.writers) > 1 else ()
    box, colour = _box(centre, _WIDE if several else _WIDTH), _colour(cell, is_lost)
    is_dashed = is_lost or cell.effect in ("dropped", "pending", "collided")
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.panel))
    painter.drawRoundedRect(box, RADIUS - 2, RADIUS - 2)
    painter.setOpacity(0.25 if is_dimmed else 1)
    style = Qt.PenStyle.DashLine if is_dashed else Qt.PenStyle.SolidLine
    if is_selected:
        painter.setPen(QPen(QColor(colours.accent), 1.8, style))
    elif is_dashed or cell.effect == "unchanged":
        painter.setPen(QPen(colour if is_dashed else tint(colour, 0.4), 1.1, style))
    painter.setBrush(tint(colour, 0 if cell.effect == "unchanged" else 0.1 if is_dashed else 0.16))
    painter.drawRoundedRect(box, RADIUS - 2, RADIUS - 2)
    dots = list(dict.fromkeys(several))[:_MOST_DOTS]
    for index, (node, was_discarded) in enumerate(dots):
        painter.setPen(QPen(theme.node_colour(node), 1.2))
        painter.setBrush(QColor(colours.panel) if was_discarded else theme.node_colour(node))
        painter.drawEllipse(QPointF(box.left() + GAP + 2 + index * (2 * _DOT + 3), centre.y()), _DOT, _DOT)
    text = ("! lost" if is_lost else cell.text) + (f" ×{len(several)}" if len(several) > len(dots) else "")
    box.adjust(GAP // 2 + len(dots) * (2 * _DOT + 3) if dots else 0, 0, 0, 0)
    paint_text(painter, box, text, colour.name(), CENTRE, bold=cell.effect != "unchanged")
    painter.setOpacity(1)


def paint_badge(painter: QPainter, centre: QPointF, cell: Cell | None, *, is_fault: bool) -> None:
    """On the cell's corner, or on the key's line where nothing was written."""
    if cell:
        centre = _box(centre, _WIDE if len(cell.writers) > 1 else _WIDTH).topRight() + QPointF(-2, 3)
    colours = theme.colours
    painter.setPen(QPen(QColor(colours.panel), 1))
    painter.setBrush(QColor(colours.danger if is_fault else colours.warning))
    painter.drawEllipse(centre, _BADGE, _BADGE)
    box = QRectF(centre.x() - _BADGE, centre.y() - _BADGE, 2 * _BADGE, 2 * _BADGE)
    paint_text(painter, box, "!", colours.on_accent, CENTRE, bold=True, size=SMALL - 2)


def _colour(cell: Cell, is_lost: bool) -> QColor:
    colours = theme.colours
    if is_lost or cell.effect == "changed in place":
        return QColor(colours.warning)
    if cell.effect in ("dropped", "collided", "edited"):
        return QColor(colours.accent if cell.effect == "edited" else colours.danger)
    kept = {node for node, was_discarded in cell.writers if not was_discarded}
    return QColor(colours.ink) if len(kept) > 1 else theme.node_colour(next(iter(kept), ""))


def _box(centre: QPointF, width: int) -> QRectF:
    return QRectF(centre.x() - width / 2, centre.y() - _HEIGHT / 2, width, _HEIGHT)
