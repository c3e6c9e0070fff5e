"""The requests that the app sends to a probe, and the events that come back."""

from dataclasses import dataclass, field
from typing import Any, Literal, NewType

from .description import Failure, GraphDescription, GraphRef

RunStatus = Literal["running", "finished", "paused", "failed", "stopped"]
# `WATCHPOINT`, followed by what fired.
WatchReason = NewType("WatchReason", str)
StopReason = (
    Literal["", "interrupt", "breakpoint", "step", "limit", "user", "crash", "live_call"] | WatchReason
)
Breakpoint = tuple[str, str]  # a node id, and "before" or "after"

# With "on", recorded replies answer the model calls that they match. "strict" stops before any other.
Reuse = Literal["off", "on", "strict"]
# What LangGraph's `loads_typed` takes.
Stored = tuple[str, bytes]

DEFAULT_STEP_LIMIT = 100
# The bytes of a value in `Updated`, and the items that a `SearchMemory` looks through, whoever serves them.
LARGEST_IN_LOG = 64 * 1024
MOST_SEARCHED = 20_000
WATCHPOINT = "watchpoint: "


# An edit travels as a patch, so that whatever the user left alone keeps its type and its secrets.
@dataclass(frozen=True)
class Keep:
    pass


@dataclass(frozen=True)
class Replace:
    value: Any


@dataclass(frozen=True)
class Fields:
    """All the fields of a mapping or an object."""

    fields: dict[str, "Patch"]


@dataclass(frozen=True)
class Items:
    """All the items of a sequence, each with the index of the old item that it stems from."""

    items: tuple[tuple[int | None, "Patch"], ...]


Patch = Keep | Replace | Fields | Items


@dataclass(frozen=True)
class Edit:
    key: str
    patch: Patch
    # Pass the value through the key's reducer, instead of replacing what is there.
    merge: bool = False


@dataclass(frozen=True)
class ForkPoint:
    """Where a branch begins: at a checkpoint's row, or just before an interrupt's row was answered."""

    checkpoint: int
    edits: tuple[Edit, ...] = ()
    interrupt: int | None = None
    title: str = ""


@dataclass(frozen=True)
class Answer:
    # An interrupt's row. On a fork it is that of the `ForkPoint`.
    interrupt: int
    value: Any


@dataclass(frozen=True)
class Input:
    value: Any


@dataclass(frozen=True)
class AnswerInStore:
    """Is refused unless the thread's head is still `head` and that interrupt still waits."""

    store: str = field(repr=False)
    head: str
    interrupt: str
    value: Any


@dataclass(frozen=True)
class StoredDelta:
    owner: str
    key: str
    seed: Stored | None
    writes: tuple[Stored, ...]


@dataclass(frozen=True)
class StoredTask:
    id: str
    node: str
    path: str
    caller: str | None
    status: str
    ended: float
    # It called `interrupt()` itself, rather than pass on a subgraph's.
    asks: bool
    is_graph: bool
    writes: tuple[tuple[str, Stored], ...]


@dataclass(frozen=True)
class StoredCheckpoint:
    namespace: str
    id: str
    parent: str | None
    host_task: str | None
    time: float
    metadata: dict[str, Any]
    edited: tuple[str, ...]
    # The checkpoint without `values` and `deltas`.
    rest: Stored
    values: dict[str, Stored]
    deltas: tuple[StoredDelta, ...]
    # Those that started from it.
    tasks: tuple[StoredTask, ...]


@dataclass(frozen=True)
class RunSettings:
    context: dict[str, Any] = field(default_factory=dict)
    configurable: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    id: int = field(default=0, kw_only=True)


@dataclass(frozen=True)
class Load(Request):
    graph: GraphRef
    root: str
    import_paths: tuple[str, ...]
    database: str
    store: dict[str, Any]
    serde: dict[str, Any]
    tracing: bool


@dataclass(frozen=True)
class Run(Request):
    thread: str
    # The row of the branch to go on with. None starts the thread, or forks.
    branch: int | None = None
    fork: ForkPoint | None = None
    input: Input | None = None
    answers: tuple[Answer, ...] = ()
    settings: RunSettings = field(default_factory=RunSettings)
    limit: int = DEFAULT_STEP_LIMIT
    breakpoints: tuple[Breakpoint, ...] = ()
    # Wait for a `Verdict` at each new step.
    is_watched: bool = False
    single_step: bool = False
    stream_tokens: bool = True
    reuse: Reuse = "off"
    # Runs the thread in an application's own store, and records nothing.
    in_store: AnswerInStore | None = None
    title: str = ""
    # What the journal keeps of the input and settings: JSON text without secrets.
    record: str = "{}"
    secrets: tuple[str, ...] = ()


@dataclass(frozen=True)
class PreviewFork(Request):
    thread: str
    fork: ForkPoint
    settings: RunSettings


@dataclass(frozen=True)
class Decode(Request):
    """Asks for a value that only the graph's own serializer can read."""

    value: Stored | StoredDelta
    # Somebody else stored it, so what it names is checked first.
    is_foreign: bool = False


