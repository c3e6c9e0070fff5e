"""An edge with its arrowhead and label."""

from functools import cached_property
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from inspector.layout.geometry import Route, Size
from inspector.probe.description import Edge, short_name
from inspector.ui.canvas.looks import EdgeLook, Tone, colour
from inspector.ui.canvas.text import CENTRE, DETAIL, STRONG_DETAIL
from inspector.ui.theme import theme

LABEL_HEIGHT, LABEL_PADDING, MAX_LABEL = 16, 5, 150
# For the count of a fan-out, which is not known when the graph is laid out.
COUNT_ROOM = 28
# For how often a list of inputs took it.
TIMES_ROOM = 38
# Half of the widest label with its note.
OVERHANG = 110
# A label on a shorter edge would hide its arrowhead.
_SHORTEST_UNDER_A_LABEL, _CLEARANCE = 3 * LABEL_HEIGHT, 8
_PALE = ("faint", "strong_border")


class EdgeItem:
    def __init__(self, edge: Edge, route: Route) -> None:
        self.edge, self._route = edge, route
        self.look = EdgeLook()
        # It leads out of the selected node.
        self.selected = False
        xs, ys = zip(*route.points, route.tip, route.label, strict=True)
        self.rect = QRectF(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
        self.bounds = self.rect.adjusted(-OVERHANG, -LABEL_HEIGHT, OVERHANG, LABEL_HEIGHT)

    @staticmethod
    def measure(edge: Edge, is_counted: bool) -> Size | None:
        """The room that its label needs."""
        if not ((caption := edge_caption(edge)) or is_counted):
            return None
        count = TIMES_ROOM if is_counted else COUNT_ROOM * (edge.kind == "send")
        width = min(DETAIL.width(caption), MAX_LABEL) + 2 * LABEL_PADDING
        return Size(round(width) + count, LABEL_HEIGHT)

    @property
    def is_faint(self) -> bool:
        """In a web, only the edges that were taken and those of the selected node can be told apart."""
        return self._route.in_web and not self.selected and self.look.width <= EdgeLook.width

    @cached_property
    def sketch(self) -> list[QLineF]:
        """Straight lines that stand in for the curves when very many edges are in view."""
        corners = (*self._route.points[:-1:3], self._route.tip)
        return [QLineF(*one, *other) for one, other in pairwise(corners)]

    @cached_property
    def hairline(self) -> QPainterPath:
        """All the way to the target, since it has no arrowhead."""
        path = QPainterPath(QPointF(*self._route.tip))
        path.connectPath(self._path)
        return path

    def label_rect(self) -> QRectF:
        caption, note = edge_caption(self.edge), self.look.note
        # In a web, thirty labels that only name their targets would hide the edges.
        is_obvious = self._route.in_web and caption == short_name(self.edge.target).strip("_")
        if self.is_faint or not (note or (caption and not is_obvious)):
            return QRectF()
        width = min(DETAIL.width(caption), MAX_LABEL) + self._note_width() + 2 * LABEL_PADDING
        x, y = self._route.label
        span = QLineF(*self._route.points[0], *self._route.tip)
        if not caption and self._path.length() < _SHORTEST_UNDER_A_LABEL:
            x, y = span.center().x(), span.center().y()
            if abs(span.dy()) > abs(span.dx()):
                x += width / 2 + _CLEARANCE
            else:
                y -= LABEL_HEIGHT / 2 + _CLEARANCE
        return QRectF(x - width / 2, y - LABEL_HEIGHT / 2, width, LABEL_HEIGHT)

    def tooltip(self) -> str:
        edge = self.edge
        if edge.kind == "join":
            return f"{edge.target} waits for all of these nodes"
        lines = [f"{edge.source} → {edge.target}", edge.label, "seen at run time" if edge.observed else ""]
        return "\n".join(filter(None, lines))

    def paint(self, painter: QPainter) -> None:
        shade, width = colour(self._tone()), self.look.width
        pen = QPen(shade, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
        if self.edge.observed:
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setDashPattern([0.5 / width, 4 / width])
        elif self.edge.conditional:
            pen.setDashPattern([4.5 / width, 3.5 / width])
        if self.edge.kind == "join":
            # A double line: the canvas shows through the middle of a wide one.
            painter.strokePath(self._path, QPen(shade, width + 2.4, c=Qt.PenCapStyle.FlatCap))
            pen = QPen(QColor(theme.colours.canvas), 1.4)
        painter.strokePath(self._path, pen)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shade)
        painter.drawPolygon(self._arrowhead)

    def paint_label(self, painter: QPainter) -> None:
        rect = self.label_rect()
        if rect.isEmpty():
            return
        tone = self._tone()
        text = colour("muted" if tone in _PALE else tone)
        outlined = self.look.note or self.edge.kind in ("join", "send")
        painter.setPen(QPen(colour(tone), 1) if outlined else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.colours.raised if outlined else theme.colours.canvas))
        painter.drawRoundedRect(rect, LABEL_HEIGHT / 2, LABEL_HEIGHT / 2)
        inside = rect.adjusted(LABEL_PADDING, 0, -LABEL_PADDING, 0)
        DETAIL.draw(
            painter, inside.adjusted(0, 0, -self._note_width(), 0), edge_caption(self.edge), text, CENTRE
        )
        inside.setLeft(inside.right() - STRONG_DETAIL.width(self.look.note))
        STRONG_DETAIL.draw(painter, inside, self.look.note, text, CENTRE)

    def _tone(self) -> Tone:
        is_singled_out = self._route.in_web and self.selected and self.look.tone in _PALE
        return "muted" if is_singled_out else self.look.tone

    def _note_width(self) -> float:
        note = self.look.note
        return STRONG_DETAIL.width(note) + 4 * bool(edge_caption(self.edge)) if note else 0

    @cached_property
    def _path(self) -> QPainterPath:
        # From the arrowhead backwards, so that the dashes of merged edges fall in step.
        points = [QPointF(*point) for point in reversed(self._route.points)]
        path = QPainterPath(points[0])
        for index in range(1, len(points), 3):
            path.cubicTo(*points[index : index + 3])
        return path

    @cached_property
    def _arrowhead(self) -> QPolygonF:
        base, tip = QPointF(*self._route.points[-1]), QPointF(*self._route.tip)
        wing = QPointF(base.y() - tip.y(), tip.x() - base.x()) * 0.62
        return QPolygonF([tip, base + wing, base - wing])


def edge_caption(edge: Edge) -> str:
    if edge.kind == "join":
        return "wait for all"
    return edge.label or ("Send" if edge.kind == "send" else "")
