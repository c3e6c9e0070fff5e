"""The state at a step, as users see it."""

from collections.abc import Mapping
from dataclasses import dataclass

from inspector.model.diff import ABSENT, same
from inspector.model.history import Step, Writer
from inspector.model.path import BranchPath
from inspector.model.values import Value
from inspector.probe.description import END
from inspector.probe.names import KEY_LABELS
from inspector.stores.history import History


@dataclass(frozen=True)
class KeyAtStep:
    key: str
    # Either is ABSENT where the key had no value.
    value: Value
    before: Value
    changed: bool
    writers: tuple[Writer, ...]
    previous_writers: tuple[Writer, ...]


def labelled(state: Mapping[str, Value]) -> dict[str, Value]:
    return {KEY_LABELS.get(key, key): value for key, value in state.items()}


def result_of(state: Mapping[str, Value]) -> dict[str, Value]:
    """An entrypoint's state is what it returned, as in LangGraph."""
    returned = state.get(END)
    return returned if isinstance(returned, dict) else labelled(state)


def keys_at(store: History, path: BranchPath, position: int) -> list[KeyAtStep]:
    step = path.steps[position]
    state, before = store.state(step), _state_before(store, path, step)
    origin = path.position_of(step.host_checkpoint) if _enters(path, step) else position - 1
    namespace = None if _enters(path, step) else step.namespace
    keys = []
    for key in (*state, *(key for key in step.changed if key in before and key not in state)):
        value = state.get(key, ABSENT)
        may_differ = key in step.changed or _enters(path, step)
        old = before.get(key, ABSENT) if may_differ else value
        changed = may_differ and not same(old, value)
        earlier = (
            path.writers(origin, key, namespace) if changed and origin is not None and origin >= 0 else []
        )
        writers = tuple(path.writers(position, key))
        keys.append(KeyAtStep(KEY_LABELS.get(key, key), value, old, changed, writers, tuple(earlier)))
    return keys


def _enters(path: BranchPath, step: Step) -> bool:
    """Whether it is a subgraph's first step, whose values come from the graph around it."""
    parent = path.history.find(step.parent, step.branch)
    return bool(step.namespace) and (parent is None or (parent.is_bookkeeping and parent.parent is None))


def _state_before(store: History, path: BranchPath, step: Step) -> Mapping[str, Value]:
    if _enters(path, step):
        host = path.history.find(step.host_checkpoint, step.branch)
        inherited, own = store.state(host) if host else {}, store.state(step)
        return {key: inherited[key] for key in own if key in inherited}
    parent = path.history.find(step.parent, step.branch)
    return store.state(parent) if parent and not (parent.is_bookkeeping and parent.parent is None) else {}
