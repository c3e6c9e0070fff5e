"""The items of one laid-out graph.

They are plain objects, not QGraphicsItems: thousands can be made without stalling the window, and
drawn in a few batches when they are too small to read.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, islice

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from inspector.layout.geometry import Direction, Geometry, Request, enclosing, key_of, shown_part
from inspector.probe.description import Node, Topology
from inspector.ui.canvas.card_item import CardItem, CollapsedItem
from inspector.ui.canvas.edge_item import EdgeItem
from inspector.ui.canvas.frame_item import FrameItem
from inspector.ui.canvas.looks import Tone, colour
from inspector.ui.canvas.node_item import NodeItem
from inspector.ui.canvas.terminal_item import TerminalItem
from inspector.ui.theme import theme, tint

# With more than this in view, and a zoom at which text is hard to read, items are only sketched.
DETAILED_ITEMS = 150
READABLE_ZOOM = 0.5
WEB_OPACITY = 0.15


def subgraphs(topology: Topology) -> set[str]:
    return {node.parent for node in topology.nodes} - {""}


def layout_request(
    topology: Topology, collapsed: frozenset[str], direction: Direction, *, counted: bool = False
) -> Request:
    shown, parents = shown_part(topology, collapsed), subgraphs(topology)
    return Request(
        topology,
        tuple((node.id, _item_type(node, parents, collapsed).measure(node)) for node in shown.nodes),
        tuple((key_of(edge), size) for edge in shown.edges if (size := EdgeItem.measure(edge, counted))),
        collapsed,
        direction,
    )


class Scene:
    def __init__(self, request: Request, geometry: Geometry) -> None:
        nodes = {node.id: node for node in request.topology.nodes}
        edges = {key_of(edge): edge for edge in request.topology.edges}
        parents = subgraphs(request.topology)
        self.rect = QRectF(0, 0, *geometry.size)
        self.nodes = {
            box.node: _item_type(nodes[box.node], parents, request.collapsed)(nodes[box.node], box)
            for box in geometry.boxes
        }
        self.edges = {route.edge: EdgeItem(edges[route.edge], route) for route in geometry.routes}

    def item_for(self, node_id: str) -> NodeItem | None:
        """The node's item or, if it is hidden, that of the collapsed subgraph that holds it."""
        if node_id in self.nodes:
            return self.nodes[node_id]
        around = (self.nodes.get(each) for each in enclosing(node_id))
        return next((item for item in around if isinstance(item, CollapsedItem)), None)

    def reading_order(self) -> list[NodeItem]:
        """Along the flow, each subgraph before its nodes."""
        return sorted(
            self.nodes.values(),
            key=lambda item: [self.nodes[each].place for each in (*enclosing(item.node.id), item.node.id)],
        )

    def item_at(self, point: QPointF) -> NodeItem | None:
        """The innermost node whose box or breakpoint marker is there."""
        for item in reversed(self.nodes.values()):
            if item.bounds.contains(point) and (item.rect.contains(point) or item.marker_at(point)):
                return item
        return None

    def touches(self, area: QRectF) -> bool:
        return any(item.rect.intersects(area) for item in self.nodes.values()) or any(
            item.label_rect().intersects(area) for item in self.edges.values() if item.bounds.intersects(area)
        )

    def is_crowded(self, area: QRectF, zoom: float) -> bool:
        if zoom >= READABLE_ZOOM:
            return False
        items: Iterable[NodeItem | EdgeItem] = chain(
            self.nodes.values(), (item for item in self.edges.values() if not item.is_faint)
        )
        in_view = (item for item in items if area.intersects(item.bounds))
        return any(islice(in_view, DETAILED_ITEMS, None))

    def paint(self, painter: QPainter, area: QRectF, *, sketch: bool = False, toggles: bool = True) -> None:
        nodes = [item for item in self.nodes.values() if area.intersects(item.bounds)]
        edges = [item for item in self.edges.values() if area.intersects(item.bounds)]
        frames = [item for item in nodes if item.expanded]
        cards = [item for item in nodes if not item.expanded]
        if sketch:
            _sketch(painter, frames, edges, cards)
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        web = [item for item in edges if item.is_faint]
        edges = sorted((item for item in edges if not item.is_faint), key=lambda item: item.look.width)
        for frame in frames:
            frame.paint(painter)
        _paint_web(painter, web)
        for edge in edges:
            edge.paint(painter)
        for card in cards:
            card.paint(painter)
        for edge in edges:
            edge.paint_label(painter)
        for item in nodes:
            item.paint_markers(painter)
            item.paint_badge(painter)
            item.paint_change(painter)
            if toggles:
                item.paint_toggle(painter)


def _item_type(node: Node, parents: set[str], collapsed: frozenset[str]) -> type[NodeItem]:
    if node.id in parents:
        return CollapsedItem if node.id in collapsed else FrameItem
    return TerminalItem if node.is_terminal else CardItem


def _paint_web(painter: QPainter, edges: Iterable[EdgeItem]) -> None:
    """With hairlines, which Qt draws many times faster, and one for both ways between two nodes."""
    links = {frozenset(key_of(item.edge)): item for item in edges}
    painter.setPen(QPen(tint(theme.colours.faint, WEB_OPACITY), 0))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for item in links.values():
        painter.drawPath(item.hairline)


def _sketch(
    painter: QPainter, frames: Iterable[NodeItem], edges: Iterable[EdgeItem], cards: Iterable[NodeItem]
) -> None:
    painter.setPen(QPen(colour("strong_border"), 0))
    painter.setBrush(QColor(theme.colours.panel))
    painter.drawRects([item.rect for item in frames])

    lines: dict[tuple[float, Tone], list[QLineF]] = defaultdict(list)
    for edge in edges:
        lines[edge.look.width, edge.look.tone] += edge.sketch
    for (_, tone), batch in sorted(lines.items()):
        painter.setPen(QPen(colour(tone), 0))
        painter.drawLines(batch)

    boxes: dict[int, list[QRectF]] = defaultdict(list)
    for card in cards:
        boxes[card.sketch_colour().rgba()].append(card.rect)
    for rgba, rects in boxes.items():
        painter.setPen(QPen(QColor.fromRgba(rgba), 0))
        painter.setBrush(QColor.fromRgba(rgba))
        painter.drawRects(rects)
