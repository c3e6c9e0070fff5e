"""Adds to a topology what only a run can show."""

from collections.abc import Iterable
from dataclasses import replace

from inspector.model.path import sibling
from inspector.probe.description import END, START, Edge, EdgeKind, Node, NodeKind, Topology, short_name

# A task's node, its caller, and its routes once it has finished.
Move = tuple[str, str | None, tuple[tuple[str, bool], ...] | None]


def with_observed(topology: Topology, moves: Iterable[Move]) -> Topology:
    nodes = {node.id: node for node in topology.nodes}
    edges = {(edge.source, edge.target): edge for edge in topology.edges}
    declared_owners = {node.parent for node in topology.nodes}

    def add_node(node_id: str, kind: NodeKind = "node") -> None:
        if node_id in nodes:
            return
        if owner := node_id.rpartition(":")[0]:
            add_node(owner)
            nodes[owner] = replace(nodes[owner], kind="subgraph")
        kinds: dict[str, NodeKind] = {START: "start", END: "end"}
        nodes[node_id] = Node(node_id, kinds.get(short_name(node_id), kind), observed=True)

    def add_edge(source: str, target: str, kind: EdgeKind) -> None:
        known = edges.setdefault((source, target), Edge(source, target, kind, observed=True))
        if kind == "send" and known.kind in ("router", "goto"):
            edges[source, target] = replace(known, kind=kind)

    moves = [move for move in moves if move[0]]
    for node, caller, _ in moves:
        add_node(node, "task" if caller else "node")
    for node, caller, routes in moves:
        is_undeclared = nodes[node].parent not in declared_owners
        if caller:
            add_node(sibling(node, START))
            add_edge(sibling(node, START), node, "call")
        elif routes == () and (is_undeclared or nodes[node].unknown_targets):
            add_node(sibling(node, END))
            add_edge(node, sibling(node, END), "router")
        for target, is_send in routes or ():
            if is_undeclared:
                add_node(target)
            # A route to a name that is no node leads nowhere.
            if target in nodes and nodes[target].parent == nodes[node].parent:
                add_edge(node, target, "send" if is_send else "router")
    return Topology(tuple(nodes.values()), tuple(edges.values()))
