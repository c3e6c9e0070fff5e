"""The geometry of one graph or subgraph, whose own subgraphs are only boxes.

Edges curve in the gaps between rows, and through a row only where it has room, so none can cross a node.
"""

from collections.abc import Mapping
from itertools import pairwise
from math import sqrt

from inspector.layout.balance import balance
from inspector.layout.geometry import ARROW_LENGTH, Box, Direction, EdgeKey, Geometry, Point, Route, Size
from inspector.layout.graphviz import spread
from inspector.layout.layers import LOOP_REACH, Chain, Layers, Slot
from inspector.layout.packing import pack
from inspector.layout.ports import Ports
from inspector.layout.ranks import rank_nodes
from inspector.layout.ring import is_dense, lay_out_ring
from inspector.layout.sweeps import PULL, Bend, Sweeps, x_at
from inspector.probe.description import Topology

# On each side of a row of nodes, and of a row of labels.
NODE_CLEARANCE = 11
LABEL_CLEARANCE = 2
LOOP_HALF_HEIGHT = 11
# How fast a gap grows with the sideways travel in it.
BEND, TWO_WAY_BEND = 1.6, 3.0
# Graphviz takes about a second for this many.
GRAPHVIZ_SLOTS = 4000


def lay_out_level(
    level: Topology, sizes: Mapping[str, Size], labels: Mapping[EdgeKey, Size], direction: Direction
) -> Geometry:
    ranking = rank_nodes(level)
    if is_dense(level, ranking):
        return lay_out_ring(level, sizes)
    if direction == "down":
        return _Level(Layers(level, ranking, sizes, labels)).geometry()
    turned = _Level(
        Layers(
            level,
            ranking,
            {node: Size(size.height, size.width) for node, size in sizes.items()},
            {edge: Size(size.height, size.width) for edge, size in labels.items()},
        )
    ).geometry()
    return Geometry(
        Size(turned.size.height, turned.size.width),
        tuple(Box(box.node, box.top, box.left, box.height, box.width, "right") for box in turned.boxes),
        tuple(
            Route(route.edge, tuple((y, x) for x, y in route.points), route.tip[::-1], route.label[::-1])
            for route in turned.routes
        ),
    )


class _Level:
    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        (pack if len(layers.slots) > GRAPHVIZ_SLOTS else spread)(layers)
        if not layers.is_large:
            balance(layers)
        left = min(slot.x - slot.size.width / 2 for slot in layers.slots)
        for slot in layers.slots:
            slot.x -= left
        self._ports = Ports(layers.chains)
        # The rows with arrowheads below them. All curves keep clear of those, so that they run in parallel.
        self._entered_from_below = {chain.slots[0].row for chain in layers.chains if chain.upward}
        self._node_rows = {slot.row for slot in layers.nodes.values()}
        self._rows = self._stack_rows()
        self._bends = {chain.edge: self._bends_in_gaps(chain) for chain in layers.chains}
        if not layers.is_large:
            Sweeps(layers, self._rows, self._bends).smooth()

    def geometry(self) -> Geometry:
        layers = self._layers
        width = max(slot.x + slot.reach for slot in layers.slots)
        boxes = (
            Box(node, slot.x - slot.size.width / 2, self._y(slot) - slot.size.height / 2, *slot.size, "down")
            for node, slot in layers.nodes.items()
        )
        routes = (*map(self._route, layers.chains), *map(self._loop, layers.loops))
        return Geometry(Size(width, self._rows[-1][1]), tuple(boxes), routes)

    def _y(self, slot: Slot) -> float:
        return sum(self._rows[slot.row]) / 2

    def _crossing(self, chain: Chain, one: Slot, other: Slot) -> tuple[float, float]:
        """The x at which an edge leaves one slot, and the x at which it reaches the next."""
        return self._ports.x(one, other, chain.upward), self._ports.x(other, one, chain.upward)

    def _stack_rows(self) -> list[tuple[float, float]]:
        """The top and bottom of each row. A gap grows with the sideways travel of the edges in it."""
        count = self._layers.row_count
        heights, travel = [0.0] * count, [0.0] * count
        for slot in self._layers.slots:
            heights[slot.row] = max(heights[slot.row], slot.size.height)
        for chain in self._layers.chains:
            for upper, lower in pairwise(chain.slots):
                start, end = self._crossing(chain, upper, lower)
                travel[lower.row] = max(travel[lower.row], abs(end - start))

        clearance = [NODE_CLEARANCE if row in self._node_rows else LABEL_CLEARANCE for row in range(count)]
        rows = [(0.0, heights[0])]
        for row in range(1, count):
            bend = TWO_WAY_BEND if row - 1 in self._entered_from_below else BEND
            top = rows[-1][1] + clearance[row - 1] + clearance[row] + bend * sqrt(travel[row])
            rows.append((top, top + heights[row]))
        return rows

    def _bends_in_gaps(self, chain: Chain) -> list[Bend]:
        bends = []
        for upper, lower in pairwise(chain.slots):
            from_x, to_x = self._crossing(chain, upper, lower)
            top = self._rows[upper.row][1] + ARROW_LENGTH * (upper.row in self._entered_from_below)
            bottom = self._rows[lower.row][0] - ARROW_LENGTH * (lower.row in self._node_rows)
            bends.append(Bend(upper.row, lower.row, (from_x, top), (to_x, bottom)))
        return bends

    def _route(self, chain: Chain) -> Route:
        slots = chain.slots[::-1] if chain.upward else chain.slots
        sign = -1 if chain.upward else 1
        source, target = slots[0], slots[-1]
        start = self._crossing(chain, source, slots[1])[0], self._y(source) + sign * source.size.height / 2
        tip = self._crossing(chain, slots[-2], target)[1], self._y(target) - sign * target.size.height / 2
        base = tip[0], tip[1] - sign * ARROW_LENGTH

        bends = self._bends[chain.edge]
        corners = [point for bend in bends if bend.travel for point in (bend.top, bend.bottom)]
        points = [start]
        for corner in (*corners[::sign], base):
            _extend(points, corner)

        y = (start[1] + base[1]) / 2
        label = (chain.label.x, self._y(chain.label)) if chain.label else (x_at(bends, y), y)
        return Route(chain.edge, tuple(points), tip, label)

    def _loop(self, node: str) -> Route:
        slot = self._layers.nodes[node]
        side, y = slot.x + slot.size.width / 2, self._y(slot)
        outer, high, low = side + LOOP_REACH - 2, y - LOOP_HALF_HEIGHT, y + LOOP_HALF_HEIGHT
        points = (
            *((side, low), (outer - 8, low), (outer, low), (outer, y)),
            *((outer, high), (outer - 8, high), (side + ARROW_LENGTH, high)),
        )
        return Route((node, node), points, (side, high), (side + (LOOP_REACH + slot.margin) / 2, y))


def _extend(points: list[Point], to: Point) -> None:
    """Add a curve that is vertical at both ends."""
    x, y = points[-1]
    if abs(to[0] - x) + abs(to[1] - y) > 1e-6:
        pull = (to[1] - y) * (PULL if to[0] != x else 1 / 3)
        points += [(x, y + pull), (to[0], to[1] - pull), to]
