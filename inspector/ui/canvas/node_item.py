"""What cards, subgraph frames and terminals share: the border, highlights and breakpoints."""

from abc import ABC, abstractmethod
from typing import Literal, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from inspector.layout.geometry import Box, Size
from inspector.probe.description import Node
from inspector.ui.canvas.looks import SEPARATOR, NodeLook, colour, traits
from inspector.ui.canvas.text import CENTRE, STRONG_DETAIL, TAG
from inspector.ui.theme import theme, tint

Moment = Literal["before", "after"]
MOMENTS: tuple[Moment, ...] = ("before", "after")


class Badge(NamedTuple):
    """A finding, as a node shows it."""

    title: str
    is_fault: bool


UNKNOWN_TARGETS, CHANGED = "targets unknown", "changed"
# How far highlights and markers reach beyond the box.
OVERHANG = 10
MARKER_RADIUS = 4.5
MARKER_GRAB = 9
BADGE_RADIUS = 9


class NodeItem(ABC):
    radius = 9.0
    moments = MOMENTS
    expanded = False

    def __init__(self, node: Node, box: Box) -> None:
        self.node, self._flow = node, box.flow
        self.rect = QRectF(box.left, box.top, box.width, box.height)
        self.bounds = self.rect.adjusted(-OVERHANG, -OVERHANG, OVERHANG, OVERHANG)
        self.look = NodeLook()
        self.breakpoints: tuple[Moment, ...] = ()
        self.badges: tuple[Badge, ...] = ()
        self.callee = ""
        self.selected = self.matched = self.changed = self.hovered = False

    @classmethod
    @abstractmethod
    def measure(cls, node: Node) -> Size: ...

    @abstractmethod
    def paint(self, painter: QPainter) -> None: ...

    @property
    def place(self) -> tuple[int, float]:
        """Its row, then where it is in that."""
        x, y = self.rect.center().x(), self.rect.center().y()
        return (round(y), x) if self._flow == "down" else (round(x), y)

    def handle(self) -> QRectF:
        """The part that stands for the node, and that no other node covers."""
        return self.rect

    def toggle_rect(self) -> QRectF:
        """Where a click expands or collapses a subgraph."""
        return QRectF()

    def sketch_colour(self) -> QColor:
        """Its one colour when it is too small for anything more."""
        if self.selected or self.matched:
            return QColor(theme.colours.text)
        if self.badges:
            return self._badge_colour()
        if self.look.tone:
            return colour(self.look.tone)
        if self.look.heat is not None:
            return self._heat_colour(2)
        return colour("strong_border") if self.look.dimmed else theme.node_colour(self.node.id)

    def marker_centre(self, moment: Moment) -> QPointF:
        """On a side that edges do not use."""
        if self._flow == "down":
            x = self.rect.left() if moment == "before" else self.rect.right()
            return QPointF(x, self.handle().center().y())
        x = self.rect.left() + 17 if moment == "before" else self.rect.right() - 17
        return QPointF(x, self.rect.bottom())

    def marker_at(self, point: QPointF) -> Moment | None:
        near = (
            each for each in self.moments if QLineF(point, self.marker_centre(each)).length() < MARKER_GRAB
        )
        return next(near, None)

    def tooltip(self) -> str:
        lines = [
            self.node.id,
            *dict.fromkeys(filter(None, [*self.look.line.split(SEPARATOR), *traits(self.node)])),
        ]
        if self.callee:
            lines.append(f"calls {self.callee}")
        if self.look.visits > 1:
            lines.append(f"ran {self.look.visits} times")
        if self.changed:
            lines.append("The latest reload changed its code.")
        if self.node.unknown_targets:
            lines.append("Its router declares no targets. Edges appear as runs take them.")
        lines += (f"The graph itself pauses {each} it." for each in MOMENTS if self._is_static(each))
        lines += (f"{'Fault' if each.is_fault else 'Suspect'}: {each.title.lower()}" for each in self.badges)
        return "\n".join(lines)

    def paint_markers(self, painter: QPainter) -> None:
        colours = theme.colours
        for moment in self.moments:
            chosen, static = moment in self.breakpoints, self._is_static(moment)
            if not (chosen or static or self.hovered):
                continue
            centre = self.marker_centre(moment)
            if static:
                painter.setPen(QPen(QColor(colours.danger), 1.5))
                painter.setBrush(QColor(colours.raised))
                painter.drawEllipse(centre, MARKER_RADIUS + 2, MARKER_RADIUS + 2)
            if chosen:
                painter.setPen(QPen(QColor(colours.raised), 1.2))
                painter.setBrush(QColor(colours.danger))
            elif static:
                painter.setPen(QPen(QColor(colours.danger), 1))
            else:
                painter.setPen(QPen(tint(colours.danger, 0.6), 1))
                painter.setBrush(QColor(colours.danger_soft))
            radius = MARKER_RADIUS + 0.5 if chosen else 2.5 if static else MARKER_RADIUS
            painter.drawEllipse(centre, radius, radius)

    def paint_badge(self, painter: QPainter) -> None:
        """On the top right corner. A fault's is square, so that colour is not the only cue."""
        if not self.badges:
            return
        badge = QRectF(0, 0, 2 * BADGE_RADIUS, 2 * BADGE_RADIUS)
        badge.moveCenter(self.rect.topRight() + QPointF(-2, 1))
        radius = 5 if any(each.is_fault for each in self.badges) else BADGE_RADIUS
        painter.setPen(QPen(QColor(theme.colours.raised), 1.2))
        painter.setBrush(self._badge_colour())
        painter.drawRoundedRect(badge, radius, radius)
        text = str(min(len(self.badges), 9)) if len(self.badges) > 1 else "!"
        STRONG_DETAIL.draw(painter, badge, text, theme.colours.on_accent, CENTRE)

    def paint_change(self, painter: QPainter) -> None:
        """On the top left corner, clear of the edges that come in."""
        if self.changed:
            tag = QRectF(self.rect.left() + 5, self.rect.top() - 9, TAG.width(CHANGED) + 12, 15)
            painter.setPen(QPen(QColor(theme.colours.raised), 1.2))
            painter.setBrush(QColor(theme.colours.success))
            painter.drawRoundedRect(tag, tag.height() / 2, tag.height() / 2)
            TAG.draw(painter, tag, CHANGED, theme.colours.on_accent, CENTRE)

    def _heat_colour(self, strength: float = 1) -> QColor:
        return tint(theme.colours.warning, strength * (0.04 + 0.42 * (self.look.heat or 0)))

    def _line_colour(self) -> QColor:
        return colour(self.look.tone or "muted") if self.look.heat is None else QColor(theme.colours.text)

    def _badge_colour(self) -> QColor:
        return colour("danger" if any(each.is_fault for each in self.badges) else "warning")

    def paint_toggle(self, painter: QPainter) -> None:
        if self.toggle_rect().isEmpty():
            return
        centre = self.toggle_rect().center()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(theme.colours.faint, 0.35 if self.hovered else 0.18))
        painter.drawRoundedRect(QRectF(centre.x() - 8, centre.y() - 8, 16, 16), 4, 4)
        painter.setPen(QPen(colour("ink"), 1.3))
        for arm in [QPointF(3.5, 0)] if self.expanded else [QPointF(3.5, 0), QPointF(0, 3.5)]:
            painter.drawLine(centre - arm, centre + arm)

    def _is_static(self, moment: Moment) -> bool:
        return self.node.pause_before if moment == "before" else self.node.pause_after

    def _border(self) -> QPen:
        look = self.look
        if look.tone:
            pen = QPen(colour(look.tone), 1.8)
        elif self.hovered or (self.node.observed and not look.dimmed):
            pen = QPen(colour("faint"), 1.3)
        else:
            pen = QPen(tint(theme.colours.strong_border, 0.55 if look.dimmed else 1), 1.1)
        if look.dashed:
            pen.setDashPattern([3, 3])
        elif self.node.observed:
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setDashPattern([0.4, 2.4])
        return pen

    def _paint_highlights(self, painter: QPainter) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self.matched:
            self._ring(painter, tint(theme.colours.success, 0.45), distance=3.5, width=7)
        elif self.look.lit and self.look.tone:
            self._ring(painter, tint(colour(self.look.tone), 0.22), distance=2.5, width=5)
        if self.selected:
            self._ring(painter, QColor(theme.colours.text), distance=4, width=1.4)

    def _ring(self, painter: QPainter, shade: QColor, distance: float, width: float) -> None:
        painter.setPen(QPen(shade, width))
        around = self.rect.adjusted(-distance, -distance, distance, distance)
        painter.drawRoundedRect(around, self.radius + distance, self.radius + distance)

    def _paint_dot(self, painter: QPainter, centre: QPointF) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("strong_border") if self.look.dimmed else theme.node_colour(self.node.id))
        painter.drawEllipse(centre, 4.5, 4.5)
