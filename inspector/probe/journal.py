"""Writes one branch's rows: what LangGraph saves, and what it does not."""

import json
import sqlite3
import threading
import time
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.types import Interrupt

from . import names, wire
from .blobs import Blobs, Serialized, Write
from .description import Failure
from .exact_copies import ExactCopies
from .failures import Refusal
from .notebook import TaskNotes
from .protocol import Answer, RunEnded


@lru_cache
def json_list(*items: Hashable) -> str:
    """A loop gives the same short lists step after step."""
    return json.dumps(items)


@cache
def _insertion(table: str, *columns: str) -> str:
    return f"INSERT OR REPLACE INTO {table} (branch, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})"


class Journal:
    def __init__(
        self, database: sqlite3.Connection, serde: SerializerProtocol, thread: int, branch: int
    ) -> None:
        self.database = database
        self.serde = serde
        self.thread = thread
        self.branch = branch
        self.run = 0
        self.blobs = Blobs(database, thread, serde)
        self.exact = ExactCopies(self.blobs, serde)
        # By key, the latest string with its stored form. Unlike other values, it cannot change in place.
        self.texts: dict[str, tuple[str, Serialized]] = {}
        # The id of the checkpoint saved last, with the blob of each key. The next is compared with it.
        self.latest: tuple[str, dict[str, int]] | None = None
        self.lock = threading.RLock()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.lock:
            try:
                with self.database:
                    yield
            except BaseException:
                self.blobs.forget()
                self.latest = None
                raise

    def insert(self, table: str, **columns: Any) -> int:
        statement = _insertion(table, *columns)
        return self.database.execute(statement, (self.branch, *columns.values())).lastrowid or 0

    def begin_run(self, record: str, code: str, *, is_recorded: bool = True) -> None:
        self.run = self.insert("runs", started=time.time(), record=record, code=code)
        # Steps that ran elsewhere belong to no run here.
        self.run = self.run if is_recorded else 0
        self.set_status(RunEnded("running"))

    def set_status(self, end: RunEnded) -> None:
        self.database.execute(
            "UPDATE branches SET status = ?, reason = ?, failure = ?, updated = ? WHERE row = ?",
            (end.status, end.reason, end.failure and wire.dumps(end.failure), time.time(), self.branch),
        )

    def add_task(
        self,
        checkpoint: str,
        task: str,
        notes: TaskNotes,
        status: str,
        *,
        path: str = "",
        writes: Sequence[tuple[str, Serialized]] = (),
        routes: Sequence[tuple[str, bool]] = (),
        failure: Failure | None = None,
    ) -> int:
        """Returns the row of its writes, or 0."""
        ended = notes.ended or time.time()
        written = self.blobs.add_writes(writes) if writes else 0
        self.insert(
            "tasks",
            checkpoint=checkpoint,
            id=task,
            node=notes.node,
            path=path,
            caller=notes.caller,
            status=status,
            ended=ended,
            seconds=notes.started and ended - notes.started,
            tokens=notes.tokens,
            keys=json_list(*dict.fromkeys(key for key, _ in writes if names.is_state(key))),
            routes=json_list(*routes),
            gotos=notes.gotos,
            is_graph=notes.is_graph,
            run=self.run,
            decisions=json_list(*notes.decisions),
            dropped=json_list(*notes.dropped),
            swallowed=notes.interrupted and status == "done",
            failure=failure and wire.dumps(failure),
            writes=written or None,
        )
        if status == "done":
            self.database.execute(
                "DELETE FROM interrupts WHERE branch = ? AND status = 'waiting' AND task = ?",
                (self.branch, task),
            )
        return written

    def load_writes(self, row: int) -> list[Write]:
        channels, values = map(list, zip(*self.blobs.load_writes(row), strict=True))
        self.exact.restore(row, values)
        return list(zip(channels, values, strict=True))

    def add_interrupt(self, checkpoint: str, task: str, node: str, depth: int, interrupt: Interrupt) -> int:
        """An interrupt reaches every task that encloses it. It belongs to the deepest, which asked."""
        same = "FROM interrupts WHERE branch = ? AND status = 'waiting' AND id = ?"
        known = self.database.execute(
            f"SELECT row, depth, asked {same}", (self.branch, interrupt.id)
        ).fetchone()
        if known and known["depth"] > depth:
            return int(known["row"])
        schema = getattr(interrupt, "response_schema", None)
        return self.insert(
            "interrupts",
            row=known["row"] if known else None,
            checkpoint=checkpoint,
            task=task,
            node=node,
            depth=depth,
            id=interrupt.id,
            status="waiting",
            asked=known["asked"] if known else time.time(),
            value=self.blobs.add(self.serde.dumps_typed(interrupt.value)),
            response_schema=None if schema is None else json.dumps(schema, default=repr),
        )

    def add_answer(self, answer: Answer, when: float | None = None) -> None:
        """Also replaces an answer that made its task fail, which would otherwise jam the thread."""
        updated = self.database.execute(
            "UPDATE interrupts SET status = 'answered', answered = ?, answer = ?"
            " WHERE row = ? AND branch = ?",
            (
                when or time.time(),
                self.blobs.add(self.serde.dumps_typed(answer.value)),
                answer.interrupt,
                self.branch,
            ),
        )
        if not updated.rowcount:
            raise Refusal("That interrupt no longer waits for an answer.")

    def drop_waiting_interrupts(self) -> None:
        self.database.execute(
            "UPDATE interrupts SET status = 'dropped' WHERE branch = ? AND status = 'waiting'", (self.branch,)
        )

    def has_waiting_interrupts(self) -> bool:
        query = "SELECT 1 FROM interrupts WHERE branch = ? AND status = 'waiting'"
        return self.database.execute(query, (self.branch,)).fetchone() is not None

    def head(self, namespace: str = "") -> sqlite3.Row | None:
        query = "SELECT * FROM checkpoints WHERE branch = ? AND namespace = ? ORDER BY row DESC LIMIT 1"
        row: sqlite3.Row | None = self.database.execute(query, (self.branch, namespace)).fetchone()
        return row

    def find(self, checkpoint: str | None) -> sqlite3.Row | None:
        """A checkpoint of this branch, or else of the nearest branch that it stems from."""
        branch = self.branch
        while branch is not None and checkpoint is not None:
            query = "SELECT * FROM checkpoints WHERE branch = ? AND id = ?"
            row: sqlite3.Row | None = self.database.execute(query, (branch, checkpoint)).fetchone()
            if row:
                return row
            (branch,) = self.database.execute(
                "SELECT parent FROM branches WHERE row = ?", (branch,)
            ).fetchone()
        return None

    def tasks_of(self, checkpoint: sqlite3.Row) -> list[sqlite3.Row]:
        """The tasks that started from a checkpoint, in the order in which their writes apply."""
        query = "SELECT * FROM tasks WHERE branch = ? AND checkpoint = ? ORDER BY path, id"
        return self.database.execute(query, (checkpoint["branch"], checkpoint["id"])).fetchall()

    def answers_at(self, checkpoint: sqlite3.Row) -> dict[str, list[Any]]:
        query = (
            "SELECT task, answer FROM interrupts WHERE branch = ? AND status = 'answered' AND checkpoint = ?"
            " ORDER BY row"
        )
        answers: dict[str, list[Any]] = {}
        for task, answer in self.database.execute(query, (checkpoint["branch"], checkpoint["id"])).fetchall():
            answers.setdefault(task, []).append(self.blobs.load(answer))
        return answers
