"""What was written to each key at each step of a branch, and what came of it."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from inspector.model.diff import ABSENT, same
from inspector.model.history import Step, Task
from inspector.model.path import BranchPath
from inspector.model.reducing import Effect, discarded, effect_of, is_empty, unwrapped
from inspector.model.values import Record, Unreadable, Value
from inspector.probe.description import START
from inspector.stores.history import History

_MOST_STATES, _MOST_ANSWERS = 64, 512

_Answer = TypeVar("_Answer")


class Write(NamedTuple):
    task: Task
    value: Value
    is_lost: bool = False


@dataclass(frozen=True)
class KeyWrite:
    """One key at one step. A value is ABSENT where the key had none, or has none yet."""

    effect: Effect
    before: Value
    writes: tuple[Write, ...]
    after: Value

    @property
    def growth(self) -> int:
        both = any(isinstance(self.before, kind) and isinstance(self.after, kind) for kind in (list, dict))
        return len(self.after) - len(self.before) if both else 0


class Ledger:
    def __init__(self, store: History, path: BranchPath) -> None:
        self.path = path
        self._store = store
        self._states: dict[Hashable, Mapping[str, Value]] = {}
        self._answers: dict[Hashable, Any] = {}
        self._unreadables_met = 0
        self._reducers: dict[int, dict[tuple[str, str], bool]] = {}

    def state(self, position: int) -> Mapping[str, Value]:
        return self._state(self.path.steps[position])

    def state_before(self, position: int) -> Mapping[str, Value]:
        before = self.path.before(self.path.steps[position])
        return self._state(before) if before else {}

    def remembered(self, position: int, question: Hashable, answer: Callable[[], _Answer]) -> _Answer:
        """Several panels ask the same about a step. An answer must hold no value, which may be huge."""
        asked = self._version(self.path.steps[position]), question
        if asked in self._answers:
            known: _Answer = self._answers[asked]
            return known
        met, found = self._unreadables_met, answer()
        # A probe or a server may yet deliver what could not be read.
        if met == self._unreadables_met:
            _keep(self._answers, asked, found, _MOST_ANSWERS)
        return found

    def value(self, position: int, key: str) -> Value:
        return self._noted(self.state(position).get(key, ABSENT))

    def may_change(self, position: int, key: str) -> bool:
        changes = self.path.changes(key)
        at = bisect_left(changes, position)
        return changes[at : at + 1] == [position]

    def values(self, position: int, key: str) -> tuple[Value, Value]:
        """Before and after. What a subgraph takes over from the graph around it was there before."""
        after = self.value(position, key)
        if not self.may_change(position, key):
            return after, after
        host = self.host_of_entry(position)
        if host is not None and same(self.value(host, key), after):
            return after, after
        return self._noted(self.state_before(position).get(key, ABSENT)), after

    def is_entry(self, position: int) -> bool:
        """Whether the step applies an input."""
        step = self.path.steps[position]
        return step.source == "input" or any(map(is_input, self.path.history.producers(step)))

    def host_of_entry(self, position: int) -> int | None:
        """For a subgraph's first step, the step around it that its values come from."""
        step = self.path.steps[position]
        before = self.path.before(step) if step.namespace else step
        is_first = step.namespace and (before is None or before.is_bookkeeping)
        return self.path.position_of(step.host_checkpoint) if is_first else None

    def writes(self, position: int, key: str) -> list[Write]:
        return self._written(self.path.history.producers(self.path.steps[position]), key)

    def write_at(self, position: int, key: str) -> KeyWrite:
        step, (before, after) = self.path.steps[position], self.values(position, key)
        if key in step.edited:
            return KeyWrite("edited", before, (), after)
        writes = self.writes(position, key)
        if not writes and (dropped := self._dropped(self.path.history.producers(step), key)):
            return KeyWrite("dropped", before, dropped, after)
        given = [each.value for each in writes]
        lost = discarded(before, after, given) if len(given) > 1 else ()
        marked = tuple(each._replace(is_lost=at in lost) for at, each in enumerate(writes))
        return KeyWrite(self.effect(position, key, before, after, given), before, marked, after)

    def effect(self, position: int, key: str, before: Value, after: Value, given: list[Value]) -> Effect:
        """Of the writes that were `given` to a key, or of the parts of them that bear on a part of it."""
        step = self.path.steps[position]
        is_whole = not given or any(same(unwrapped(each), after) for each in given)
        effect = effect_of(before, after, was_merged=not is_whole)
        # A key with a reducer starts out empty, and that is no value to be replaced.
        if effect in ("replaced", "merged") and is_empty(before) and self._has_reducer(step, key):
            effect = "set"
        if effect == "unchanged" or given or step.source == "input" or after is ABSENT:
            return effect
        if step.source == "update":
            return "edited"
        return "changed in place" if self.path.history.producers(step) else effect

    def pending(self) -> dict[str, KeyWrite]:
        """By key, what tasks have written in the step that has not ended."""
        history, found = self.path.history, dict[str, KeyWrite]()
        failure = history.branches[self.path.branch].failure
        for step in history.open_steps(self.path.branch):
            done = (task for task in history.tasks_from(step) if task.status == "done" and not task.caller)
            tasks = sorted(done, key=lambda task: task.path)
            for key in dict.fromkeys(key for task in tasks for key in (*task.keys, *task.dropped)):
                before, writes = self._state(step).get(key, ABSENT), tuple(self._written(tasks, key))
                was_refused = self._has_reducer(step, key) is False or (
                    failure and repr(key) in failure.summary
                )
                if not writes:
                    found.setdefault(key, KeyWrite("dropped", before, self._dropped(tasks, key), ABSENT))
                elif len(writes) > 1 and was_refused:
                    found[key] = KeyWrite("collided", before, writes, ABSENT)
                else:
                    earlier = found.get(key, KeyWrite("pending", before, (), ABSENT))
                    found[key] = KeyWrite(earlier.effect, earlier.before, earlier.writes + writes, ABSENT)
        return found

    def is_settled(self, step: Step) -> bool:
        """A run can still amend its latest steps."""
        history = self.path.history
        return history.branches[step.branch].status != "running" or step.row not in history.unsettled.values()

    def _version(self, step: Step) -> Hashable:
        return step.row if self.is_settled(step) else (step, self.path.history.last_task_row)

    def _state(self, step: Step) -> Mapping[str, Value]:
        if (version := self._version(step)) not in self._states:
            _keep(self._states, version, self._store.state(step), _MOST_STATES)
        return self._states[version]

    def _noted(self, value: Value) -> Value:
        self._unreadables_met += isinstance(value, Unreadable)
        return value

    def _written(self, tasks: list[Task], key: str) -> list[Write]:
        return [
            Write(task, self._noted(value))
            for task in tasks
            if key in task.keys and not task.caller
            for name, value in self._store.writes(task)
            if name == key
        ]

    def _dropped(self, tasks: list[Task], key: str) -> tuple[Write, ...]:
        missing = Unreadable("not recorded")
        return tuple(
            Write(task, dict(_updates(self._returned(task))).get(key, missing), is_lost=True)
            for task in tasks
            if key in task.dropped
        )

    def _returned(self, task: Task) -> Value:
        history = self.path.history
        if is_input(task) and (holder := history.find(task.checkpoint, task.branch)):
            # A store hides the raw input of a step that has yet to apply it.
            return self._store.state(holder._replace(next=())).get(START)
        outputs = [call.output for call in history.calls_of(task) if call.kind == "task" and call.output]
        return self._store.call_value(outputs[-1]) if outputs else None

    def _has_reducer(self, step: Step, key: str) -> bool | None:
        """In the code that ran, if that is known."""
        if step.run not in self._reducers:
            code = self._store.code(step.run)
            keys = code.description.keys if code else ()
            self._reducers[step.run] = {(each.owner, each.name): bool(each.reducer) for each in keys}
        return self._reducers[step.run].get((step.owner, key))


_shared: WeakValueDictionary[BranchPath, Ledger] = WeakValueDictionary()


def ledger_of(store: History, path: BranchPath) -> Ledger:
    """The panels share one, with what it has read, for as long as any of them holds it."""
    return _shared.get(path) or _shared.setdefault(path, Ledger(store, path))


def is_input(task: Task) -> bool:
    return task.node.endswith(START)


def _keep(kept: dict[Hashable, _Answer], name: Hashable, value: _Answer, most: int) -> None:
    if len(kept) >= most:
        del kept[next(iter(kept))]
    kept[name] = value


def _updates(returned: Value) -> Iterator[tuple[Value, Value]]:
    if isinstance(returned, Record) and returned.type_name == "Command":
        yield from _updates(returned.get("update"))
    elif isinstance(returned, dict):
        yield from returned.items()
    elif isinstance(returned, list) and len(returned) == 2 and isinstance(returned[0], str):
        yield returned[0], returned[1]
    elif isinstance(returned, list):
        for part in returned:
            yield from _updates(part)
