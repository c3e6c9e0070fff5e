"""Paints one row of the waterfall."""

from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from inspector.model.secrets import Mask
from inspector.model.spans import Row, Span
from inspector.model.spending import TimeAxis
from inspector.ui.lists import draw_text
from inspector.ui.theme import BODY, GAP, SMALL, font, theme, tint
from inspector.ui.values.tree_painting import paint_chevron

INDENT = 12
CHEVRON = 16
_FIRST_LINE, _LINE, _BOTTOM = 26, 16, 3
_DURATION_WIDTH = 54
_DEEPEST = 7
# From this width on, a row's note fits beside its name.
WIDE = 760
_TASKS = ("task", "subgraph")
_STATUS_COLOURS = {"failed": "danger", "waiting": "warning", "running": "accent", "reused": "success"}


class Columns(NamedTuple):
    width: int
    is_wide: bool

    @property
    def track(self) -> tuple[int, int]:
        """Where the bars begin, and how wide they may be."""
        left = self.width * 52 // 100
        return left, self.width - left - _DURATION_WIDTH - GAP

    def x(self, share: float) -> float:
        left, width = self.track
        return left + width * share


@dataclass(frozen=True)
class Look:
    row: Row
    span: Span
    # None if it has nothing to unfold.
    is_unfolded: bool | None
    # The number of its step, where several are shown.
    step: str
    is_at_cursor: bool

    def has_note_line(self, columns: Columns) -> bool:
        span = self.span
        return not columns.is_wide and bool(span.note or span.tokens or span.status)

    def height(self, columns: Columns) -> int:
        lines = self.has_note_line(columns) + bool(self.span.error)
        return _FIRST_LINE + lines * _LINE

    @property
    def left(self) -> int:
        return GAP // 2 + min(self.row.depth, _DEEPEST) * INDENT


def status_colour(status: str) -> str:
    return str(getattr(theme.colours, _STATUS_COLOURS.get(status, "muted")))


def paint_row(painter: QPainter, top: int, look: Look, columns: Columns, axis: TimeAxis, mask: Mask) -> None:
    span, colours = look.span, theme.colours
    line = QRect(look.left + CHEVRON, top, 0, _FIRST_LINE)
    line.setRight(columns.track[0] - GAP)
    if look.is_unfolded is not None:
        paint_chevron(painter, QPointF(look.left + CHEVRON / 2, top + _FIRST_LINE / 2), look.is_unfolded)
    below = QRect(line.left(), line.bottom() - _BOTTOM, columns.width - line.left() - GAP, _LINE)
    if span.kind in _TASKS:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.node_colour(look.row.task.node))
        painter.drawEllipse(QPointF(line.left() + 4, top + _FIRST_LINE / 2), 4, 4)
        line.setLeft(line.left() + 2 * GAP - 2)
        below.setLeft(line.left())
        step_colour = colours.accent if look.is_at_cursor else colours.faint
        _write(painter, line, look.step, font(SMALL, bold=look.is_at_cursor), step_colour)
    elif not span.name.startswith(span.kind):
        _write(painter, line, span.kind, font(SMALL - 1), colours.muted)
    face = font(BODY, bold=True) if span.kind in _TASKS else font(SMALL)
    _write(
        painter, line, mask.text(span.name), face, colours.muted if span.status == "next" else colours.text
    )
    notes = line if columns.is_wide else QRect(below)
    if span.kind != "model":
        _write(painter, notes, span.tokens, font(SMALL - 1), colours.muted, from_right=True)
    _write(painter, notes, span.status, font(SMALL - 1, bold=True), status_colour(span.status))
    note = span.tokens if span.kind == "model" else mask.text(span.note)
    _write(painter, notes, note, font(SMALL - 1), colours.muted)
    below.translate(0, _LINE * look.has_note_line(columns))
    _write(painter, below, mask.text(span.error[:2000]), font(SMALL - 1), colours.danger)
    _paint_bar(painter, top + _FIRST_LINE / 2, look, columns, axis)
    timing = QRect(columns.width - _DURATION_WIDTH - 2 * GAP, top, _DURATION_WIDTH + GAP, _FIRST_LINE)
    _write(painter, timing, span.duration, font(SMALL - 1), colours.ink, from_right=True)


def _paint_bar(painter: QPainter, middle: float, look: Look, columns: Columns, axis: TimeAxis) -> None:
    span, colours = look.span, theme.colours
    if span.started is None:
        return
    left = columns.x(axis.at(span.started))
    painter.setPen(Qt.PenStyle.NoPen)
    if span.kind == "interrupt":
        painter.setBrush(QColor(colours.warning))
        painter.drawPolygon([QPointF(left + x, middle + y) for x, y in ((-5, 0), (0, -5), (5, 0), (0, 5))])
        return
    colour = QColor(colours.danger) if span.error else theme.node_colour(look.row.task.node)
    is_task = span.kind in _TASKS
    height = 10 if is_task else 6
    right = columns.x(axis.at(span.ended) if span.ended else 1)
    painter.fillRect(QRectF(columns.track[0], middle - 0.5, columns.track[1], 1), tint(colours.border, 0.8))
    if span.status in ("running", "reused"):
        painter.setPen(QPen(colour, 1))
        colour = tint(colour, 0.25)
    elif not (is_task or span.kind == "model"):
        colour = tint(colour, 0.55)
    painter.setBrush(colour)
    painter.drawRoundedRect(QRectF(left, middle - height / 2, max(right - left, 2), height), 2, 2)


def _write(
    painter: QPainter, free: QRect, text: str, face: QFont, colour: str, *, from_right: bool = False
) -> None:
    """Takes the space that it uses from one side of `free`."""
    if not text or free.width() <= 0:
        return
    side = Qt.AlignmentFlag.AlignRight if from_right else Qt.AlignmentFlag.AlignLeft
    used = draw_text(painter, free, text, face, colour, side) + GAP - 2
    free.adjust(0 if from_right else used, 0, -used if from_right else 0, 0)
