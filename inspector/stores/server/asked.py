"""A thread's interrupts. Their questions are in its checkpoints, and their answers in its runs."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from inspector.model.history import Interrupt
from inspector.model.values import Unreadable, Value
from inspector.probe import names
from inspector.stores.server.lineage import Lineage, Place
from inspector.stores.server.records import Question, ServerRun, ServerTask, Snapshot
from inspector.stores.server.rows import Rows

_INTERRUPT_ID = re.compile("[0-9a-f]{32}")
_FORGOTTEN = Unreadable("the server does not keep it")


@dataclass
class _Asking:
    place: Place
    task: ServerTask
    question: Question
    # When the thread moved on from it.
    until: float
    # Each with its run, and the id that it was given for, if any.
    answers: list[tuple[ServerRun, str | None, Value]] = field(default_factory=list)


def interrupts_of(lineage: Lineage, runs: list[ServerRun], thread: str, rows: Rows) -> list[Interrupt]:
    askings = _askings(lineage)
    for run in runs:
        for interrupt, answer in _answers(run):
            open_then = [each for each in askings if each.place.snapshot.time < run.created < each.until]
            meant = [each for each in open_then if each.question.id == interrupt] or open_then
            if len(meant) == 1:
                meant[0].answers.append((run, interrupt, answer))
    return [each for asking in askings for each in _interrupts(asking, thread, rows)]


def forgotten_questions(snapshots: Iterable[Snapshot], runs: list[ServerRun]) -> dict[str, Question]:
    """By checkpoint, where a run answered although none of the listed tasks had asked."""
    tops = sorted((each for each in snapshots if not each.namespace), key=lambda each: each.time)
    found = {}
    for run in runs:
        earlier = bisect_right(tops, run.created, key=lambda each: each.time)
        for interrupt, _ in _answers(run) if earlier else ():
            head = tops[earlier - 1]
            if not any(task.questions for task in head.tasks):
                found[head.id] = Question(interrupt or head.id, _FORGOTTEN, None)
    return found


def _askings(lineage: Lineage) -> list[_Asking]:
    """An interrupt is on every task that encloses it. It belongs to the deepest, which comes last."""
    tops = sorted(place.snapshot.time for place in lineage.places if not place.host)
    found = {}
    for place in lineage.places:
        for task in place.snapshot.tasks:
            for question in task.questions:
                later = bisect_right(tops, place.snapshot.time)
                ends = [*tops[later : later + 1], place.child.snapshot.time if place.child else math.inf]
                found[place.line.key, question.id] = _Asking(place, task, question, min(ends))
    return list(found.values())


def _answers(run: ServerRun) -> list[tuple[str | None, Value]]:
    if isinstance(run.resume, dict) and all(map(_INTERRUPT_ID.fullmatch, run.resume)):
        return list(run.resume.items())
    return [] if run.resume is None else [(None, run.resume)]


def _interrupts(asking: _Asking, thread: str, rows: Rows) -> Iterator[Interrupt]:
    """A node may ask again and again, and only its last question is kept."""
    place, task, question = asking.place, asking.task, asking.question
    is_over = bool(place.result) or (task.writes is not None and not place.child)
    answers, last = list(asking.answers), None
    if answers and answers[-1][1] in (None, question.id) and (is_over or answers[-1][0].status != "success"):
        last = answers.pop()
    branch = rows.of((thread, "branch", place.line.key))
    node = names.node_id(names.owner_of(place.snapshot.namespace), task.name)

    def row(index: int) -> int:
        return rows.of(
            (thread, "interrupt", place.line.key, task.id, index, len(task.questions) > 1 and question.id)
        )

    where, asked = (branch, place.id, task.id, node), place.snapshot.time
    for index, (run, interrupt, answer) in enumerate(answers):
        yield Interrupt(
            row(index), *where, interrupt or "", "answered", asked, _FORGOTTEN, None, run.created, answer
        )
        asked = run.created
    status: Literal["waiting", "answered", "dropped"] = "answered"
    answered, answer = (last[0].created, last[2]) if last else (asking.until, _FORGOTTEN)
    if not (last or is_over):
        status = "waiting" if place.top is place.line.tip and not place.child else "dropped"
        answer = None
    when = answered if status == "answered" and math.isfinite(answered) else None
    schema = question.response_schema
    yield Interrupt(
        row(len(answers)), *where, question.id, status, asked, question.value, schema, when, answer
    )
