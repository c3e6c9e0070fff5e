"""From the server's flat drawings to a topology in which each subgraph has its own start and end."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from inspector.probe.description import END, START, Edge, Node, NodeKind, Topology
from inspector.probe.names import node_id
from inspector.stores.server.connection import Json

_KINDS: dict[str, NodeKind] = {START: "start", END: "end"}


def topology_of(drawings: Iterable[Json]) -> Topology:
    nodes: dict[str, Node] = {}
    edges: dict[tuple[str, str], Edge] = {}

    def add(node: Node) -> None:
        if node.parent:
            add(Node(node.parent))
            nodes[node.parent] = replace(nodes[node.parent], kind="subgraph")
        nodes.setdefault(node.id, replace(node, kind=_KINDS.get(node.name, "node")))

    for drawing in drawings:
        for node in drawing["nodes"]:
            add(_node(node))
        for flat in drawing["edges"]:
            for edge in _levels(flat):
                add(Node(edge.source))
                add(Node(edge.target))
                edges.setdefault((edge.source, edge.target), edge)
    return Topology(tuple(nodes.values()), tuple(edges.values()))


def _node(drawn: Json) -> Node:
    marks = drawn.get("metadata") or {}
    pauses = marks.get("__interrupt", "")
    return Node(
        str(drawn["id"]),
        deferred=bool(marks.get("defer")),
        pause_before="before" in pauses,
        pause_after="after" in pauses,
    )


def _levels(flat: Json) -> Iterator[Edge]:
    """An edge that crosses the borders of subgraphs is one edge at each level."""
    source, target = str(flat["source"]).split(":"), str(flat["target"]).split(":")
    shared = 0
    while shared < min(len(source), len(target)) - 1 and source[shared] == target[shared]:
        shared += 1
    label = str(flat.get("data") or "")
    yield Edge(
        ":".join(source[: shared + 1]),
        ":".join(target[: shared + 1]),
        "router" if flat.get("conditional") else "edge",
        "end" if label == END else label,
    )
    for depth in range(shared + 1, len(source)):
        if source[depth] != END:
            yield Edge(":".join(source[: depth + 1]), node_id(":".join(source[:depth]), END))
    for depth in range(shared + 1, len(target)):
        if target[depth] != START:
            yield Edge(node_id(":".join(target[:depth]), START), ":".join(target[: depth + 1]))
