"""What is kept of the server's checkpoints, runs and threads."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime

from inspector.model.values import Value
from inspector.probe import names
from inspector.probe.description import END, Failure
from inspector.stores.server.connection import Json
from inspector.stores.server.values import ValuePool, writes_in

_NOTE_KEY = "graph_inspector_fork"
# The server takes these for a task's errors when its run is cancelled.
_CANCELLED = ("CancelledError", "UserInterrupt")


@dataclass(frozen=True)
class Question:
    id: str
    value: Value
    response_schema: Value


@dataclass(frozen=True)
class ServerTask:
    """Its error and its questions stay on it even after it has succeeded."""

    id: str
    name: str
    path: str
    # None until it has finished.
    writes: list[tuple[str, Value]] | None
    error: str | None
    questions: tuple[Question, ...]
    # Of the subgraph that it is known to run.
    namespace: str | None
    # The server did not list it, so its writes are not known.
    is_inferred: bool = False


@dataclass(frozen=True)
class Snapshot:
    id: str
    namespace: str
    parent: str | None
    host: str | None
    source: str
    number: int
    time: float
    run: str | None
    values: dict[str, Value]
    tasks: tuple[ServerTask, ...]

    @property
    def next(self) -> list[str]:
        return [task.name for task in self.tasks]


@dataclass(frozen=True)
class ForkNote:
    """What a fork's checkpoints do not say. It is kept in the metadata of the fork's run."""

    start: str
    origin: str
    title: str
    edited: list[str]
    # The checkpoints that were made only to arrive at `start`.
    scaffolding: list[str]

    def as_metadata(self) -> dict[str, str]:
        return {_NOTE_KEY: json.dumps(asdict(self))}


@dataclass(frozen=True)
class ServerRun:
    id: str
    status: str
    created: float
    # An answer, or answers by their interrupts' ids.
    resume: Value
    single_step: bool
    has_checkpoint_events: bool
    note: ForkNote | None

    @property
    def is_active(self) -> bool:
        return self.status in ("pending", "running")


def read_snapshot(state: Json, pool: ValuePool, whole_key: str | None) -> Snapshot:
    """`whole_key` names a state that is one value, as an entrypoint's is."""

    def keyed(value: Json) -> dict[str, Json]:
        if value is None:
            return {}
        return value if isinstance(value, dict) and not whole_key else {whole_key or END: value}

    def read_task(task: Json) -> ServerTask:
        result, error = task.get("result"), task.get("error")
        return ServerTask(
            task["id"],
            task["name"],
            "~" + ", ".join(f"{part:010d}" if type(part) is int else str(part) for part in task["path"]),
            None if result is None else [(key, pool.share(each)) for key, each in writes_in(keyed(result))],
            None if error is None or is_cancellation(error) else error_text(error),
            read_questions(task["interrupts"], pool),
            (task.get("checkpoint") or {}).get("checkpoint_ns"),
        )

    metadata = state["metadata"]
    hosts = metadata.get("parents") or {}
    return Snapshot(
        state["checkpoint"]["checkpoint_id"],
        state["checkpoint"].get("checkpoint_ns", ""),
        (state["parent_checkpoint"] or {}).get("checkpoint_id"),
        hosts[max(hosts, key=len)] if hosts else None,
        metadata["source"],
        metadata["step"],
        seconds(state["created_at"]),
        metadata.get("run_id"),
        {key: pool.share(value) for key, value in keyed(state["values"]).items() if names.is_state(key)},
        tuple(map(read_task, state["tasks"])),
    )


def read_questions(interrupts: Json, pool: ValuePool) -> tuple[Question, ...]:
    return tuple(
        Question(each["id"], pool.share(each["value"]), each.get("response_schema")) for each in interrupts
    )


def read_run(run: Json) -> ServerRun:
    options = run.get("kwargs") or {}
    return ServerRun(
        run["run_id"],
        run["status"],
        seconds(run["created_at"]),
        (options.get("command") or {}).get("resume"),
        options.get("interrupt_before") == "*",
        not {"checkpoints", "debug"}.isdisjoint(options.get("stream_mode") or ()),
        _note(run["metadata"]),
    )


def seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()


def error_text(error: Json) -> str:
    return f"{error.get('error')}: {error.get('message')}" if isinstance(error, dict) else str(error)


def is_cancellation(error: Json) -> bool:
    return error_text(error).startswith(_CANCELLED)


def failure_of(error: Json) -> Failure:
    summary = error_text(error) if error else "The run failed on the server."
    return Failure(summary, advice="The server's log has the traceback.")


def _note(metadata: Mapping[str, Json]) -> ForkNote | None:
    try:
        return ForkNote(**json.loads(metadata[_NOTE_KEY]))
    except (LookupError, TypeError, ValueError):
        return None
