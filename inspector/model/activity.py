"""What a branch had done by one moment, as the canvas shows it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

# "current" produced the selected step; "next" is scheduled after it; "waiting" has an open interrupt.
NodeStatus = Literal["done", "current", "running", "next", "waiting", "failed"]


@dataclass(frozen=True)
class NodeActivity:
    status: NodeStatus
    visits: int = 0
    # Of its latest visit.
    seconds: float | None = None
    tokens: int | None = None
    # The parallel tasks of its latest visit; more than one after a `Send` fan-out.
    tasks: int = 1


@dataclass(frozen=True)
class EdgeActivity:
    times: int = 1
    # The `Send` tasks that its latest use started.
    sends: int = 0
    # It leads out of the selected step.
    current: bool = False


@dataclass(frozen=True)
class Activity:
    """Nodes and edges that are absent have not run. Without any, no thread is shown."""

    nodes: Mapping[str, NodeActivity] = field(default_factory=dict)
    edges: Mapping[tuple[str, str], EdgeActivity] = field(default_factory=dict)
