"""The records of a thread. The many small ones are named tuples, which are quick to make."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from inspector.model.values import Value
from inspector.probe.description import START, Failure
from inspector.probe.protocol import RunStatus, StopReason
from inspector.probe.tables import HELD_BACK


@dataclass(frozen=True)
class ThreadSummary:
    """Its status is that of its newest branch."""

    row: int
    graph: str
    id: str
    title: str
    status: RunStatus
    reason: StopReason
    updated: float
    branches: int
    checkpoints: int
    # Interrupts that wait, on all its branches.
    waiting: int
    # It is in an application's store, on a server or in a recording, rather than in the workspace.
    is_outside: bool = False


@dataclass(frozen=True)
class Branch:
    row: int
    id: str
    title: str
    parent: int | None
    # It shares those steps of its parent whose rows are at most this.
    forked_at: int | None
    status: RunStatus
    reason: StopReason
    failure: Failure | None
    updated: float


class Step(NamedTuple):
    """A checkpoint, at any depth."""

    row: int
    branch: int
    id: str
    parent: str | None
    # A branch has its own copies of the checkpoints that it started from. Users never see them.
    copy_of: int | None
    namespace: str
    # The id of the subgraph node that it lies in, or "".
    owner: str
    host_checkpoint: str | None
    host_task: str | None
    # LangGraph's number for it, which starts again in each subgraph.
    number: int
    source: str
    time: float
    # The row of the run that saved it, or 0 if that was not recorded.
    run: int
    next: tuple[str, ...]
    # The keys whose stored bytes differ from the parent's.
    changed: tuple[str, ...]
    edited: tuple[str, ...]

    @property
    def is_bookkeeping(self) -> bool:
        """It holds an input that has not yet been applied, as the next step shows."""
        return self.source == "input" and all(node.endswith(START) for node in self.next)


class Task(NamedTuple):
    row: int
    branch: int
    # The one that it started from. Its writes show in that one's child.
    checkpoint: str
    id: str
    node: str
    path: str
    caller: str | None
    # The node is a compiled graph, rather than a function.
    is_graph: bool
    # "left" its subgraph with `Command.PARENT`.
    status: Literal["done", "failed", "waiting", "left"]
    ended: float
    seconds: float | None
    # Of its replies, also reused ones. What was spent is counted from its calls.
    tokens: int | None
    writes: int | None
    run: int
    # How many of its routes, from the first, it chose with `Command(goto)`.
    gotos: int
    # `interrupt()` raised in it, and yet it finished.
    swallowed: bool
    keys: tuple[str, ...]
    # Each node that it scheduled, and whether by a `Send`.
    routes: tuple[tuple[str, bool], ...]
    # Each of its routers, with what that answered.
    decisions: tuple[tuple[str, tuple[str, ...]], ...]
    # The keys that it returned and the schema lacks.
    dropped: tuple[str, ...]
    failure: Failure | None

    @property
    def is_uncertain(self) -> bool:
        return False


class UncertainTask(Task):
    """Read from rows that cannot prove which node it was, or what it wrote on this branch."""

    __slots__ = ()

    @property
    def is_uncertain(self) -> bool:
        return True


class Call(NamedTuple):
    """Something that ran inside one attempt of a task. The attempt itself is the root, of kind "task"."""

    row: int
    branch: int
    run: int
    task: str
    # The task's own, which holds the ids of the tasks around it.
    namespace: str
    node: str
    # Counts a run's retries from 1. A task that resumes after an interrupt does so in another run.
    attempt: int
    # Unique within its run.
    number: int
    parent: int | None
    kind: Literal["task", "chain", "router", "retriever", "tool", "model"]
    name: str
    started: float
    # None if it outlasted its task.
    ended: float | None
    # For `History.call_value`. A model's input has "messages" or "prompt", "tools" and "settings".
    input: int | None
    output: int | None
    error: str | None
    tokens_in: int | None
    tokens_out: int | None
    # Of a chat model's call: a digest of its model, settings, tools and messages.
    request: str | None = None
    # A recorded reply answered it, in place of the model.
    reused: bool = False

    @property
    def is_held_back(self) -> bool:
        return self.error == HELD_BACK


@dataclass(frozen=True)
class Interrupt:
    row: int
    branch: int
    checkpoint: str
    task: str
    node: str
    id: str
    # "dropped" was never answered, because the thread got a new input.
    status: Literal["waiting", "answered", "dropped"]
    asked: float
    value: Value
    response_schema: Value = None
    answered: float | None = None
    answer: Value = None


@dataclass(frozen=True)
class WaitingInterrupt:
    """An entry of the inbox."""

    thread: ThreadSummary
    branch_title: str
    interrupt: Interrupt


class Writer(NamedTuple):
    """Who gave a key its value: a node's id, "input" or "edit"."""

    name: str
    is_node: bool
    # In the branch's path.
    position: int
    # The rows of a store cannot prove it.
    is_uncertain: bool = False
