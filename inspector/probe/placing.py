"""Finds the branch on which a program's own run belongs. The program's checkpointer is the truth."""

import json
import sqlite3
from dataclasses import dataclass

from langgraph.checkpoint.serde.base import SerializerProtocol

from .branching import find_thread, moment_of, start_branch, start_over, start_thread
from .journal import Journal
from .protocol import ForkPoint

# In the record of a run that the program started.
BY_PROGRAM = "by_program"

_IN_THREAD = "SELECT checkpoints.* FROM checkpoints JOIN branches ON branches.row = branch WHERE thread = ?"


@dataclass(frozen=True)
class Origin:
    """The checkpoint that a run starts from."""

    id: str
    parent: str | None
    step: int
    # The ids of the interrupts that the run answers.
    answers: tuple[str, ...]


def place_run(
    database: sqlite3.Connection,
    serde: SerializerProtocol,
    graph: str,
    thread: str,
    title: str,
    origin: Origin | None,
    *,
    is_alone: bool,
) -> Journal:
    """Unless it `is_alone`, something else is running the thread, and it must have a branch of its own."""
    known = find_thread(database, graph, thread)
    if known is None:
        return Journal(database, serde, *start_thread(database, graph, thread, title))
    link = _link(database, known, origin) if origin else None
    if origin is None or link is None:
        # A checkpointer in memory forgets its threads between two runs of a script.
        return Journal(database, serde, known, start_over(database, known, title))
    source = Journal(database, serde, known, link["branch"])
    if link["id"] != origin.id:
        is_next = link["id"] == origin.parent
        title = "changed by the program" if is_next else "after steps that were not watched"
        return start_branch(source, moment_of(source, ForkPoint(link["row"])), title)[0]
    if is_alone and _was_left_at(source, origin.id):
        return source
    point = ForkPoint(link["row"], interrupt=_first_answered(source, origin.answers))
    return start_branch(source, moment_of(source, point), "run by the program")[0]


def stands_for(head: sqlite3.Row, checkpoint: str) -> bool:
    """A `Command`'s update is a step of its own here, though LangGraph saves no checkpoint for it."""
    return checkpoint in (head["id"], json.loads(head["metadata"]).get("stands_for"))


def _link(database: sqlite3.Connection, thread: int, origin: Origin) -> sqlite3.Row | None:
    """The origin as the program last had it, else its parent, else the program's last step before it."""
    query = (
        f"{_IN_THREAD} AND namespace = '' AND checkpoints.id <= ? AND step <= ? AND EXISTS (SELECT 1"
        f" FROM runs WHERE runs.branch = checkpoints.branch AND json_extract(record, '$.{BY_PROGRAM}'))"
        " ORDER BY checkpoints.id = ? DESC, checkpoints.id IS ? DESC, checkpoints.row DESC LIMIT 1"
    )
    row: sqlite3.Row | None = database.execute(
        query, (thread, origin.id, origin.step, origin.id, origin.parent)
    ).fetchone()
    return row


def _was_left_at(journal: Journal, checkpoint: str) -> bool:
    """The window may have answered an interrupt without reaching another step."""
    query = "SELECT record FROM runs WHERE branch = ? ORDER BY row DESC LIMIT 1"
    (record,) = journal.database.execute(query, (journal.branch,)).fetchone()
    head = journal.head()
    return BY_PROGRAM in json.loads(record) and head is not None and stands_for(head, checkpoint)


def _first_answered(journal: Journal, ids: tuple[str, ...]) -> int | None:
    query = (
        "SELECT row FROM interrupts WHERE branch = ? AND id IN (SELECT value FROM json_each(?))"
        " ORDER BY answered IS NULL, answered LIMIT 1"
    )
    row = journal.database.execute(query, (journal.branch, json.dumps(ids))).fetchone()
    return row[0] if row else None
