"""Everything that is shown on a graph without moving it: activity, breakpoints, the selection."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from PySide6.QtCore import QRectF

from inspector.layout.geometry import EdgeKey
from inspector.model.activity import Activity
from inspector.model.coverage import Coverage
from inspector.model.heat import Heat
from inspector.probe.description import Node
from inspector.ui.canvas import looks
from inspector.ui.canvas.looks import EdgeLook, NodeLook
from inspector.ui.canvas.node_item import MOMENTS, Badge, Moment, NodeItem
from inspector.ui.canvas.scene import Scene

Key = TypeVar("Key")


@dataclass(frozen=True)
class Marks:
    activity: Activity = field(default_factory=Activity)
    # When two paths are compared, this is B and `activity` is A.
    other: Activity | None = None
    # It takes the place of any path.
    coverage: Coverage | None = None
    # While the canvas is coloured by a measure.
    heat: Mapping[str, Heat] | None = None
    # The nodes whose code the latest reload changed.
    changed: frozenset[str] = frozenset()
    breakpoints: frozenset[tuple[str, Moment]] = frozenset()
    selected: str | None = None
    matches: tuple[str, ...] = ()
    # The name of the graph that each of some nodes called.
    callees: Mapping[str, str] = field(default_factory=dict)
    # Each finding's badge, with its nodes.
    badges: tuple[tuple[Badge, tuple[str, ...]], ...] = ()

    @property
    def at_rest(self) -> bool:
        return self.other is None and not self.activity.nodes and not self.activity.edges

    @property
    def mode(self) -> object:
        """When it changes, any item may."""
        return self.at_rest, self.coverage, self.heat is None

    @property
    def choices(self) -> object:
        return self.breakpoints, self.selected, self.matches, self.changed, self.callees

    def node_look(self, node: Node) -> NodeLook:
        if self.coverage and node.kind != "start":
            return looks.covered_node_look(self.coverage, node)
        if self.at_rest or node.kind == "start":
            return looks.resting_look(node)
        if self.other is not None:
            return looks.compared_node_look(looks.side_of(_ran(node, self.activity), _ran(node, self.other)))
        if self.heat is not None and node.id in self.activity.nodes:
            return looks.heated_look(self.activity.nodes[node.id], self.heat.get(node.id))
        return looks.node_look(self.activity.nodes.get(node.id))

    def edge_look(self, edge: EdgeKey) -> EdgeLook:
        if self.coverage:
            return looks.covered_edge_look(self.coverage, edge)
        if self.at_rest:
            return EdgeLook()
        if self.other is not None:
            side = looks.side_of(edge in self.activity.edges, edge in self.other.edges)
            return looks.compared_edge_look(side)
        return looks.edge_look(self.activity.edges.get(edge))


def apply_marks(scene: Scene, marks: Marks, before: Marks | None = None) -> list[QRectF]:
    """Update items that show `before`, or that are new. Gives the areas that need repainting."""
    changed = list(_apply_looks(scene, marks, before))
    if before is None or marks.choices != before.choices:
        changed += _apply_choices(scene, marks)
    if marks.badges != (before.badges if before else ()):
        changed += _apply_badges(scene, marks)
    return changed


def _apply_looks(scene: Scene, marks: Marks, before: Marks | None) -> Iterator[QRectF]:
    if before is None or before.mode != marks.mode or before.other or marks.other:
        nodes, edges = set(scene.nodes), set(scene.edges)
    else:
        edges = _differing(before.activity.edges, marks.activity.edges) & scene.edges.keys()
        nodes = _differing(before.activity.nodes, marks.activity.nodes) & scene.nodes.keys()
        nodes |= _differing(before.heat or {}, marks.heat or {}) & scene.nodes.keys()
        nodes.update(target for _, target in edges)

    for edge in map(scene.edges.__getitem__, edges):
        edge_look = marks.edge_look((edge.edge.source, edge.edge.target))
        if edge_look != edge.look:
            edge.look = edge_look
            yield edge.bounds
    # An end is not a node that runs: it is reached when an edge to it is taken.
    shown = (marks.coverage,) if marks.coverage else (marks.activity, marks.other)
    reached = {target for each in shown if each for _, target in each.edges}
    for item in map(scene.nodes.__getitem__, nodes):
        node = item.node
        look = NodeLook() if node.kind == "end" and node.id in reached else marks.node_look(node)
        if look != item.look:
            item.look = look
            yield item.bounds


def _apply_choices(scene: Scene, marks: Marks) -> Iterator[QRectF]:
    selected = scene.item_for(marks.selected) if marks.selected else None
    matched, changed = (set(map(scene.item_for, each)) for each in (marks.matches, marks.changed))
    for node, item in scene.nodes.items():
        breakpoints = tuple(moment for moment in MOMENTS if (node, moment) in marks.breakpoints)
        wanted = (
            breakpoints,
            item is selected,
            item in matched,
            item in changed,
            marks.callees.get(node, ""),
        )
        if wanted != (item.breakpoints, item.selected, item.matched, item.changed, item.callee):
            item.breakpoints, item.selected, item.matched, item.changed, item.callee = wanted
            yield item.bounds
    for (source, _), edge in scene.edges.items():
        if edge.selected != (selected is not None and source == selected.node.id):
            edge.selected = not edge.selected
            yield edge.bounds


def _apply_badges(scene: Scene, marks: Marks) -> Iterator[QRectF]:
    wanted: dict[NodeItem | None, tuple[Badge, ...]] = {}
    for badge, nodes in marks.badges:
        for holder in set(map(scene.item_for, nodes)):
            wanted[holder] = (*wanted.get(holder, ()), badge)
    for item in scene.nodes.values():
        if item.badges != wanted.get(item, ()):
            item.badges = wanted.get(item, ())
            yield item.bounds


def _differing(old: Mapping[Key, object], new: Mapping[Key, object]) -> set[Key]:
    return {key for key, value in new.items() if old.get(key) != value} | (old.keys() - new.keys())


def _ran(node: Node, activity: Activity) -> bool:
    return node.id in activity.nodes and activity.nodes[node.id].status != "next"
