"""Paints one row of the value tree."""

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from inspector.model.secrets import Mask
from inspector.ui.theme import GAP, PADDING, RADIUS, SMALL, font, theme
from inspector.ui.values.pill import PILL_HEIGHT, paint_pill, pill_width
from inspector.ui.values.tree_items import ValueItem

ROW_HEIGHT = 28
INDENT = 16
_SHORTEST_PREVIEW = 90
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def paint_background(painter: QPainter, rect: QRect, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(rect, RADIUS - 1, RADIUS - 1)


def paint_item(painter: QPainter, rect: QRect, item: ValueItem, mask: Mask, preview_column: int) -> None:
    """`rect` starts where the label does."""
    colours, row, face = theme.colours, item.row, font(SMALL, monospace=True)
    middle = rect.top() + rect.height() / 2
    if item.opens:
        paint_chevron(painter, QPointF(rect.left() - INDENT / 2, middle), item.isExpanded())
    free = rect.adjusted(0, 0, -GAP, 0)
    if row and (writers := row.writers()):
        _paint_writers(painter, free, writers)
    if item.page:
        write_text(painter, free, item.label(mask), face, colours.muted)
        return
    changed = bool(row and row.changed)
    # A nested label may push its preview aside, while the keys' previews stay in one column.
    room = preview_column - free.left() - PADDING
    room = room if row else max(room, free.width() // 2)
    key_face = font(SMALL, bold=changed, monospace=True)
    write_text(painter, free, item.label(mask), key_face, colours.text if row else colours.ink, room)
    if changed:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.accent))
        painter.drawEllipse(QPointF(free.left() - 1, middle), 2.5, 2.5)
    free.setLeft(max(free.left(), preview_column))
    note = f"({row.note})" if row and row.note else ""
    room = free.width() - (painter.fontMetrics().horizontalAdvance(note) + GAP if note else 0)
    if (kind := item.type_label()) and room > _SHORTEST_PREVIEW:
        left = free.left()
        write_text(painter, free, kind, font(SMALL), colours.faint, room // 2)
        room -= free.left() - left
    write_text(painter, free, item.summary(mask, max(room // 5, 2)), face, colours.muted, room)
    if note:
        write_text(painter, free, note, face, colours.muted)


def write_text(
    painter: QPainter, free: QRect, text: str, face: QFont, colour: str, room: int | None = None
) -> None:
    """Takes the space that it uses from the left of `free`."""
    painter.setFont(face)
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(
        text, Qt.TextElideMode.ElideRight, free.width() if room is None else room
    )
    free.setLeft(free.left() + painter.drawText(free, _ONE_LINE, shown).width() + GAP)


def _paint_writers(painter: QPainter, free: QRect, writers: tuple[tuple[str, str], ...]) -> None:
    """Takes the space that it uses from the right of `free`."""
    text, node = writers[0]
    if len(writers) > 1:
        text += f" +{len(writers) - 1}"
    width = min(pill_width(text), free.width() // 3)
    top = free.top() + (free.height() - PILL_HEIGHT) // 2
    paint_pill(painter, QRect(free.right() - width, top, width, PILL_HEIGHT), text, theme.node_colour(node))
    free.setRight(free.right() - width - GAP)


def paint_chevron(painter: QPainter, centre: QPointF, is_open: bool) -> None:
    pen = QPen(QColor(theme.colours.muted), 1.4)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    painter.setPen(pen)
    corners = ((-1.75, -3.5), (1.75, 0), (-1.75, 3.5))
    painter.drawPolyline([centre + (QPointF(y, x) if is_open else QPointF(x, y)) for x, y in corners])
