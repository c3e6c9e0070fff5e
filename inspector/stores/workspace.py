"""The threads that were run here, in the project's workspace."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from inspector.model.errors import UserError
from inspector.model.history import Branch, Call, Interrupt, Step, Task, ThreadSummary, WaitingInterrupt
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Unreadable, Value
from inspector.probe import tables, wire
from inspector.probe.description import RecordedCode
from inspector.probe.protocol import RunEnded
from inspector.stores.history import matches
from inspector.stores.home import workspace_folder
from inspector.stores.state import LazyState
from inspector.stores.thread_locks import ThreadLocks
from inspector.stores.workspace_rows import (
    BRANCH_COLUMNS,
    CALL_COLUMNS,
    STEP_COLUMNS,
    TASK_COLUMNS,
    branch_of,
    step_of,
    task_of,
)
from inspector.stores.workspace_values import WorkspaceValues

Summary = TypeVar("Summary", ThreadSummary, Branch)

_THREADS = """
SELECT totals.row, graph, totals.id, totals.title, newest.status, newest.reason, totals.updated,
    totals.branches, totals.checkpoints,
    (SELECT count(*) FROM branches JOIN interrupts ON interrupts.branch = branches.row
        WHERE branches.thread = totals.row AND interrupts.status = 'waiting')
