"""What a layout is asked for, and what it gives. Lengths are pixels at 100% zoom."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from inspector.probe.description import END, Edge, Node, Topology

Direction = Literal["down", "right"]
EdgeKey = tuple[str, str]
Point = tuple[float, float]

ARROW_LENGTH = 7.0


class Size(NamedTuple):
    width: float
    height: float


@dataclass(frozen=True)
class Request:
    topology: Topology
    # Of every shown node. An expanded subgraph gives the size of its header.
    node_sizes: tuple[tuple[str, Size], ...]
    label_sizes: tuple[tuple[EdgeKey, Size], ...] = ()
    collapsed: frozenset[str] = frozenset()
    direction: Direction = "down"


@dataclass(frozen=True)
class Box:
    node: str
    left: float
    top: float
    width: float
    height: float
    # The way in which edges pass it, which inside a subgraph may differ from the graph's.
    flow: Direction


@dataclass(frozen=True)
class Route:
    edge: EdgeKey
    # A point on the source's border, then three for each cubic Bézier curve, up to the arrowhead.
    points: tuple[Point, ...]
    # The arrowhead's tip, on the target's border.
    tip: Point
    # The centre of its label or, if it has none, of the edge.
    label: Point
    # It is one of so many that it should be drawn in full only when it matters.
    in_web: bool = False


@dataclass(frozen=True)
class Geometry:
    """Everything lies between the origin and `size`. A subgraph's box precedes its children's."""

    size: Size
    boxes: tuple[Box, ...] = ()
    routes: tuple[Route, ...] = ()


def enclosing(node_id: str) -> list[str]:
    """The ids of the subgraphs around a node, outermost first."""
    names = node_id.split(":")
    return [":".join(names[:depth]) for depth in range(1, len(names))]


def shown_part(topology: Topology, collapsed: frozenset[str]) -> Topology:
    """Without what is inside collapsed subgraphs, and without ends that nothing leads to."""
    targets = {edge.target for edge in topology.edges}
    shown: dict[str, Node] = {}
    for node in topology.nodes:
        parent = node.parent
        in_sight = not parent or (parent in shown and parent not in collapsed)
        if in_sight and (node.id in targets or node.name != END):
            shown[node.id] = node
    edges = (edge for edge in topology.edges if edge.source in shown and edge.target in shown)
    return Topology(tuple(shown.values()), tuple(edges))


def key_of(edge: Edge) -> EdgeKey:
    return edge.source, edge.target
