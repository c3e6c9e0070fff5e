"""Gathers the part of a store's thread that a fork of it needs."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from inspector.debugger.exact_values import stored_delta
from inspector.model.history import Step
from inspector.model.secrets import is_secret_setting
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Value
from inspector.probe import names
from inspector.probe.protocol import StoredCheckpoint, StoredTask

if TYPE_CHECKING:
    from inspector.stores.foreign.store import CheckpointStore

# How far a copy reaches on each side of the step. Both its own top-level step and the one before always fit.
MOST_STEPS, MOST_BYTES = 500, 16 * 2**20
_LANGGRAPHS_OWN = ("source", "step", "parents", names.DELTA_COUNTERS)
_NOT_SETTINGS = (*_LANGGRAPHS_OWN, "writes", "thread_id", "run_id", "graph_id", "assistant_id")


def checkpoints_around(
    store: "CheckpointStore", history: ThreadHistory, branch: int, step: Step
) -> tuple[tuple[StoredCheckpoint, ...], bool]:
    """Oldest first, and whether they reach the branch's head."""
    # Each top-level checkpoint, with the subgraph steps that started from it.
    groups: list[list[Step]] = []
    for each in _line(history, branch):
        if not each.namespace or not groups:
            groups.append([])
        groups[-1].append(each)
    at = next(index for index, group in enumerate(groups) if any(each.id == step.id for each in group))
    earlier, later = (
        list(_within_limits(store, history, branch, some))
        for some in (reversed(groups[: at + 1]), groups[at + 1 :])
    )
    has_head = at + 1 + len(later) == len(groups)
    return tuple(each for group in (*reversed(earlier), *later) for each in group), has_head


def settings_at(store: "CheckpointStore", step: Step) -> dict[str, Value]:
    """LangGraph copies a run's plain configurable values into its metadata. Secrets are left behind."""
    return {
        name: value
        for name, value in store.raw_checkpoint(step).metadata.items()
        if name not in _NOT_SETTINGS and not name.startswith(("langgraph_", "ls_", "checkpoint_", "__"))
        if isinstance(value, str | int | float) and not is_secret_setting(name, value)
    }


def _line(history: ThreadHistory, branch: int) -> Iterator[Step]:
    """The branch's path, with the checkpoints that it hides."""
    for step in history.path(branch).steps:
        parent = history.find(step.parent)
        if parent and parent.is_bookkeeping:
            yield parent
        yield step


def _within_limits(
    store: "CheckpointStore", history: ThreadHistory, branch: int, groups: Iterable[list[Step]]
) -> Iterator[list[StoredCheckpoint]]:
    steps = size = 0
    for index, group in enumerate(groups):
        if index > 1 and (steps > MOST_STEPS or size > MOST_BYTES):
            return
        stored = [_stored(store, history, branch, each) for each in group]
        steps += len(stored)
        size += sum(map(_size, stored))
        yield stored


def _size(checkpoint: StoredCheckpoint) -> int:
    parts = (each for delta in checkpoint.deltas for each in (delta.seed, *delta.writes) if each)
    return sum(len(data) for _, data in (checkpoint.rest, *checkpoint.values.values(), *parts))


def _stored(store: "CheckpointStore", history: ThreadHistory, branch: int, step: Step) -> StoredCheckpoint:
    raw, owner = store.raw_checkpoint(step), history.path(branch).owner_of_tasks_from(step)
    asking = {each.task for each in history.interrupts if each.branch == owner}
    tasks = (
        StoredTask(
            task.id,
            task.node,
            task.path,
            task.caller,
            task.status,
            task.ended,
            task.id in asking,
            task.is_graph,
            tuple((channel, (blob.kind, blob.data)) for channel, blob in store.raw_writes(task)),
        )
        for task in history.tasks_from(history.find(step.id, owner) or step)
    )
    return StoredCheckpoint(
        step.namespace,
        step.id,
        step.parent,
        step.host_task,
        step.time,
        {
            "source": step.source,
            "step": step.number,
            **{name: raw.metadata[name] for name in _LANGGRAPHS_OWN if name in raw.metadata},
        },
        step.edited,
        (raw.rest.kind, raw.rest.data),
        {key: (blob.kind, blob.data) for key, blob in raw.values.items()},
        tuple(map(stored_delta, raw.deltas)),
        tuple(tasks),
    )
