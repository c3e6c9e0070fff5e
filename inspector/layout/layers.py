"""One graph or subgraph as rows of slots, running top-down, with each edge a chain through them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise

from inspector.layout.geometry import EdgeKey, Size, key_of
from inspector.layout.ranks import Ranking
from inspector.probe.description import Edge, Topology

LOOP_REACH = 26.0
NO_SIZE = Size(0, 0)
# So many long, like edges to one target merge, or a graph with many exits would be all lines.
TRUNK_EDGES = 5
# Beyond this many slots, the last few crossings and bends are not worth the wait.
THOROUGH_SLOTS = 300

# A target, whether the edges to it are a join, and whether they are conditional.
Trunk = tuple[str, bool, bool]


@dataclass(eq=False)
class Slot:
    """The place of a node, of a label, or of an edge that passes a row."""

    row: int
    size: Size = NO_SIZE
    is_node: bool = False
    # Kept free on each side, for a self-loop.
    margin: float = 0
    x: float = 0

    @property
    def reach(self) -> float:
        """The room that it takes on each side of `x`."""
        return self.size.width / 2 + self.margin


@dataclass(frozen=True)
class Chain:
    edge: EdgeKey
    # One in each row, from the top.
    slots: list[Slot]
    upward: bool
    label: Slot | None
    # It joins nodes of neighbouring ranks.
    short: bool


class Layers:
    def __init__(
        self, level: Topology, ranking: Ranking, sizes: Mapping[str, Size], labels: Mapping[EdgeKey, Size]
    ) -> None:
        self._ranks, self._labels = ranking.ranks, labels
        self._shared: dict[tuple[Trunk, int], Slot] = {}
        edges = [edge for edge in level.edges if edge.source != edge.target]

        self._long_edges = Counter(self._trunk(edge) for edge in edges if abs(self._span(edge)) > 1)

        rows = self._row_of_each_rank(edges)
        self.row_count = rows[-1] + 1
        self.nodes = {
            node.id: Slot(rows[self._ranks[node.id]], sizes[node.id], is_node=True) for node in level.nodes
        }
        self.chains = [self._chain(edge) for edge in edges]
        self.tethers = [(self.nodes[source], self.nodes[target]) for source, target in ranking.tethers]
        self.loops = [edge.source for edge in level.edges if edge.source == edge.target]
        for node in self.loops:
            self.nodes[node].margin = LOOP_REACH + labels.get((node, node), NO_SIZE).width
        passed = (slot for chain in self.chains for slot in chain.slots)
        self.slots = list(dict.fromkeys([*self.nodes.values(), *passed]))
        self.is_large = len(self.slots) > THOROUGH_SLOTS

    def beside(self) -> dict[Slot, list[tuple[int, Slot]]]:
        """The neighbours of each slot in its row: -1 with that on the left, and 1 with that on the right."""
        found: dict[Slot, list[tuple[int, Slot]]] = {slot: [] for slot in self.slots}
        for left, right in pairwise(sorted(self.slots, key=lambda slot: (slot.row, slot.x))):
            if left.row == right.row:
                found[left].append((1, right))
                found[right].append((-1, left))
        return found

    def _span(self, edge: Edge) -> int:
        return self._ranks[edge.target] - self._ranks[edge.source]

    def _is_join(self, edge: Edge) -> bool:
        return edge.kind == "join" and self._span(edge) > 0

    def _trunk(self, edge: Edge) -> Trunk:
        return edge.target, self._is_join(edge), edge.conditional

    def _row_of_each_rank(self, edges: list[Edge]) -> list[int]:
        """A row of labels goes only where one cannot sit beside a node, which keeps graphs short."""
        below_labels = {
            max(self._ranks[edge.source], self._ranks[edge.target])
            for edge in edges
            if self._is_join(edge) or (key_of(edge) in self._labels and abs(self._span(edge)) == 1)
        }
        steps = (2 if rank in below_labels else 1 for rank in range(1, max(self._ranks.values()) + 1))
        return list(accumulate(steps, initial=0))

    def _chain(self, edge: Edge) -> Chain:
        source, target = self.nodes[edge.source], self.nodes[edge.target]
        upward, short, join = self._span(edge) < 0, abs(self._span(edge)) == 1, self._is_join(edge)
        rows = range(source.row, target.row, -1 if upward else 1)[1:]
        trunk = self._trunk(edge)
        merges = join or (not short and self._long_edges[trunk] >= TRUNK_EDGES)
        between = [self._trunk_slot(trunk, row) if merges else Slot(row) for row in rows]

        label = None
        if size := self._labels.get(key_of(edge)):
            if join:
                label = between[-1]
                label.size = size
            else:
                label = between[0] = Slot(rows[0], size)
        slots = [source, *between, target]
        return Chain(key_of(edge), slots[::-1] if upward else slots, upward, label, short)

    def _trunk_slot(self, trunk: Trunk, row: int) -> Slot:
        if (trunk, row) not in self._shared:
            self._shared[trunk, row] = Slot(row)
        return self._shared[trunk, row]
