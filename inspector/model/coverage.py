"""Which nodes and edges a set of runs used, and how often."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from inspector.model.activity import Activity
from inspector.probe.description import Edge, Topology


@dataclass(frozen=True)
class Coverage:
    runs: int = 0
    # The runs that reached each node.
    nodes: Mapping[str, int] = field(default_factory=dict)
    # The times that each edge was taken, in all of them.
    edges: Mapping[tuple[str, str], int] = field(default_factory=dict)
    # No more runs are to come, so what is absent was never used.
    is_complete: bool = False

    def adding(self, run: Activity) -> "Coverage":
        reached = Counter(node for node, each in run.nodes.items() if each.visits or each.status != "next")
        taken = Counter({edge: each.times for edge, each in run.edges.items()})
        return Coverage(self.runs + 1, Counter(self.nodes) + reached, Counter(self.edges) + taken)

    def never_taken(self, topology: Topology) -> list[Edge]:
        return [edge for edge in topology.edges if (edge.source, edge.target) not in self.edges]
