"""Lays out each subgraph alone, then as a sized box in its parent."""

from collections import defaultdict
from dataclasses import replace

from inspector.layout.geometry import Box, Direction, Geometry, Request, Route, Size, key_of, shown_part
from inspector.layout.level import lay_out_level
from inspector.probe.description import Edge, Node, Topology

SUBGRAPH_PADDING = 12
# Windows and slides are about this much wider than tall.
ASPECT = 1.8
# The most nodes, besides its start and end, that a subgraph may have to be turned sideways.
SIDEWAYS_NODES = 4
# Larger graphs are read by zooming, so their shape is not worth a second layout.
FITTED_NODES = 60
ACROSS: dict[Direction, Direction] = {"down": "right", "right": "down"}


def lay_out(request: Request) -> Geometry:
    """Blocks, and holds the GIL, for as long as it takes."""
    shown = shown_part(request.topology, request.collapsed)
    if not shown.nodes:
        return Geometry(Size(0, 0))
    nesting = _Nesting(request, shown)
    choices = [nesting.geometry(sideways=set())]
    if len(shown.nodes) <= FITTED_NODES and (small := nesting.small()):
        choices.append(nesting.geometry(sideways=small))
    return min(choices, key=lambda each: max(each.size.width / ASPECT, each.size.height))


class _Nesting:
    def __init__(self, request: Request, shown: Topology) -> None:
        self._direction = request.direction
        self._sizes, self._labels = dict(request.node_sizes), dict(request.label_sizes)
        self._nodes: dict[str, list[Node]] = defaultdict(list)
        self._edges: dict[str, list[Edge]] = defaultdict(list)
        for node in shown.nodes:
            self._nodes[node.parent].append(node)
        for edge in shown.edges:
            self._edges[edge.source.rpartition(":")[0]].append(edge)

    def small(self) -> set[str]:
        """The innermost subgraphs that may run across the graph's direction, to keep it short."""
        return {
            parent
            for parent, nodes in self._nodes.items()
            if parent
            and sum(not node.is_terminal for node in nodes) <= SIDEWAYS_NODES
            and not any(node.id in self._nodes for node in nodes)
        }

    def geometry(self, sideways: set[str], parent: str = "") -> Geometry:
        nodes, edges = self._nodes[parent], self._edges[parent]
        inner = {node.id: self.geometry(sideways, node.id) for node in nodes if node.id in self._nodes}
        sizes = {node.id: self._sizes[node.id] for node in nodes}
        for node, content in inner.items():
            header = sizes[node]
            sizes[node] = Size(
                max(header.width, content.size.width + 2 * SUBGRAPH_PADDING),
                header.height + content.size.height + SUBGRAPH_PADDING,
            )
        labels = {key: self._labels[key] for key in map(key_of, edges) if key in self._labels}
        direction = ACROSS[self._direction] if parent in sideways else self._direction
        level = lay_out_level(Topology(tuple(nodes), tuple(edges)), sizes, labels, direction)

        boxes, routes = list(level.boxes), list(level.routes)
        for box in level.boxes:
            if box.node in inner:
                content = inner[box.node]
                dx = box.left + (box.width - content.size.width) / 2
                dy = box.top + self._sizes[box.node].height
                boxes += (_moved_box(each, dx, dy) for each in content.boxes)
                routes += (_moved_route(each, dx, dy) for each in content.routes)
        return Geometry(level.size, tuple(boxes), tuple(routes))


def _moved_box(box: Box, dx: float, dy: float) -> Box:
    return replace(box, left=box.left + dx, top=box.top + dy)


def _moved_route(route: Route, dx: float, dy: float) -> Route:
    tip, label, *points = ((x + dx, y + dy) for x, y in (route.tip, route.label, *route.points))
    return replace(route, points=tuple(points), tip=tip, label=label)
