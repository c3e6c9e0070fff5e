"""Starts threads and branches. A new branch is its parent as it stood at one moment."""

import sqlite3
import time
from dataclasses import dataclass

from . import names
from .failures import Refusal
from .journal import Journal
from .protocol import ForkPoint

MAIN = "main"


@dataclass(frozen=True)
class Moment:
    """What a branch must have of its own to go on from one moment. The rest it reads through its parent."""

    checkpoint: sqlite3.Row
    # The latest checkpoint of each namespace that was still in use.
    heads: list[sqlite3.Row]
    finished_tasks: list[sqlite3.Row]
    answered: list[sqlite3.Row]
    reopened: sqlite3.Row | None


def start_thread(database: sqlite3.Connection, graph: str, thread: str, title: str) -> tuple[int, int]:
    cursor = database.execute(
        "INSERT INTO threads (graph, id, title) VALUES (?, ?, ?)", (graph, thread, title)
    )
    row = cursor.lastrowid or 0
    return row, _add_branch(database, row, MAIN, MAIN, None)


def find_thread(database: sqlite3.Connection, graph: str, thread: str) -> int | None:
    found = database.execute("SELECT row FROM threads WHERE graph = ? AND id = ?", (graph, thread)).fetchone()
    return found[0] if found else None


def start_over(database: sqlite3.Connection, thread: int, title: str) -> int:
    """A branch that shares no step with the thread's others."""
    return _add_branch(database, thread, f"start-{_count_branches(database, thread)}", title, None)


def find_row(database: sqlite3.Connection, table: str, row: int) -> sqlite3.Row:
    found: sqlite3.Row | None = database.execute(f"SELECT * FROM {table} WHERE row = ?", (row,)).fetchone()
    if found is None:
        raise Refusal("That step no longer exists. Its thread may have been deleted.")
    return found


def moment_of(source: Journal, point: ForkPoint) -> Moment:
    database = source.database
    checkpoint = find_row(database, "checkpoints", point.checkpoint)
    reopened = None if point.interrupt is None else find_row(database, "interrupts", point.interrupt)
    cut = (reopened["answered"] or time.time()) if reopened else checkpoint["time"]

    heads = {checkpoint["namespace"]: checkpoint}
    hosts, inner = set(), checkpoint
    while outer := source.find(inner["host_checkpoint"]):
        hosts.add(inner["host_task"])
        heads[outer["namespace"]] = inner = outer
    query = (
        "SELECT *, max(row) FROM checkpoints WHERE branch = ? AND namespace > '' AND time < ?"
        " GROUP BY namespace ORDER BY length(namespace)"
    )
    in_use = {head["id"] for head in heads.values()}
    for other in database.execute(query, (source.branch, cut)).fetchall():
        is_live = names.outlives_its_task(other["namespace"]) or other["host_checkpoint"] in in_use
        if is_live and other["namespace"] not in heads:
            heads[other["namespace"]] = other
            in_use.add(other["id"])

    begun = [head for head in heads.values() if reopened or head is not checkpoint]
    finished = [
        task
        for head in begun
        for task in source.tasks_of(head)
        if task["writes"] and task["ended"] < cut and task["id"] not in hosts
    ]
    query = "SELECT * FROM interrupts WHERE branch = ? AND status = 'answered' AND answered < ? ORDER BY row"
    begun_ids = {head["id"] for head in begun}
    answered = [
        row for row in database.execute(query, (source.branch, cut)) if row["checkpoint"] in begun_ids
    ]
    return Moment(
        checkpoint, sorted(heads.values(), key=lambda head: head["row"]), finished, answered, reopened
    )


def start_branch(source: Journal, moment: Moment, title: str) -> tuple[Journal, int | None]:
    """Returns the branch, and the row of the interrupt that it asks again.

    Copies keep their ids, so tasks keep theirs, and a subgraph finds its namespace and goes on inside.
    """
    database = source.database
    number = _count_branches(database, source.thread)
    branch = _add_branch(database, source.thread, f"fork-{number}", title, moment)
    journal = Journal(database, source.serde, source.thread, branch)
    for head in moment.heads:
        _copy(journal, "checkpoints", head, copy_of=head["copy_of"] or head["row"])
    for task in moment.finished_tasks:
        _copy(journal, "tasks", task)
    for answer in moment.answered:
        _copy(journal, "interrupts", answer)
    if moment.reopened is None:
        return journal, None
    return journal, _copy(
        journal, "interrupts", moment.reopened, status="waiting", answered=None, answer=None
    )


def _count_branches(database: sqlite3.Connection, thread: int) -> int:
    return int(database.execute("SELECT count(*) FROM branches WHERE thread = ?", (thread,)).fetchone()[0])


def _add_branch(
    database: sqlite3.Connection, thread: int, name: str, title: str, moment: Moment | None
) -> int:
    parent = forked_at = None
    if moment:
        parent = moment.checkpoint["branch"]
        # Steps that ran beside it before the cut are part of the branch's past too.
        forked_at = max(head["row"] for head in moment.heads)
    cursor = database.execute(
        "INSERT INTO branches (thread, id, title, parent, forked_at, status, updated)"
        " VALUES (?, ?, ?, ?, ?, 'stopped', ?)",
        (thread, name, title or name, parent, forked_at, time.time()),
    )
    return cursor.lastrowid or 0


def _copy(journal: Journal, table: str, row: sqlite3.Row, **changes: object) -> int:
    columns = {name: value for name, value in dict(row).items() if name not in ("row", "branch", "max(row)")}
    return journal.insert(table, **{**columns, **changes})
