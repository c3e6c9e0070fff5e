"""A graph whose nodes mostly link to each other, as a ring around its edges. In rows it would be all lines.

Each curve's control points lie in the clear middle, so none can cross a node.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import dist
from typing import NamedTuple

from inspector.layout.geometry import ARROW_LENGTH, Box, EdgeKey, Geometry, Point, Route, Size, key_of
from inspector.layout.ranks import Ranking
from inspector.probe.description import Topology

# For each node, so many edges that skip a row make a ring the clearer picture.
LONG_EDGES = 2.5
GAP = 14
# The shape that the clear middle should have, and the least that it may measure.
MIDDLE_ASPECT, LEAST_MIDDLE = 2.0, 160
# Edges leave a node on one side of its middle, and arrive on the other.
PORT_OFFSET = 8
LEAST_PULL = 26
# The edges of a node that has no more than this, such as the start, do not get lost in the web.
FEW_EDGES = 2


class _Seat(NamedTuple):
    box: Box
    # The way to the middle.
    dx: int
    dy: int

    def port(self, side: int) -> Point:
        box = self.box
        offset = side * min(PORT_OFFSET, box.width / 4, box.height / 4)
        return (
            box.left + box.width * (1 + self.dx) / 2 + offset * self.dy,
            box.top + box.height * (1 + self.dy) / 2 + offset * self.dx,
        )

    def inward(self, point: Point, distance: float) -> Point:
        return point[0] + self.dx * distance, point[1] + self.dy * distance


def is_dense(level: Topology, ranking: Ranking) -> bool:
    ranks = ranking.ranks
    long = sum(abs(ranks[edge.target] - ranks[edge.source]) > 1 for edge in level.edges)
    return long > LONG_EDGES * len(level.nodes)


def lay_out_ring(level: Topology, sizes: Mapping[str, Size]) -> Geometry:
    """Clockwise from the top left, in the order in which the nodes were declared."""
    nodes = [(node.id, sizes[node.id]) for node in level.nodes]
    splits = (_sides(nodes, across) for across in range(1, len(nodes) // 2))
    top, right, bottom, left = sides = min(splits, key=_extent)
    middle = _middle(sides)
    x, y = max(size.width for _, size in left) + GAP, max(size.height for _, size in top) + GAP
    far_x, far_y = x + middle.width + GAP, y + middle.height + GAP

    boxes = {
        (0, 1): [Box(node, at, y - GAP - s.height, *s, "down") for node, s, at in _spread(top, 0, x, middle)],
        (-1, 0): [Box(node, far_x, at, *s, "right") for node, s, at in _spread(right, 1, y, middle)],
        (0, -1): [Box(node, at, far_y, *s, "down") for node, s, at in _spread(bottom, 0, x, middle)],
        (1, 0): [
            Box(node, x - GAP - s.width, at, *s, "right") for node, s, at in _spread(left, 1, y, middle)
        ],
    }
    seats = {box.node: _Seat(box, *way) for way, side in boxes.items() for box in side}
    exits = Counter(edge.source for edge in level.edges)
    placed = tuple(seats[node].box for node, _ in nodes)
    return Geometry(
        Size(max(box.left + box.width for box in placed), max(box.top + box.height for box in placed)),
        placed,
        tuple(
            _route(key_of(edge), seats, min(middle) / 2, in_web=exits[edge.source] > FEW_EDGES)
            for edge in level.edges
        ),
    )


Side = list[tuple[str, Size]]


def _sides(nodes: Side, across: int) -> tuple[Side, Side, Side, Side]:
    """The top, right, bottom and left. Each runs rightward or downward."""
    half = (len(nodes) + 1) // 2
    return nodes[:across], nodes[across:half], nodes[half : half + across][::-1], nodes[half + across :][::-1]


def _length(side: Side, axis: int) -> float:
    return sum(size[axis] + GAP for _, size in side)


def _middle(sides: tuple[Side, ...]) -> Size:
    return Size(*(max(LEAST_MIDDLE, *(_length(side, axis) for side in sides[axis::2])) for axis in (0, 1)))


def _extent(sides: tuple[Side, ...]) -> float:
    width, height = _middle(sides)
    return max(width / MIDDLE_ASPECT, height)


def _spread(side: Side, axis: int, start: float, middle: Size) -> Iterator[tuple[str, Size, float]]:
    """Evenly along the middle's border, each with where it begins."""
    gap = GAP + (middle[axis] - _length(side, axis)) / len(side)
    for node, size in side:
        yield node, size, start + gap / 2
        start += size[axis] + gap


def _route(edge: EdgeKey, seats: Mapping[str, _Seat], most_pull: float, *, in_web: bool) -> Route:
    source, target = seats[edge[0]], seats[edge[1]]
    start, tip = source.port(-1), target.port(1)
    pull = min(LEAST_PULL + dist(start, tip) / 4, most_pull)
    points = start, source.inward(start, pull), target.inward(tip, pull), target.inward(tip, ARROW_LENGTH)
    x, y = ((a + 3 * b + 3 * c + d) / 8 for a, b, c, d in zip(*points, strict=True))
    return Route(edge, points, tip, (x, y), in_web)