@dataclass(frozen=True)
class Warm(Request):
    """Has a spare probe import these libraries."""

    libraries: tuple[str, ...]


@dataclass(frozen=True)
class Adopt(Request):
    """Copies one line of an application's thread, oldest first, into the workspace."""

    thread: str
    title: str
    checkpoints: tuple[StoredCheckpoint, ...]
    status: RunStatus
    reason: StopReason
    error: str
    settings: RunSettings
    record: str


@dataclass(frozen=True)
class TryNode(Request):
    """Runs a node on the state at a checkpoint's row, or as a task's row ran. Nothing is kept."""

    thread: str
    checkpoint: int
    node: str
    task: int | None
    settings: RunSettings
    reuse: Reuse


@dataclass(frozen=True)
class SearchMemory(Request):
    text: str
    limit: int


@dataclass(frozen=True)
class EditMemory(Request):
    namespace: tuple[str, ...]
    key: str
    # None deletes the item.
    patch: Patch | None


@dataclass(frozen=True)
class Steering(Request):
    """It is meant for the run that has its id, and gets no reply."""


@dataclass(frozen=True)
class Stop(Steering):
    pass


@dataclass(frozen=True)
class Pause(Steering):
    pass


@dataclass(frozen=True)
class SetBreakpoints(Steering):
    breakpoints: tuple[Breakpoint, ...]


@dataclass(frozen=True)
class SetWatched(Steering):
    is_watched: bool


@dataclass(frozen=True)
class Verdict(Steering):
    """Answers `StepReached` with the watchpoints that fired, or with "" to go on."""

    fired: str


@dataclass(frozen=True)
class Event:
    """`bytes` in events are msgpack, for the app's inert decoder."""

    request: int = field(default=0, kw_only=True)


@dataclass(frozen=True)
class Reply(Event):
    """The last event of a request."""


@dataclass(frozen=True)
class Refused(Reply):
    """The request failed and changed nothing."""

    failure: Failure


@dataclass(frozen=True)
class Loaded(Reply):
    description: GraphDescription
    # A digest of each node's code.
    fingerprints: dict[str, str] = field(default_factory=dict)
    # The user's files that the import read, and the libraries that it brought in.
    files: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    # The import called a model or opened a connection.
    calls_out: bool = False
    # Where the graph's own checkpointer keeps its threads. It may hold a password.
    own_store: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Tried(Reply):
    writes: tuple[tuple[str, bytes], ...]
    next: tuple[str, ...]
    # Interrupts that it raised and that had no recorded answer.
    asked: tuple[bytes, ...]


@dataclass(frozen=True)
class ForkPreview(Reply):
    values: dict[str, bytes]
    next: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Decoded(Reply):
    data: bytes


@dataclass(frozen=True)
class MemoryItem:
    namespace: tuple[str, ...]
    key: str
    value: bytes
    updated: float
    in_workspace: bool


@dataclass(frozen=True)
class MemoryItems(Reply):
    items: tuple[MemoryItem, ...] = ()
    more: bool = False


@dataclass(frozen=True)
class RunEnded(Reply):
    status: RunStatus
    reason: StopReason = ""
    failure: Failure | None = None


@dataclass(frozen=True)
class Crashed(Reply):
    """The app makes this one up for the open requests of a probe that has ended."""

    failure: Failure


@dataclass(frozen=True)
class RunStarted(Event):
    branch: int


@dataclass(frozen=True)
class TaskStarted(Event):
    task: str
    node: str
    # The node that called it, for a task of the functional API.
    caller: str | None


@dataclass(frozen=True)
class TaskEnded(Event):
    task: str
    node: str
    outcome: Literal["done", "failed", "waiting", "stopped"]
    seconds: float


@dataclass(frozen=True)
class Updated(Event):
    """A task's writes were saved. A value too large for a log is None."""

    task: str
    node: str
    writes: tuple[tuple[str, bytes | None], ...]


@dataclass(frozen=True)
class CheckpointSaved(Event):
    checkpoint: str
    owner: str
    step: int


@dataclass(frozen=True)
class StepReached(Event):
    """The run waits at this saved step for a `Verdict`."""

    checkpoint: str


@dataclass(frozen=True)
class Tokens(Event):
    """More of a model's reply. `tool_calls` holds the index, name and argument text of each piece."""

    message: str
    task: str
    node: str
    text: str = ""
    reasoning: str = ""
    tool_calls: tuple[tuple[int, str, str], ...] = ()
    count: int = 1


@dataclass(frozen=True)
class ReplyEnded(Event):
    message: str
    # The id that the whole message has in the state.
    final_id: str


@dataclass(frozen=True)
class Custom(Event):
    node: str
    value: bytes


@dataclass(frozen=True)
class Printed(Event):
    """The app makes this one from the probe's stdout or stderr."""

    stream: Literal["stdout", "stderr"]
    text: str
