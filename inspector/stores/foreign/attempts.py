"""The rows that each task left, and what they prove about how it went."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import starmap
from typing import Any, Literal

from inspector.model.values import Unreadable, Value
from inspector.probe import names
from inspector.probe.description import Failure
from inspector.probe.protocol import RunStatus, StopReason
from inspector.stores.foreign import channels
from inspector.stores.foreign.contents import Contents
from inspector.stores.foreign.records import Blob
from inspector.stores.foreign.rows import SEPARATOR

_NOT_STORED = Unreadable("not stored")


@dataclass(frozen=True, eq=False)
class Shape:
    """What a task wrote to. Tasks that wrote the same share one."""

    channels: tuple[str, ...]
    keys: tuple[str, ...]
    targets: tuple[str, ...]
    has_result: bool


class Attempt:
    """All attempts of a task share its rows, so an error or an interrupt may be long past."""

    __slots__ = (
        *("namespace", "checkpoint", "id", "path", "shape", "name", "status"),
        *("sends", "mark", "interrupts", "answers", "error", "is_uncertain", "is_called"),
    )

    def __init__(self, namespace: str, checkpoint: str, task: str, path: str, written: str) -> None:
        self.namespace, self.checkpoint, self.id = namespace, checkpoint, task
        self.path, self.name = _named(path)
        self.shape = shape = _shape(written)
        self.status: Literal["done", "failed", "waiting"] = "done" if shape.has_result else "waiting"
        self.sends: tuple[str, ...] = ()
        self.mark: str | None = None
        self.interrupts: Blob | None = None
        self.answers: Blob | None = None
        self.error: Blob | None = None
        self.is_uncertain = False
        # For a task that an entrypoint called.
        self.is_called = False

    def note(self, signals: list[tuple[str, Blob]]) -> None:
        latest = dict(signals)
        self.interrupts, self.answers = latest.get(names.INTERRUPT), latest.get(names.RESUME)
        self.error = latest.get(names.ERROR)
        self.sends = tuple(channels.send_target(blob.data) for name, blob in signals if name == names.SENDS)
        self.mark = next((name for name, blob in latest.items() if channels.is_node_mark(name, blob)), None)

    def name_in_interrupt(self, contents: Contents) -> str:
        """Before 0.6 an interrupt holds the namespace of its task."""
        places = (each.get("ns") for each in _interrupts(self, contents))
        parts = (str(part).rpartition(":") for place in places if isinstance(place, list) for part in place)
        return next((name for name, _, task in parts if task == self.id), "")

    def failure(self, contents: Contents) -> Failure | None:
        if self.error is None or self.status != "failed":
            return None
        error = contents.value(self.error)
        return Failure(f"The error is {error.reason}" if isinstance(error, Unreadable) else str(error))


@dataclass(frozen=True)
class Question:
    attempt: Attempt
    id: str
    status: Literal["waiting", "answered", "dropped"]
    value: Value
    response_schema: Value = None
    answer: Value = None


def attempts_by_checkpoint(tasks: Iterable[Any], signals: Iterable[Any]) -> dict[str, list[Attempt]]:
    """From one thread's rows of `Rows.tasks` and `Rows.signals`."""
    found: dict[str, list[Attempt]] = {}
    signalled: dict[tuple[str, str], list[tuple[str, Blob]]] = {}
    for _, checkpoint, task, channel, kind, data in signals:
        signalled.setdefault((checkpoint, task), []).append((channel, Blob(kind, data or b"")))
    for attempt in starmap(Attempt, tasks):
        found.setdefault(attempt.checkpoint, []).append(attempt)
        if own := signalled.get((attempt.checkpoint, attempt.id)):
            attempt.note(own)
    return found


