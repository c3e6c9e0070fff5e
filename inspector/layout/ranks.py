"""How far from the start each node of one graph or subgraph sits."""

from collections.abc import Iterator
from dataclasses import dataclass

from inspector.layout.geometry import EdgeKey
from inspector.probe.description import Topology

Successors = dict[str, list[str]]


@dataclass(frozen=True)
class Ranking:
    ranks: dict[str, int]
    # Links that are not drawn. They hold unreached nodes below the node that may lead to them.
    tethers: tuple[EdgeKey, ...]


def rank_nodes(level: Topology) -> Ranking:
    """Every edge leads to a higher rank, except those that close a loop."""
    successors: Successors = {node.id: [] for node in level.nodes}
    for edge in level.edges:
        successors[edge.source].append(edge.target)
    first = next((node.id for node in level.nodes if node.kind == "start"), level.nodes[0].id)
    tethers = tuple(_tethers(level, successors, first))
    for source, target in tethers:
        successors[source].append(target)

    # In this order only back edges point to an earlier node. Taking them as reversed keeps the start
    # on top, and a supervisor above its workers.
    order = _depth_first(first, successors, set())[::-1]
    place = {node: index for index, node in enumerate(order)}
    ranks = dict.fromkeys(order, 0)
    for node in order:
        for target in successors[node]:
            if place[target] > place[node]:
                ranks[target] = max(ranks[target], ranks[node] + 1)
    return Ranking(ranks, tethers)


def _tethers(level: Topology, successors: Successors, first: str) -> Iterator[EdgeKey]:
    reached: set[str] = set()
    _depth_first(first, successors, reached)
    targets = {edge.target for edge in level.edges if edge.source != edge.target}
    declared = {node.id: index for index, node in enumerate(level.nodes)}
    routers = [node.id for node in level.nodes if node.unknown_targets]
    for node in sorted(declared, key=lambda each: each in targets):
        if node not in reached:
            candidates = [router for router in routers if router in reached] or [first]
            # People tend to add a router's targets soon after its node.
            earlier = [router for router in candidates if declared[router] < declared[node]]
            yield (earlier[-1] if earlier else candidates[0]), node
            _depth_first(node, successors, reached)


def _depth_first(root: str, successors: Successors, seen: set[str]) -> list[str]:
    """The newly seen nodes, each after its descendants. Long chains would overflow a recursion."""
    finished = []
    seen.add(root)
    stack = [(root, iter(successors[root]))]
    while stack:
        node, remaining = stack[-1]
        following = next((each for each in remaining if each not in seen), None)
        if following is None:
            finished.append(node)
            stack.pop()
        else:
            seen.add(following)
            stack.append((following, iter(successors[following])))
    return finished
