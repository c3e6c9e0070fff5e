"""The state at a step, as users see it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from inspector.debugger.blame import Subject, last_writers
from inspector.debugger.ledger import Ledger, ledger_of
from inspector.model.diff import ABSENT
from inspector.model.history import Writer
from inspector.model.path import BranchPath
from inspector.model.reducing import differs
from inspector.model.values import Value
from inspector.probe.description import END
from inspector.probe.names import KEY_LABELS
from inspector.stores.history import History

_CHANNELS = {label: key for key, label in KEY_LABELS.items()}


@dataclass(frozen=True)
class KeyAtStep:
    key: str
    # Either is ABSENT where the key had no value.
    value: Value
    before: Value
    changed: bool
    ledger: Ledger
    position: int

    @cached_property
    def writers(self) -> tuple[Writer, ...]:
        """The last entries of its blame. They are found on demand, as a state may have hundreds of keys."""
        path = self.ledger.path
        subject = Subject(channel_of(path, self.key), (), path.steps[self.position].namespace)
        return last_writers(self.ledger, self.position, subject)


def label_of(key: str) -> str:
    return KEY_LABELS.get(key, key)


def channel_of(path: BranchPath, label: str) -> str:
    """The reverse of `label_of`."""
    channel = _CHANNELS.get(label, label)
    return channel if channel in path.key_writers() and label not in path.key_writers() else label


def labelled(state: Mapping[str, Value]) -> dict[str, Value]:
    return {label_of(key): value for key, value in state.items()}


def result_of(state: Mapping[str, Value]) -> dict[str, Value]:
    """An entrypoint's state is what it returned, as in LangGraph."""
    returned = state.get(END)
    return returned if isinstance(returned, dict) else labelled(state)


def keys_at(store: History, path: BranchPath, position: int) -> list[KeyAtStep]:
    ledger, keys = ledger_of(store, path), []
    state = ledger.state(position)
    for key in (*state, *(key for key in path.steps[position].changed if key not in state)):
        before, value = ledger.values(position, key)
        changed = before is not value and differs(before, value)
        if changed or value is not ABSENT:
            keys.append(KeyAtStep(label_of(key), value, before, changed, ledger, position))
    return keys