def settle(attempts: Sequence[Attempt], contents: Contents, *, went_on: bool) -> list[Question]:
    """Sets the status of the tasks that started from one checkpoint, and in the subgraphs that they ran.

    `went_on` means that the checkpoint's step was finished.
    """
    outside = [
        contents.value(each.answers) for each in attempts if each.id == channels.OUTSIDE and each.answers
    ]
    tasks = [each for each in attempts if each.id != channels.OUTSIDE]
    asking = sorted(
        (each for each in tasks if each.interrupts),
        key=lambda each: (
            len(each.namespace),
            each.checkpoint,
            len(each.path),
            names.RETURN in each.shape.keys,
        ),
    )
    # An interrupt reaches every task around the one that asked.
    hosts = _hosts(asking)
    asked = {each.id: _interrupts(each, contents) for each in asking if each.id not in hosts}
    askers = {one["id"]: each for each in asking for one in asked.get(each.id, ())}
    questions = [
        question
        for each in asking
        if (own := [one for one in asked.get(each.id, ()) if askers[one["id"]] is each])
        for question in _questions(each, own, outside, contents)
    ]
    waiting = {each.attempt.id for each in questions if each.status == "waiting"}
    waiting |= _hosts(each.attempt for each in questions if each.status == "waiting")
    unfinished = {each.namespace for each in tasks if not each.shape.has_result}
    for each in tasks:
        if each.error is None or each.id in waiting:
            continue
        # A node whose router failed has a result too. So has one that succeeded later, but then the step
        # would have ended, unless another task holds it up.
        is_over = went_on or each.namespace in unfinished or names.HANDLED_ERROR in each.shape.channels
        if not (each.shape.has_result and is_over):
            each.status = "failed"
    return questions


def standing(
    tasks: Iterable[Attempt], questions: Iterable[Question], scheduled: Sequence[str]
) -> tuple[RunStatus, StopReason]:
    """From the settled tasks of a head, and the nodes that it schedules."""
    statuses = {each.status for each in tasks if not each.namespace and each.id != channels.OUTSIDE}
    if "failed" in statuses:
        return "failed", ""
    if any(each.status == "waiting" for each in questions):
        return "paused", "interrupt"
    return ("stopped" if scheduled or statuses else "finished"), ""


def _hosts(attempts: Iterable[Attempt]) -> set[str]:
    """The ids of the tasks around them."""
    return {names.task_of(part) for each in attempts for part in each.namespace.split("|")}


def _interrupts(attempt: Attempt, contents: Contents) -> list[dict[str, Value]]:
    stored = contents.value(attempt.interrupts) if attempt.interrupts else []
    found = []
    for each in stored if isinstance(stored, list) else [stored]:
        fields = each if isinstance(each, dict) else {"value": each}
        # Before 0.6 an interrupt has no id.
        found.append({**fields, "id": str(fields.get("id") or attempt.id)})
    return found


def _questions(
    attempt: Attempt, asked: list[dict[str, Value]], outside: list[Value], contents: Contents
) -> Iterator[Question]:
    """Only a task's last interrupt is kept, and only the answers that it had when it last stopped."""
    stored = contents.value(attempt.answers) if attempt.answers else []
    answers = list(stored) if isinstance(stored, list) else [stored]
    later = channels.interrupt_id(attempt.namespace, attempt.name, attempt.id, len(answers))
    is_later = any(each["id"] == later for each in asked)
    status: Literal["waiting", "answered"] = "answered"
    last = None
    if not attempt.shape.has_result and (attempt.error is None or is_later or not (answers or outside)):
        status = "waiting"
    elif is_later or not answers or (outside and outside[-1] not in answers and not asked[1:]):
        last = outside[-1] if outside and outside[-1] not in answers else _NOT_STORED
    else:
        last = answers.pop()
    for number, answer in enumerate(answers):
        yield Question(attempt, f"{attempt.id}/{number}", "answered", _NOT_STORED, answer=answer)
    for each in asked:
        yield Question(attempt, each["id"], status, each.get("value"), each.get("response_schema"), last)


@lru_cache(maxsize=4096)
def _shape(joined: str) -> Shape:
    written = tuple(joined.split(SEPARATOR))
    keys = tuple(dict.fromkeys(filter(channels.is_state, written)))
    targets = tuple(filter(None, map(channels.target_of, written)))
    return Shape(written, keys, targets, not channels.SIGNALS.issuperset(written))


@lru_cache(maxsize=4096)
def _named(path: str) -> tuple[str, str]:
    """The path, as one object for all the tasks that have it, and the node that it names."""
    return path, names.pulled_node(path) or ""
