"""What the recorder has seen of a run's tasks, until the saver writes it down."""

import threading
from collections import defaultdict
from dataclasses import dataclass

_LONGEST_WAIT = 5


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


class Notebook:
    def __init__(self, graph_nodes: frozenset[str]) -> None:
        # The nodes that are compiled graphs, rather than functions.
        self.graph_nodes = graph_nodes
        self.tasks: dict[str, TaskNotes] = {}
        self._unsaved: defaultdict[str, set[str]] = defaultdict(set)
        self._saved = threading.Condition()

    def expect_writes(self, namespace: str, task: str) -> None:
        with self._saved:
            self._unsaved[namespace].add(task)

    def writes_saved(self, namespace: str, task: str) -> None:
        with self._saved:
            self._unsaved[namespace].discard(task)
            self._saved.notify_all()

    def wait_for_writes(self, namespace: str) -> None:
        """LangGraph saves on several threads, but no step may be seen without its writers."""
        with self._saved:
            self._saved.wait_for(lambda: not self._unsaved[namespace], _LONGEST_WAIT)
            del self._unsaved[namespace]
