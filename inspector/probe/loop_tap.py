"""Listens inside LangGraph's loop to the runs of graphs that a program has marked.

A checkpointer of ours would change what the graph does: its durability, its `checkpoints` stream, and what it
demands of its config and state. Listening changes none of them, and sees each step before a node alters it.
"""

import copy
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from langgraph.pregel import Pregel
from langgraph.pregel._loop import PregelLoop

from .blobs import Write
from .failures import describe_failure

Graph = TypeVar("Graph", bound=Pregel[Any, Any, Any, Any])

_RUN_KEY = "__pregel_inspector_run"
_reported: set[tuple[type, str]] = set()


class LoopListener(Protocol):
    def on_input(self, loop: PregelLoop) -> None: ...

    def on_checkpoint(self, loop: PregelLoop) -> None: ...

    def on_tasks(self, loop: PregelLoop) -> None: ...

    def on_writes(self, loop: PregelLoop, task: str, writes: Sequence[Write]) -> None: ...


class TappedRun:
    """Nothing that goes wrong in `attempt` reaches the program. The rest of the run is then not recorded."""

    def __init__(self) -> None:
        self.error: Exception | None = None

    def enter(self, loop: PregelLoop) -> LoopListener | None:
        """Called for the top loop first, and then for each subgraph's."""
        raise NotImplementedError

    def attempt(self, work: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        try:
            return None if self.error else work(*arguments, **options)
        except Exception as error:
            self.error = error
            report(error)
            return None


class _Marked(dict[str, Any]):
    """A graph's channels, which its copies and its loops are handed as they are."""

    start: Callable[[], TappedRun]


def tapped(graph: Graph, start: Callable[[], TappedRun]) -> Graph:
    marked = copy.copy(graph)
    marked.channels = channels = _Marked(graph.channels)
    channels.start = start
    return marked


def untapped(graph: Graph) -> Graph:
    plain = copy.copy(graph)
    plain.channels = dict(graph.channels)
    return plain


def report(error: Exception) -> None:
    """Once for each kind of error and place."""
    kind = type(error), "".join(traceback.format_tb(error.__traceback__, -1))
    if kind not in _reported:
        _reported.add(kind)
        cause = describe_failure(error).summary
        print(f"Graph Inspector could not record, and your program goes on. {cause}", file=sys.stderr)


def _tell(loop: PregelLoop, news: str, *arguments: Any) -> None:
    if tap := vars(loop).get(_RUN_KEY):
        run, listener = tap
        run.attempt(getattr(listener, news), loop, *arguments)


def _install() -> None:
    originals = dict(vars(PregelLoop))

    def _first(loop: PregelLoop, **options: Any) -> Any:
        configurable = loop.config["configurable"]
        if not loop.is_nested and isinstance(loop.specs, _Marked):
            configurable[_RUN_KEY] = loop.specs.start()
        elif not loop.is_nested:
            configurable.pop(_RUN_KEY, None)
        if (run := configurable.get(_RUN_KEY)) and (listener := run.attempt(run.enter, loop)):
            vars(loop)[_RUN_KEY] = run, listener
        updated = originals["_first"](loop, **options)
        _tell(loop, "on_input")
        return updated

    def _put_checkpoint(loop: PregelLoop, metadata: Any) -> None:
        # With `durability="exit"` the last checkpoint comes a second time, to be saved.
        is_new = metadata is not loop.checkpoint_metadata
        originals["_put_checkpoint"](loop, metadata)
        if is_new:
            _tell(loop, "on_checkpoint")

    def tick(loop: PregelLoop) -> Any:
        try:
            return originals["tick"](loop)
        finally:
            _tell(loop, "on_tasks")

    def put_writes(loop: PregelLoop, task_id: str, writes: Sequence[Write], **options: Any) -> None:
        originals["put_writes"](loop, task_id, writes, **options)
        _tell(loop, "on_writes", task_id, writes)

    for hook in (_first, _put_checkpoint, tick, put_writes):
        setattr(PregelLoop, hook.__name__, hook)


_install()
