"""An expanded subgraph: a header, and room for its nodes."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from inspector.layout.geometry import Size
from inspector.probe.description import Node
from inspector.ui.canvas.looks import SEPARATOR
from inspector.ui.canvas.node_item import UNKNOWN_TARGETS, NodeItem
from inspector.ui.canvas.text import DETAIL, RIGHT, TITLE
from inspector.ui.theme import theme, tint

HEADER = 32
TEXT_LEFT, TEXT_RIGHT, TEXT_GAP = 27, 33, 10
MAX_NAME, LINE_ROOM = 220, 96


class FrameItem(NodeItem):
    radius = 12.0
    expanded = True

    @classmethod
    def measure(cls, node: Node) -> Size:
        warning = DETAIL.width(UNKNOWN_TARGETS) + TEXT_GAP if node.unknown_targets else 0
        name = min(TITLE.width(node.name), MAX_NAME)
        return Size(round(TEXT_LEFT + name + TEXT_GAP + warning + LINE_ROOM + TEXT_RIGHT), HEADER)

    def handle(self) -> QRectF:
        return QRectF(self.rect.left(), self.rect.top(), self.rect.width(), HEADER)

    def toggle_rect(self) -> QRectF:
        return QRectF(self.rect.right() - 30, self.rect.top() + 4, 24, 24)

    def paint(self, painter: QPainter) -> None:
        look, colours = self.look, theme.colours
        self._paint_highlights(painter)
        painter.setPen(self._border())
        painter.setBrush(tint(colours.panel, 0.6))
        painter.drawRoundedRect(self.rect, self.radius, self.radius)

        room = self.handle().adjusted(TEXT_LEFT, 0, -TEXT_RIGHT, 0)
        self._paint_dot(painter, QPointF(room.left() - 11, room.center().y()))
        title = f"{self.node.name} › {self.callee}" if self.callee else self.node.name
        name = QRectF(room.left(), room.top(), min(TITLE.width(title), MAX_NAME, room.width()), HEADER)
        TITLE.draw(painter, name, title, colours.muted if look.dimmed else colours.text)
        room.setLeft(name.right() + TEXT_GAP)
        if self.node.unknown_targets:
            DETAIL.draw(painter, room, UNKNOWN_TARGETS, colours.warning)
            room.setLeft(room.left() + DETAIL.width(UNKNOWN_TARGETS) + TEXT_GAP)
        line = f"{look.line}{SEPARATOR}×{look.visits}" if look.visits > 1 else look.line
        DETAIL.draw(painter, room, DETAIL.leading_parts(line, room.width()), self._line_colour(), RIGHT)