FROM (
    SELECT threads.*, max(branches.row) AS newest, max(updated) AS updated, count(*) AS branches,
        sum(checkpoints) AS checkpoints
    FROM threads CROSS JOIN branches ON thread = threads.row
    WHERE coalesce(graph = ?, 1) AND coalesce(threads.id = ?, 1)
    GROUP BY threads.row ORDER BY max(updated) DESC LIMIT ?
) AS totals JOIN branches AS newest ON newest.row = totals.newest ORDER BY totals.updated DESC
"""
_IN_THREAD = "branch IN (SELECT row FROM branches WHERE thread = ?)"
_INTERRUPT_COLUMNS = (
    "row, branch, checkpoint, task, node, id, status, asked, value, response_schema, answered, answer"
)


class Workspace:
    can_edit = True
    has_journal = True

    def __init__(self, root: Path) -> None:
        self.folder = workspace_folder(root)
        self.path = self.folder / "workspace.sqlite"
        self.locks = ThreadLocks(self.folder / "locks")
        with self._errors():
            # Opening and closing a file that is in use would drop this process's SQLite locks on it.
            if not self.path.exists():
                self.path.touch(mode=0o600)
            self._database = tables.connect(self.path)
        self._codes: dict[str, RecordedCode] = {}
        self.values = WorkspaceValues(self._database)
        self._data_version = self._rows("PRAGMA data_version")

    def close(self) -> None:
        self._database.close()

    def size(self) -> int:
        """In bytes, once the log has been folded in."""
        return int(self._rows("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0])

    def threads(
        self,
        graph: str | None = None,
        search: str = "",
        thread_id: str | None = None,
        limit: int | None = None,
    ) -> list[ThreadSummary]:
        rows = self._rows(_THREADS, graph, thread_id, -1 if search or limit is None else limit)
        found = (self._truthful(ThreadSummary(*row), row[0]) for row in rows)
        return [each for each in found if matches(each, search)][:limit]

    def inbox(self) -> list[WaitingInterrupt]:
        query = f"SELECT {_INTERRUPT_COLUMNS} FROM interrupts WHERE status = 'waiting' ORDER BY asked"
        waiting = [self._interrupt(row) for row in self._rows(query)]
        threads = {each.row: each for each in self.threads()} if waiting else {}
        query = "SELECT thread, title FROM branches WHERE row = ?"
        places = ((each, self._rows(query, each.branch)) for each in waiting)
        return [
            WaitingInterrupt(threads[thread], title, each) for each, rows in places for thread, title in rows
        ]

    def count_waiting(self, graphs: list[str]) -> int:
        query = (
            "SELECT count(*) FROM interrupts JOIN branches ON branches.row = branch"
            " JOIN threads ON threads.row = thread"
            " WHERE interrupts.status = 'waiting' AND graph IN (SELECT value FROM json_each(?))"
        )
        return int(self._rows(query, json.dumps(graphs))[0][0])

    def refresh(self, history: ThreadHistory) -> None:
        thread = history.row
        # A first read goes by the thread's index, and later ones by the few rows at the end.
        in_thread = f"+{_IN_THREAD}" if history.last_step_row else _IN_THREAD

        def since(last: int, table: str, columns: str, amended: Iterable[int] = ()) -> sqlite3.Cursor:
            query = f"""SELECT {columns} FROM {table} WHERE row IN (
                SELECT row FROM {table} WHERE row > ? AND {in_thread} UNION ALL SELECT value FROM json_each(?)
            ) ORDER BY row"""
            return self._database.execute(query, (last, thread, json.dumps(list(amended))))

        with self._errors(), self._database:
            # One snapshot, so that no step is read without its branch or its tasks.
            self._database.execute("BEGIN")
            branches = self._rows(
                f"SELECT {BRANCH_COLUMNS} FROM branches WHERE thread = ? ORDER BY row", thread
            )
            history.branches = {row[0]: self._truthful(branch_of(row), thread) for row in branches}
            history.add_tasks(map(task_of, since(history.last_task_row, "tasks", TASK_COLUMNS)))
            history.add_calls(map(Call._make, since(history.last_call_row, "calls", CALL_COLUMNS)))
            steps = since(history.last_step_row, "checkpoints", STEP_COLUMNS, history.unsettled.values())
            history.add_steps(map(step_of, steps))
            query = f"SELECT {_INTERRUPT_COLUMNS} FROM interrupts WHERE {_IN_THREAD} ORDER BY row"
            history.interrupts = [self._interrupt(row) for row in self._rows(query, thread)]

    def state(self, step: Step) -> Mapping[str, Value]:
        rows = self._rows("SELECT state FROM checkpoints WHERE row = ?", step.row)
        return LazyState(step, json.loads(rows[0][0]) if rows else {}, self.values.get)

    def writes(self, task: Task) -> list[tuple[str, Value]]:
        try:
            return [] if task.writes is None else self.values.writes(task.writes)
        except IndexError:
            return [(key, Unreadable("deleted")) for key in task.keys]

    def sizes(self, step: Step) -> dict[str, int]:
        query = (
            "SELECT key, size FROM json_each((SELECT state FROM checkpoints WHERE row = ?))"
            " JOIN blobs ON blobs.row = value"
        )
        return dict(self._rows(query, step.row))

    def call_value(self, reference: int) -> Value:
        return self.values.of_call(reference)

    def code(self, run: int) -> RecordedCode | None:
        for (digest,) in self._rows("SELECT code FROM runs WHERE row = ?", run):
            if digest not in self._codes:
                self._codes[digest] = wire.loads(self.text(digest))
            return self._codes[digest]
        return None

    def text(self, digest: str) -> str:
        return str(self._rows("SELECT text FROM texts WHERE digest = ?", digest)[0][0])

    def secrets_in(self, thread: int) -> set[str]:
        """Those of its runs' secrets that the graph put into a value."""
        places = self._rows("SELECT blob, start, length FROM secret_places WHERE thread = ?", thread)
        with self._errors():
            found = (
                tables.read_blob(self._database, blob)[1][start : start + length]
                for blob, start, length in places
            )
            return {secret.decode(errors="replace") for secret in found}

    def run_records(self, graph: str, limit: int) -> list[Value]:
        """The newest first."""
        query = (
            "SELECT record FROM runs JOIN branches ON branches.row = branch"
            " JOIN threads ON threads.row = thread"
            " WHERE graph = ? ORDER BY runs.row DESC LIMIT ?"
        )
        return [json.loads(record) for (record,) in self._rows(query, graph, limit)]

    def last_run_record(self, branch: int) -> Value:
        rows = self._rows("SELECT record FROM runs WHERE branch = ? ORDER BY row DESC LIMIT 1", branch)
        return json.loads(rows[0][0]) if rows else {}

    def branch_rows(self, thread: int) -> list[int]:
        return [row for (row,) in self._rows("SELECT row FROM branches WHERE thread = ?", thread)]

    def branch_updated(self, branch: int) -> float | None:
        return next(
            (time for (time,) in self._rows("SELECT updated FROM branches WHERE row = ?", branch)), None
        )

    def has_changed(self) -> bool:
        """Whether another connection has written since this was last asked."""
        before, self._data_version = self._data_version, self._rows("PRAGMA data_version")
        return before != self._data_version

    def end_run(self, branch: int, end: RunEnded) -> None:
        """For a run whose probe could not say how it ended."""
        failure = end.failure and wire.dumps(end.failure)
        query = "UPDATE branches SET status = ?, reason = ?, failure = ? WHERE row = ? AND status = 'running'"
        self._write(query, end.status, end.reason, failure, branch)

    def rename_thread(self, thread: int, title: str) -> None:
        self._write("UPDATE threads SET title = ? WHERE row = ?", title, thread)

    def rename_branch(self, branch: int, title: str) -> None:
        self._write("UPDATE branches SET title = ? WHERE row = ?", title, branch)

    def delete_thread(self, thread: int) -> None:
        with self._errors():
            # Checkpoints hold secrets, so their pages are wiped, and the log that still has them is emptied.
            self._database.execute("PRAGMA secure_delete = ON")
            with self._database:
                for table in ("runs", "checkpoints", "tasks", "calls", "interrupts"):
                    self._database.execute(f"DELETE FROM {table} WHERE {_IN_THREAD}", (thread,))
                for table, column in (
                    ("blobs", "thread"),
                    ("secret_places", "thread"),
                    ("branches", "thread"),
                    ("threads", "row"),
                ):
                    self._database.execute(f"DELETE FROM {table} WHERE {column} = ?", (thread,))
            # Only as a script does it run to its end.
            self._database.executescript("PRAGMA incremental_vacuum")
            self._database.execute("PRAGMA busy_timeout = 200")
            self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self._database.execute("PRAGMA busy_timeout = 30000")

    def _truthful(self, record: Summary, thread: int) -> Summary:
        """A run that nobody holds the lock for ended with its app."""
        if record.status == "running":
            for graph, name in self._rows("SELECT graph, id FROM threads WHERE row = ?", thread):
                if not self.locks.is_held(graph, name):
                    return replace(record, status="stopped", reason="crash")
        return record

    def _interrupt(self, row: Any) -> Interrupt:
        *start, value, schema, answered, answer = row
        given = None if answer is None else self.values.get(answer)
        return Interrupt(*start, self.values.get(value), schema and json.loads(schema), answered, given)  # type: ignore[call-arg]

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with self._errors():
            return self._database.execute(query, parameters).fetchall()

    def _write(self, statement: str, *parameters: object) -> None:
        with self._errors(), self._database:
            self._database.execute(statement, parameters)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except tables.NewerFormat:
            raise UserError(
                f"{self.path} was written by a newer Graph Inspector. Upgrade to open it."
            ) from None
        except (sqlite3.DatabaseError, OSError, UnicodeEncodeError) as error:
            problem = f"Cannot use the workspace {self.path}: {error}. {tables.disk_advice(error)}"
            raise UserError(problem.rstrip()) from None
