"""A start or an end: a pill at the top level, and a dot inside a subgraph."""

from PySide6.QtGui import QColor, QPainter, QPen

from inspector.layout.geometry import Box, Size
from inspector.probe.description import Node
from inspector.ui.canvas.looks import SEPARATOR, colour
from inspector.ui.canvas.node_item import UNKNOWN_TARGETS, NodeItem
from inspector.ui.canvas.text import CENTRE, STRONG_DETAIL
from inspector.ui.theme import theme

PILL = Size(60, 22)
DOT = Size(9, 9)


class TerminalItem(NodeItem):
    moments = ()

    def __init__(self, node: Node, box: Box) -> None:
        super().__init__(node, box)
        self.radius = box.height / 2

    @classmethod
    def measure(cls, node: Node) -> Size:
        caption = _caption(node)
        return (
            Size(max(PILL.width, round(STRONG_DETAIL.width(caption)) + 24), PILL.height) if caption else DOT
        )

    def paint(self, painter: QPainter) -> None:
        self._paint_highlights(painter)
        colours, caption = theme.colours, _caption(self.node)
        shade = colour("strong_border" if self.look.dimmed else "ink" if caption else "faint")
        if self.node.unknown_targets:
            fill, text = QColor(colours.warning_soft), QColor(colours.warning)
            shade = text
        elif self.look.dimmed or (self.node.kind == "end" and not caption):
            fill, text = QColor(colours.raised), colour("muted")
        else:
            fill, text = shade, QColor(colours.panel)
        painter.setPen(QPen(shade, 1.1 if caption else 1.6))
        painter.setBrush(fill)
        painter.drawRoundedRect(self.rect, self.radius, self.radius)
        STRONG_DETAIL.draw(painter, self.rect, caption, text, CENTRE)


def _caption(node: Node) -> str:
    if node.unknown_targets:
        return f"{node.kind}{SEPARATOR}{UNKNOWN_TARGETS}"
    return "" if node.parent else node.kind
