"""A node, a task or a collapsed subgraph."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from inspector.layout.geometry import Size
from inspector.probe.description import Node
from inspector.ui.canvas.looks import SEPARATOR, colour
from inspector.ui.canvas.node_item import UNKNOWN_TARGETS, NodeItem
from inspector.ui.canvas.text import CENTRE, DETAIL, NAME, RIGHT, STRONG_DETAIL
from inspector.ui.theme import theme, tint

# A card keeps its size whatever its status says, so that a run never moves the picture.
HEIGHT, MIN_WIDTH, MAX_WIDTH = 44, 148, 250
FOOTER, QUALIFIER = 19, 15
TEXT_LEFT, TEXT_RIGHT = 27, 8
VISITS_ROOM, TOGGLE_ROOM = 24, 22


class CardItem(NodeItem):
    toggle_room = 0

    @classmethod
    def measure(cls, node: Node) -> Size:
        qualifier, name = _name_lines(node)
        width = TEXT_LEFT + max(STRONG_DETAIL.width(qualifier), NAME.width(name) + VISITS_ROOM) + TEXT_RIGHT
        return Size(
            round(min(max(width, MIN_WIDTH), MAX_WIDTH)) + cls.toggle_room,
            HEIGHT + QUALIFIER * bool(qualifier) + FOOTER * node.unknown_targets,
        )

    def paint(self, painter: QPainter) -> None:
        self._paint_highlights(painter)
        self._paint_body(painter)
        self._paint_text(painter)
        if self.node.unknown_targets:
            self._paint_footer(painter)

    def _paint_body(self, painter: QPainter) -> None:
        painter.setPen(self._border())
        painter.setBrush(QColor(theme.colours.raised))
        for offset in (6, 3, 0) if self.look.stacked else (0,):
            painter.drawRoundedRect(self.rect.translated(offset, offset), self.radius, self.radius)
        if self.look.heat is not None:
            painter.setBrush(self._heat_colour())
            painter.drawRoundedRect(self.rect, self.radius, self.radius)
        elif self.look.lit and self.look.tone:
            painter.setBrush(tint(colour(self.look.tone), 0.07))
            painter.drawRoundedRect(self.rect, self.radius, self.radius)

    def _paint_text(self, painter: QPainter) -> None:
        look, colours = self.look, theme.colours
        width = self.rect.width() - TEXT_LEFT - TEXT_RIGHT - self.toggle_room
        name = QRectF(self.rect.left() + TEXT_LEFT, self.rect.top() + 5, width, 19)
        qualifier, text = _name_lines(self.node)
        shade = colours.muted if look.dimmed else colours.text
        name.translate(0, QUALIFIER * bool(qualifier))
        if status := SEPARATOR.join(filter(None, (self.callee, look.line))):
            line = QRectF(name.left(), name.bottom(), width + TEXT_RIGHT / 2, 15)
            DETAIL.draw(painter, line, DETAIL.leading_parts(status, line.width()), self._line_colour())
        else:
            slack = max(width - max(NAME.width(text), STRONG_DETAIL.width(qualifier)), 0) / 2
            name.adjust(slack, 7.5, 0, 7.5)
        STRONG_DETAIL.draw(painter, name.translated(0, -QUALIFIER), qualifier, shade)
        if look.visits > 1:
            visits = f"×{look.visits}"
            STRONG_DETAIL.draw(painter, name, visits, colours.muted, RIGHT)
            name.setRight(name.right() - STRONG_DETAIL.width(visits) - 4)
        self._paint_dot(painter, QPointF(name.left() - 11, name.center().y()))
        NAME.draw(painter, name, text, shade)

    def _paint_footer(self, painter: QPainter) -> None:
        footer = self.rect.adjusted(4, self.rect.height() - FOOTER - 2, -4, -4)
        painter.setPen(QColor(theme.colours.warning_soft))
        painter.setBrush(QColor(theme.colours.warning_soft))
        painter.drawRoundedRect(footer, 5, 5)
        DETAIL.draw(painter, footer, UNKNOWN_TARGETS, theme.colours.warning, CENTRE)


class CollapsedItem(CardItem):
    toggle_room = TOGGLE_ROOM

    def toggle_rect(self) -> QRectF:
        return QRectF(self.rect.right() - 31, self.rect.top() + 10, 24, 24)


def _name_lines(node: Node) -> tuple[str, str]:
    """A middleware's nodes differ only after the dot, where one line would be cut."""
    qualifier, _, name = node.name.rpartition(".")
    fits = TEXT_LEFT + NAME.width(node.name) + VISITS_ROOM + TEXT_RIGHT <= MAX_WIDTH
    return ("", node.name) if fits or not name else (qualifier, name)
