"""Draws the timeline's header and lanes."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPainterPath, QPen, QPolygonF

from inspector.model.lanes import Group, Lane
from inspector.model.outcome import status_label
from inspector.probe.description import short_name
from inspector.ui.status import status_colour
from inspector.ui.theme import GAP, RADIUS, SMALL, font, theme, tint
from inspector.ui.timeline.geometry import BRACKETS, COLUMN, GUTTER, TITLES, Grid

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Pending:
    """The step that a branch has begun or is about to, drawn as a ring after its last."""

    title: str
    status: str


def paint_cursor(painter: QPainter, grid: Grid, column: int, top: int, bottom: int) -> None:
    """The timeline and the grid of keys each paint a part of the band."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(theme.colours.accent, 0.09))
    painter.drawRoundedRect(QRectF(grid.left(column) + 2, top, COLUMN - 4, bottom - top), RADIUS, RADIUS)


def paint_titles(painter: QPainter, grid: Grid, lane: Lane, cursor: int, pending: Pending | None) -> None:
    for column in grid.columns(0, len(lane.positions) + bool(pending)):
        colour = theme.colours.accent if column == cursor else theme.colours.muted
        if pending and column == len(lane.positions):
            text, colour = pending.title, getattr(theme.colours, status_colour(pending.status))
        else:
            text = f"{lane.positions[column]}  {lane.path.title(lane.positions[column])}"
        box = QRectF(grid.left(column) + GAP - 2, BRACKETS + 2, COLUMN - 2 * GAP + 4, TITLES)
        paint_text(painter, box, text, colour, CENTRE, bold=column == cursor)


def bracket_box(grid: Grid, lane: Lane, group: Group) -> QRectF:
    last = lane.column_of(group.parent) if group.parent is not None else len(lane.positions)
    first = last if group.is_folded else lane.column_of(group.first)
    return QRectF(grid.left(first) + 2, 2, (last - first + 1) * COLUMN - 4, BRACKETS - 4)


def paint_bracket(painter: QPainter, grid: Grid, lane: Lane, group: Group) -> None:
    box = bracket_box(grid, lane, group)
    if box.right() < GUTTER or box.left() > grid.width:
        return
    colour = theme.node_colour(group.owners[0])
    painter.setPen(QPen(QColor(theme.colours.panel), 2))
    for fill in (QColor(theme.colours.panel), tint(colour, 0.14)):
        painter.setBrush(fill)
        painter.drawRoundedRect(box, RADIUS, RADIUS)
    sign = "" if group.parent is None else "+  " if group.is_folded else "−  "
    owners = ", ".join(short_name(owner) for owner in group.owners)
    name = f"{group.size} inside" if group.is_folded else f"inside {owners}"
    box.setLeft(max(box.left(), GUTTER))
    paint_text(painter, box.adjusted(GAP, 0, -GAP, 0), sign + name, colour.name(), LEFT, size=SMALL - 1)


def paint_line(
    painter: QPainter,
    grid: Grid,
    lane: Lane,
    row: int,
    span: range,
    origin: QPointF | None,
    *,
    is_on_path: bool,
) -> None:
    """The lane's line through these columns, curving in from `origin` on its parent's."""
    if not span:
        return
    painter.setPen(
        QPen(
            QColor(theme.colours.ink if is_on_path else theme.colours.strong_border), 2 if is_on_path else 1.5
        )
    )
    painter.setBrush(Qt.BrushStyle.NoBrush)
    start, end = grid.centre(span[0], row), grid.centre(span[-1], row)
    if origin is not None and origin.x() < grid.width and start.x() > GUTTER:
        curve, middle = QPainterPath(origin), (origin.x() + start.x()) / 2
        curve.cubicTo(QPointF(middle, origin.y()), QPointF(middle, start.y()), start)
        painter.drawPath(curve)
    if end.x() > GUTTER and start.x() < grid.width:
        painter.drawLine(
            QPointF(max(start.x(), GUTTER), start.y()), QPointF(min(end.x(), grid.width), end.y())
        )


