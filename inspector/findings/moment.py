"""One step as the rules see it. State is decoded only when a rule asks for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from inspector.findings.code import Code, is_start
from inspector.findings.items import holds_removal, missing_items
from inspector.model.history import Call, Step, Task
from inspector.model.messages import ChatMessage, as_list, is_message, is_message_list, parse_message
from inspector.model.path import BranchPath
from inspector.model.reducing import is_overwrite, unwrapped
from inspector.model.values import Value
from inspector.probe.description import Failure, StateKey, StateUse
from inspector.probe.names import KEY_LABELS, outlives_its_task
from inspector.stores.history import History

# A write with more messages than this may well hold the old ones too.
_FEW_MESSAGES = 8


class Write(NamedTuple):
    task: Task
    value: Value
    # It was wrapped in `Overwrite`.
    overwrites: bool

    @property
    def node(self) -> str:
        return self.task.node

    @property
    def asks_to_remove(self) -> bool:
        return holds_removal(self.value)


class Posted(NamedTuple):
    """A message that a task added to a key."""

    task: Task
    key: str
    message: ChatMessage


class Moment:
    """If `is_open`, the tasks started from `step` and their writes have not been applied."""

    def __init__(
        self,
        path: BranchPath,
        store: History,
        code: Code,
        position: int,
        step: Step,
        *,
        is_open: bool = False,
    ) -> None:
        self.path, self.history, self.store, self.code = path, path.history, store, code
        self.position, self.step, self.is_open = position, step, is_open
        self.scope = step.namespace
        # With the functional API's `@task`s, which write no keys of their own.
        self.all_tasks = self.history.tasks_from(step) if is_open else self.history.producers(step)
        self.tasks = [task for task in self.all_tasks if not task.caller]
        self.nodes = [task.node for task in self.tasks]
        self.is_entry = not is_open and (step.source == "input" or any(map(is_start, self.nodes)))
        self.starts_turn = self.is_entry and not self.scope
        self.writers: dict[str, list[Task]] = {}
        for task in self.tasks:
            for key in task.keys:
                if key not in KEY_LABELS:
                    self.writers.setdefault(key, []).append(task)
        self._writes: dict[str, list[Write]] = {}

    @cached_property
    def parent(self) -> Step | None:
        return self.step if self.is_open else self.history.find(self.step.parent, self.step.branch)

    @cached_property
    def before(self) -> Mapping[str, Value]:
        return self.store.state(self.parent) if self.parent else {}

    @cached_property
    def after(self) -> Mapping[str, Value]:
        return self.store.state(self.step)

    @cached_property
    def sizes(self) -> dict[str, int]:
        return self.store.sizes(self.step)

    @cached_property
    def sizes_before(self) -> dict[str, int]:
        return self.store.sizes(self.parent) if self.parent else {}

    @property
    def described_keys(self) -> dict[str, StateKey]:
        return self.code.keys[self.step.owner]

    @property
    def was_answered(self) -> bool:
        """One of its tasks asked a person something."""
        return any(each.checkpoint == self.step.parent for each in self.history.interrupts)

    def key(self, name: str) -> StateKey:
        return self.described_keys.get(name) or StateKey(name, self.step.owner)

    def merges_messages(self, key: str) -> bool:
        return "messages" in (self.key(key).reducer or "")

    def place(self, key: str) -> str:
        """Tells a subgraph's key from its parent's of the same name."""
        return f"{self.step.owner}/{key}"

    def writes(self, key: str) -> list[Write]:
        """In the order in which they were applied."""
        return self._writes.get(key, [])

    def read_writes(self, task: Task) -> None:
        """Of each task in turn, before any rule is shown the step."""
        for key, value in self.store.writes(task) if task.keys and not task.caller else ():
            if key in self.writers:
                self._writes.setdefault(key, []).append(Write(task, unwrapped(value), is_overwrite(value)))

    def ended_scopes(self) -> set[str]:
        """The namespaces of the subgraphs that its tasks ran, unless a later task may go on in them."""
        steps = (self.path.steps[at] for task in self.all_tasks for at in self.path.inner_positions(task))
        return {step.namespace for step in steps if not outlives_its_task(step.namespace)}

    def handed_in(self, task: Task, key: str) -> Value:
        """What the subgraph that a task ran began with."""
        positions = self.path.inner_positions(task)
        return self.store.state(self.path.steps[positions[0]]).get(key) if positions else None

    def could_read(self, task: Task, key: str) -> bool:
        """A subgraph reads nothing itself. Its nodes do, in their own steps."""
        if task.is_graph and self.path.inner_positions(task):
            return False
        return self.code.use(task.node).could_read(key)

    def routers_could_read(self, task: Task, key: str) -> bool:
        return any(router.use.could_read(key) for router in self.code.behaviour(task.node).routers)

    def deciders(self, task: Task) -> list[StateUse]:
        """The code that chose where a task went next."""
        return self.code.uses(task.node)[0 if task.gotos else 1 :]

    def last_calls(self, task: Task, kind: str) -> list[Call]:
        """Those of the attempt that counted."""
        calls = self.history.calls_of(task)
        return [
            call
            for call in calls
            if call.kind == kind and (call.run, call.attempt) == (calls[-1].run, calls[-1].attempt)
        ]

    @cached_property
    def posted(self) -> list[Posted]:
        return [
            Posted(write.task, key, parse_message(message))
            for key in self.writers
            for write in self.writes(key)
            for message in self._new_messages(key, write)
        ]

    def _new_messages(self, key: str, write: Write) -> list[Value]:
        if not (is_message(write.value) or is_message_list(write.value)):
            return []
        messages, use = as_list(write.value), self.code.use(write.node)
        may_repeat = (
            len(messages) > _FEW_MESSAGES
            or write.overwrites
            or (len(messages) > 1 and write.asks_to_remove)
            or self.key(key).channel not in ("reducer", "delta")
            or key in use.hands_back + use.narrows
            or self.path.inner_positions(write.task)
        )
        return missing_items(messages, self.before.get(key) or []) if may_repeat else messages


@dataclass(frozen=True)
class Ending:
    """Where a turn stands: at the branch's head, or where a new input cut it off."""

    # The steps that are under way, outermost first.
    moments: list[Moment]
    status: str
    reason: str = ""
    failure: Failure | None = None

    @property
    def is_running(self) -> bool:
        return self.status == "running"

    @property
    def hit_recursion_limit(self) -> bool:
        return self.failure is not None and "GraphRecursionError" in self.failure.summary.partition(":")[0]

    @property
    def ran_out_of_steps(self) -> bool:
        return self.reason == "limit" or self.hit_recursion_limit
