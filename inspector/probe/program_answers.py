"""Records a program's `Command(resume=...)` as the answer to the interrupt that takes it."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from langgraph.pregel._utils import is_xxh3_128_hexdigest
from langgraph.types import Command

from . import names
from .journal import Journal
from .protocol import Answer


class ProgramAnswers:
    def __init__(self, journal: Journal, given: Any) -> None:
        self._journal = journal
        self._resume = given.resume if isinstance(given, Command) else None
        self._time = time.time()
        # By task: the interrupt's row, and how many answers the task had before.
        self._given: dict[str, tuple[int, int]] = {}

    def give(self) -> None:
        """To the interrupts that wait, so that they leave the inbox while their nodes run."""
        if self._resume is None:
            return
        with self._journal.transaction():
            query = "SELECT row, id, task FROM interrupts WHERE branch = ? AND status = 'waiting'"
            waiting = self._journal.database.execute(query, (self._journal.branch,)).fetchall()
            by_id = isinstance(self._resume, dict) and all(map(_is_interrupt_id, self._resume))
            for row, name, task in waiting:
                if name in self._resume if by_id else len(waiting) == 1:
                    self._given[task] = row, self._count_answers(task)
                    value = self._resume[name] if by_id else self._resume
                    self._journal.add_answer(Answer(row, value), self._time)

    def note_used(self, task: str, answers: Sequence[Any]) -> None:
        """At a checkpoint that was answered before, LangGraph uses the old answer."""
        row, earlier = self._given.pop(task, (0, len(answers)))
        if earlier < len(answers):
            with self._journal.transaction():
                self._journal.add_answer(Answer(row, answers[earlier]), self._time)

    def add_earlier(
        self, checkpoint: str, task: str, node: str, depth: int, saved: Mapping[str, Any]
    ) -> None:
        """One that was raised unwatched. Enclosing tasks report it first, then the one that asked."""
        journal, asked = self._journal, saved[names.INTERRUPT]
        if self._resume is None:
            return
        with journal.transaction():
            for question in asked if isinstance(asked, list | tuple) else [asked]:
                same = "FROM interrupts WHERE branch = ? AND id = ?"
                journal.database.execute(f"DELETE {same} AND depth < ?", (journal.branch, question.id, depth))
                if journal.database.execute(f"SELECT 1 {same}", (journal.branch, question.id)).fetchone():
                    continue
                for answer in saved.get(names.RESUME, ())[self._count_answers(task) :]:
                    row = journal.add_interrupt(checkpoint, task, node, depth, question)
                    journal.add_answer(Answer(row, answer), self._time - 1)
                journal.add_interrupt(checkpoint, task, node, depth, question)
        self.give()

    def _count_answers(self, task: str) -> int:
        query = "SELECT count(*) FROM interrupts WHERE branch = ? AND task = ? AND status = 'answered'"
        return int(self._journal.database.execute(query, (self._journal.branch, task)).fetchone()[0])


def _is_interrupt_id(key: Any) -> bool:
    return isinstance(key, str) and is_xxh3_128_hexdigest(key)
