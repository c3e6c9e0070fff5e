"""What the recorder has seen of a run's tasks, until the saver writes it down."""

from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from langgraph.pregel import Pregel

from .anatomy import graph_nodes, starting_values
from .description import START
from .returns import dropped_keys


@dataclass
class TaskNotes:
    """Of a task's latest attempt."""

    node: str
    caller: str | None = None
    started: float | None = None
    ended: float | None = None
    tokens: int | None = None
    # How many of its routes, from the first, it chose with `Command(goto)`.
    gotos: int = 0
    is_graph: bool = False
    # Each of its routers, with what that answered.
    decisions: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    # `interrupt()` raised in it.
    interrupted: bool = False
    attempt: int = 0


class Notebook:
    def __init__(self, graph: Pregel[Any], given: Any) -> None:
        # No callback sees the task that applies the input, unless it has a router.
        self.dropped_input = dropped_keys(graph, START, given)
        self.graphs = {"": graph, **dict(graph_nodes(graph))}
        self.starting_values = {owner: starting_values(each) for owner, each in self.graphs.items()}
        self.tasks: dict[str, TaskNotes] = {}
        # The namespace and notes of each task under way, by the id of its run in LangChain's callbacks.
        self.task_runs: dict[UUID, tuple[str, TaskNotes]] = {}
