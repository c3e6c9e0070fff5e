"""How activity is shown. Items paint a look and know nothing of where it came from."""

from dataclasses import dataclass, replace
from typing import Literal

from PySide6.QtGui import QColor

from inspector.model.activity import EdgeActivity, NodeActivity, NodeStatus
from inspector.model.coverage import Coverage
from inspector.model.heat import Heat
from inspector.model.rendering import count, duration
from inspector.probe.description import Node
from inspector.ui.theme import theme

# Fields of the theme's colours. Looks name them, so that they outlast a change of theme.
Tone = Literal["strong_border", "faint", "muted", "ink", "accent", "warning", "danger"]
Side = Literal["both", "A", "B"]

SEPARATOR = " · "
SIDE_TONES: dict[Side, Tone] = {"both": "ink", "A": "accent", "B": "warning"}
SIDE_CAPTIONS: dict[Side, str] = {"both": "both", "A": "only A", "B": "only B"}


def colour(tone: Tone) -> QColor:
    return QColor(getattr(theme.colours, tone))


@dataclass(frozen=True)
class NodeLook:
    line: str = ""
    # Of a heavier border and of the line.
    tone: Tone | None = None
    dimmed: bool = False
    lit: bool = False
    dashed: bool = False
    visits: int = 0
    stacked: bool = False
    # From 0 to 1, while the canvas is coloured by a measure.
    heat: float | None = None


@dataclass(frozen=True)
class EdgeLook:
    tone: Tone = "faint"
    # Heavier edges are also drawn over lighter ones.
    width: float = 1.3
    note: str = ""


NOT_RUN = NodeLook("not run", dimmed=True)
NOT_TAKEN = EdgeLook("strong_border", 1.1)

_STATUS_LOOKS: dict[NodeStatus, NodeLook] = {
    "done": NodeLook(),
    "current": NodeLook(tone="accent"),
    "running": NodeLook("running…", "accent", lit=True),
    "next": NodeLook("next", "accent", dashed=True),
    "waiting": NodeLook("waiting for you", "warning", lit=True),
    "failed": NodeLook("failed", "danger", lit=True),
}


def traits(node: Node) -> list[str]:
    named = {
        node.kind: node.kind in ("subgraph", "task"),
        "deferred": node.deferred,
        "seen at run time": node.observed,
    }
    return [trait for trait, holds in named.items() if holds]


def resting_look(node: Node) -> NodeLook:
    """With no thread to show."""
    return NodeLook(SEPARATOR.join(traits(node)))


def node_look(activity: NodeActivity | None) -> NodeLook:
    if activity is None:
        return NOT_RUN
    look = _STATUS_LOOKS[activity.status]
    tasks = f"{activity.tasks:,} tasks" if activity.tasks > 1 else ""
    if look.line:
        parts = [look.line, tasks]
    else:
        seconds = "" if activity.seconds is None else duration(activity.seconds)
        tokens = f"{_count(activity.tokens)} tokens" if activity.tokens else ""
        parts = [tasks, seconds, tokens]
    line = SEPARATOR.join(filter(None, parts)) or "done"
    return replace(look, line=line, visits=activity.visits, stacked=activity.tasks > 1)


def heated_look(activity: NodeActivity, heat: Heat | None) -> NodeLook:
    """The measure's figure takes the place of the usual ones."""
    status = _STATUS_LOOKS[activity.status]
    line = SEPARATOR.join(filter(None, (status.line, heat.label if heat else ""))) or "done"
    return replace(status, line=line, stacked=activity.tasks > 1, heat=heat.share if heat else None)


def covered_node_look(coverage: Coverage, node: Node) -> NodeLook:
    if runs := coverage.nodes.get(node.id):
        return NodeLook(f"{runs:,} of {count(coverage.runs, 'input')}")
    return NodeLook("never ran", "danger", dimmed=True, dashed=True) if coverage.is_complete else NOT_RUN


def covered_edge_look(coverage: Coverage, edge: tuple[str, str]) -> EdgeLook:
    if times := coverage.edges.get(edge):
        return EdgeLook("ink", 1.3 + 1.5 * min(times / coverage.runs, 1), f"×{_count(times)}")
    return EdgeLook("danger", 1.3, "never") if coverage.is_complete else NOT_TAKEN


def edge_look(activity: EdgeActivity | None) -> EdgeLook:
    if activity is None:
        return NOT_TAKEN
    note = f"×{activity.sends}" if activity.sends else ""
    return EdgeLook("accent", 2.4, note) if activity.current else EdgeLook("ink", 1.8, note)


def side_of(in_left: bool, in_right: bool) -> Side | None:
    if in_left:
        return "both" if in_right else "A"
    return "B" if in_right else None


def compared_node_look(side: Side | None) -> NodeLook:
    return NodeLook(SIDE_CAPTIONS[side], SIDE_TONES[side]) if side else NOT_RUN


def compared_edge_look(side: Side | None) -> EdgeLook:
    if side is None:
        return NOT_TAKEN
    return EdgeLook(SIDE_TONES[side], 1.8) if side == "both" else EdgeLook(SIDE_TONES[side], 2.2, side)


def _count(number: int) -> str:
    return str(number) if number < 1000 else f"{number / 1000:.1f}k"