def paint_step(
    painter: QPainter,
    centre: QPointF,
    lane: Lane,
    position: int,
    *,
    is_on_path: bool,
    is_cursor: bool,
    was_answered: bool,
) -> None:
    step, colours = lane.path.steps[position], theme.colours
    nodes = list(dict.fromkeys(task.node for task in lane.path.history.producers(step) if not task.caller))[
        :4
    ]
    radius = (8.5 if is_cursor else 6.5 if is_on_path else 5.5) - (1 if step.namespace else 0)
    fills = [theme.node_colour(node) for node in nodes] or [
        QColor(colours.accent if step.edited else colours.muted)
    ]
    painter.setPen(QPen(QColor(colours.warning), 1.5) if was_answered else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.panel))
    painter.drawEllipse(centre, radius + 2, radius + 2)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setOpacity(1 if is_on_path else 0.5)
    box = QRectF(centre.x() - radius + 1, centre.y() - radius + 1, 2 * radius - 2, 2 * radius - 2)
    for index, fill in enumerate(fills):
        painter.setBrush(fill)
        if step.edited:
            corners = ((0, -radius), (radius, 0), (0, radius), (-radius, 0))
            painter.drawPolygon(QPolygonF([centre + QPointF(*corner) for corner in corners]))
        elif len(fills) == 1:
            painter.drawEllipse(box)
        else:
            share = 360 * 16 // len(fills)
            painter.drawPie(box, 90 * 16 + index * share, share)
    painter.setOpacity(1)


def paint_mark(painter: QPainter, centre: QPointF, colour: str) -> None:
    """A small flag beside a step at which a search or a watchpoint hit."""
    painter.setPen(QPen(QColor(theme.colours.panel), 1))
    painter.setBrush(QColor(colour))
    painter.drawPolygon(
        QPolygonF([centre + QPointF(*corner) for corner in ((9, -14), (22, -14), (15.5, -3))])
    )


def paint_note(painter: QPainter, centre: QPointF) -> None:
    """A slip of paper before a step that has a note."""
    slip = QRectF(centre.x() - 24, centre.y() - 6, 11, 12)
    painter.setPen(QPen(QColor(theme.colours.accent), 1))
    painter.setBrush(QColor(theme.colours.panel))
    painter.drawRoundedRect(slip, 2, 2)
    for y in (slip.top() + 4, slip.top() + 8):
        painter.drawLine(QPointF(slip.left() + 3, y), QPointF(slip.right() - 3, y))


def paint_pending(painter: QPainter, centre: QPointF, pending: Pending) -> None:
    painter.setPen(QPen(QColor(getattr(theme.colours, status_colour(pending.status))), 2.5))
    painter.setBrush(QColor(theme.colours.panel))
    painter.drawEllipse(centre, 6, 6)


def paint_name(painter: QPainter, grid: Grid, lane: Lane, row: int, *, is_current: bool) -> None:
    box, status = (
        grid.name_box(row).adjusted(10, 0, -GAP, 0),
        status_label(lane.branch.status, lane.branch.reason),
    )
    if status != "finished":
        paint_text(painter, box, status, getattr(theme.colours, status_colour(status)), RIGHT, size=SMALL - 1)
        box.setWidth(box.width() - QFontMetrics(font(SMALL - 1)).horizontalAdvance(status) - GAP)
    paint_text(
        painter,
        box,
        lane.branch.title,
        theme.colours.text if is_current else theme.colours.muted,
        LEFT,
        bold=is_current,
    )


def paint_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str,
    align: Qt.AlignmentFlag,
    *,
    bold: bool = False,
    size: int = SMALL,
    monospace: bool = False,
) -> None:
    painter.setFont(font(size, bold=bold, monospace=monospace))
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(
        text[:200].replace("\n", " "), Qt.TextElideMode.ElideRight, int(box.width())
    )
    painter.drawText(box, align, shown)
