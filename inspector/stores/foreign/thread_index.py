"""One thread's history, kept up with its rows by reading only those from its head on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from inspector.model.history import Branch, Interrupt, Step, Task
from inspector.model.thread_history import ThreadHistory
from inspector.stores.foreign import channels
from inspector.stores.foreign.attempts import Attempt, Question, attempts_by_checkpoint, settle, standing
from inspector.stores.foreign.contents import Contents
from inspector.stores.foreign.rows import SEPARATOR
from inspector.stores.foreign.steps import Steps
from inspector.stores.foreign.tree import Line, Saved, Tree

Tail = tuple[list[Any], list[Any], list[Any]]


class ThreadIndex:
    def __init__(self, thread: str, contents: Contents, new_rows: Iterator[int]) -> None:
        self._thread = thread
        self._contents = contents
        self._new_rows = new_rows
        # These outlive a fresh start, so that a cursor still points at the same thing after it.
        self._rows: defaultdict[object, int] = defaultdict(new_rows.__next__)
        self.forget()

    def forget(self) -> None:
        self.is_stale = False
        # For the inbox, which need not read a thread again while its head looks the same.
        self.seen_as: int | None = None
        self.tree = Tree(self._thread, self._contents, self._rows.__getitem__)
        self.branches: dict[int, Branch] = {}
        self._steps = Steps(self.tree)
        self._interrupts: dict[str, list[Interrupt]] = {}
        self._last_row = 0
        # Rows before `_since` are only counted. `_tail` has the others, as they were last read.
        self._since = ""
        self._counts = 0, 0
        self._tail: Tail | None = None
        self._batches: list[tuple[list[Task], list[Step]]] = []
        self._given: WeakKeyDictionary[ThreadHistory, int] = WeakKeyDictionary()

    @property
    def interrupts(self) -> list[Interrupt]:
        return [each for some in self._interrupts.values() for each in some]

    def update(self) -> None:
        rows = self._contents.rows
        if self.is_stale or (self._since and rows.counts(self._thread, self._since) != self._counts):
            self.forget()
        tail = self._read()
        if tail == self._tail:
            return
        try:
            if not self._take(tail):
                self.forget()
                self._take(self._read())
        except BaseException:
            self.forget()
            raise

    def tell_again(self) -> None:
        self._given.clear()

    def fill(self, history: ThreadHistory) -> None:
        if history not in self._given:
            # What it has may no longer hold.
            history.clear()
        for tasks, steps in self._batches[self._given.get(history, 0) :]:
            history.add_tasks(tasks)
            history.add_steps(steps)
        self._given[history] = len(self._batches)
        history.branches, history.interrupts = dict(self.branches), self.interrupts

    def _step_row(self, key: object) -> int:
        """Rows rise with time, so those after a checkpoint that arrived late are numbered again."""
        row = self._rows[key]
        if row <= self._last_row:
            row = self._rows[key] = next(self._new_rows)
        self._last_row = row
        return row

    def _read(self) -> Tail:
        rows, start = self._contents.rows, (self._thread, self._since)
        return rows.headers(*start), rows.tasks(*start), list(rows.signals([start]))

    def _take(self, tail: Tail) -> bool:
        """False if the rows change what was already told, as a fork or a late write does."""
        tree, is_first = self.tree, not self.tree.saved
        attempts = attempts_by_checkpoint(tail[1], tail[2])
        known = [tree.saved[header[0]] for header in (self._tail[0] if self._tail else ())]
        if self._tail and tail[0][: len(known)] != self._tail[0]:
            return False
        for saved in known:
            now = attempts.get(saved.id, ())
            if saved.children and _written(saved.attempts) != _written(now):
                return False
        layout = self._layout()
        checkpoints, copies = list(known), {}
        for header in tail[0][len(known) :]:
            saved = tree.add(*header)
            if saved.parent and saved.parent.line is not saved.line and not saved.namespace:
                copies[saved] = self._step_row(("copy", saved.id))
            saved.row = self._step_row(saved.id)
            checkpoints.append(saved)
            if not is_first and saved.parent and (saved.source == "update" or saved.parent.children[1:]):
                return False
        for saved in checkpoints:
            saved.attempts = attempts.get(saved.id, ())
        self._steps.prepare(checkpoints)
        if not is_first and layout != self._layout():
            return False
        self._tell(checkpoints, copies, self._settle(checkpoints, {row[1] for row in tail[2]}))
        self._move_on(tail)
        return True

    def _layout(self) -> tuple[int, int]:
        """How many branches and plain edges are known."""
        return len(self.tree.lines), sum(map(len, self._steps.naming.edges.values()))

    def _settle(self, checkpoints: list[Saved], signalled: set[str]) -> dict[Saved, list[Question]]:
        tops = {saved.top for saved in checkpoints if saved.id in signalled}
        found = {}
        for top, inside in _under(tops, checkpoints).items():
            attempts = [each for saved in inside for each in saved.attempts]
            if any(each.interrupts or each.error for each in attempts):
                questions = settle(attempts, self._contents, went_on=top.went_on)
                found[top] = [
                    replace(each, status="dropped")
                    if each.status == "waiting" and top is not self.tree.head
                    else each
                    for each in questions
                ]
                self._interrupts[top.id] = list(map(self._interrupt, found[top]))
        return found

    def _interrupt(self, question: Question) -> Interrupt:
        attempt = question.attempt
        saved = self.tree.saved[attempt.checkpoint]
        return Interrupt(
            self._rows[saved.id, attempt.id, question.id],
            *(saved.line.row, saved.id, attempt.id, self._steps.node_of(saved, attempt), question.id),
            *(question.status, saved.time, question.value, question.response_schema),
            answer=question.answer,
        )

    def _tell(
        self, checkpoints: list[Saved], copies: dict[Saved, int], questions: dict[Saved, list[Question]]
    ) -> None:
        tasks: list[Task] = []
        steps: list[Step] = []
        for saved in checkpoints:
            branch = saved.line.row
            if saved in copies and saved.parent and saved.source == "loop":
                # The tasks that made it started from a checkpoint of another branch.
                self._steps.add_records(saved.parent, branch, steps, tasks)
                steps[-1] = steps[-1]._replace(row=copies[saved], copy_of=saved.parent.row)
            self._steps.add_records(saved, branch, steps, tasks)
            # A head's own step was told before, with the tasks that led to it.
            if not saved.written and saved.id != self._since:
                tasks += self._steps.unrecorded_tasks(saved, steps[-1])
        self._batches.append((tasks, steps))
        lines = self.tree.lines[-1:] if self._since else self.tree.lines
        open_steps = _under({line.head for line in lines if line.head}, checkpoints)
        for line in lines:
            self.branches[line.row] = self._branch(line, open_steps[line.head], questions)

    def _branch(self, line: Line, open_steps: list[Saved], questions: dict[Saved, list[Question]]) -> Branch:
        head, origin = line.head, line.origin
        attempts = [each for saved in reversed(open_steps) for each in saved.attempts]
        # What the head of a branch that was left for another went on to do belongs to that one.
        own = [] if head is None or head.children else attempts
        scheduled = self._steps.scheduled(head) if head else (channels.UNKNOWN,)
        status, reason = standing(own, questions.get(head, ()) if head else (), scheduled)
        failures = [failure for each in own if (failure := each.failure(self._contents))]
        # The siblings of a task that fails are cancelled.
        failures.sort(key=lambda failure: failure.summary.startswith("CancelledError"))
        return Branch(
            line.row,
            line.title,
            line.title,
            origin.line.row if origin else None,
            origin.row if origin else None,
            status,
            reason,
            failures[0] if status == "failed" else None,
            open_steps[-1].time if open_steps else 0.0,
        )

    def _move_on(self, tail: Tail) -> None:
        headers, tasks, signals = tail
        since = self._since = self.tree.head.id if self.tree.head else ""
        self._tail = (
            [row for row in headers if row[0] >= since],
            [row for row in tasks if row[1] >= since],
            [row for row in signals if row[1] >= since],
        )
        writes = sum([row[4].count(SEPARATOR) + 1 for row in tasks if row[1] < since])
        self._counts = self._counts[0] + len(headers) - len(self._tail[0]), self._counts[1] + writes


def _under(tops: set[Saved], checkpoints: list[Saved]) -> dict[Any, list[Saved]]:
    """Each of some checkpoints at the top, with those of the subgraphs that started from it."""
    found: defaultdict[Saved, list[Saved]] = defaultdict(list)
    for saved in checkpoints:
        if (top := saved.top if saved.host else saved) in tops:
            found[top].append(saved)
    return found


def _written(attempts: Sequence[Attempt]) -> set[object]:
    return {(each.id, each.shape.channels) for each in attempts}
