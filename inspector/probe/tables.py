"""The workspace's database, which the probe writes and the app reads. docs/workspace.md explains it."""

import sqlite3
import time
from contextlib import suppress
from pathlib import Path

FORMAT_VERSION = 1
# In the input or output of a call, `{MESSAGE_ROW: row}` stands for the message in that blob.
MESSAGE_ROW = "__message_row__"
# The error of a model call that the strict mode kept from reaching the model.
HELD_BACK = "Held back: no recorded reply"

_SCHEMA = """
CREATE TABLE threads (
    row INTEGER PRIMARY KEY AUTOINCREMENT, graph TEXT NOT NULL, id TEXT NOT NULL, title TEXT NOT NULL,
    UNIQUE (graph, id)
);
CREATE TABLE branches (
    row INTEGER PRIMARY KEY AUTOINCREMENT, thread INTEGER NOT NULL, id TEXT NOT NULL, title TEXT NOT NULL,
    parent INTEGER, forked_at INTEGER,
    status TEXT NOT NULL, reason TEXT NOT NULL DEFAULT '', failure TEXT, updated REAL NOT NULL,
    checkpoints INTEGER NOT NULL DEFAULT 0,
    UNIQUE (thread, id)
);
CREATE TABLE runs (
    row INTEGER PRIMARY KEY AUTOINCREMENT, branch INTEGER NOT NULL,
    started REAL NOT NULL, record TEXT NOT NULL, code TEXT NOT NULL
);
CREATE INDEX runs_by_branch ON runs (branch);
CREATE TABLE checkpoints (
    row INTEGER PRIMARY KEY AUTOINCREMENT, branch INTEGER NOT NULL, namespace TEXT NOT NULL, id TEXT NOT NULL,
    parent TEXT, copy_of INTEGER, run INTEGER NOT NULL, step INTEGER NOT NULL, source TEXT NOT NULL,
    time REAL NOT NULL, owner TEXT NOT NULL, host_checkpoint TEXT, host_task TEXT, next TEXT NOT NULL,
    changed TEXT NOT NULL, edited TEXT, state TEXT NOT NULL, metadata TEXT NOT NULL, body INTEGER NOT NULL
);
CREATE UNIQUE INDEX checkpoints_by_id ON checkpoints (branch, id);
CREATE INDEX checkpoints_by_namespace ON checkpoints (branch, namespace);
CREATE TABLE tasks (
    row INTEGER PRIMARY KEY AUTOINCREMENT, branch INTEGER NOT NULL, checkpoint TEXT NOT NULL,
    id TEXT NOT NULL, node TEXT NOT NULL, path TEXT NOT NULL, caller TEXT, status TEXT NOT NULL,
    ended REAL NOT NULL, seconds REAL, tokens INTEGER, keys TEXT NOT NULL, routes TEXT NOT NULL,
    gotos INTEGER NOT NULL, is_graph INTEGER NOT NULL, failure TEXT, writes INTEGER,
    run INTEGER NOT NULL, decisions TEXT NOT NULL, dropped TEXT NOT NULL, swallowed INTEGER NOT NULL,
    UNIQUE (branch, checkpoint, id)
);
CREATE TABLE interrupts (
    row INTEGER PRIMARY KEY AUTOINCREMENT, branch INTEGER NOT NULL, checkpoint TEXT NOT NULL,
    task TEXT NOT NULL, node TEXT NOT NULL, depth INTEGER NOT NULL, id TEXT NOT NULL, status TEXT NOT NULL,
    asked REAL NOT NULL, value INTEGER NOT NULL, response_schema TEXT, answered REAL, answer INTEGER
);
CREATE INDEX interrupts_by_branch ON interrupts (branch, status);
CREATE TABLE calls (
    row INTEGER PRIMARY KEY AUTOINCREMENT, branch INTEGER NOT NULL, run INTEGER NOT NULL, task TEXT NOT NULL,
    namespace TEXT NOT NULL, node TEXT NOT NULL, attempt INTEGER NOT NULL, number INTEGER NOT NULL,
    parent INTEGER, kind TEXT NOT NULL, name TEXT NOT NULL, started REAL NOT NULL, ended REAL,
    input INTEGER, output INTEGER, error TEXT, tokens_in INTEGER, tokens_out INTEGER,
    request TEXT, reused INTEGER NOT NULL
);
CREATE INDEX calls_by_branch ON calls (branch);
CREATE TABLE secret_places (
    thread INTEGER NOT NULL, blob INTEGER NOT NULL, start INTEGER NOT NULL, length INTEGER NOT NULL
);
CREATE TABLE texts (digest TEXT PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE blobs (
    row INTEGER PRIMARY KEY AUTOINCREMENT, thread INTEGER NOT NULL, digest BLOB, type TEXT NOT NULL,
    size INTEGER NOT NULL, base INTEGER, head BLOB NOT NULL, tail BLOB NOT NULL
);
CREATE INDEX blobs_by_digest ON blobs (thread, digest);
CREATE TABLE memory (
    row INTEGER PRIMARY KEY AUTOINCREMENT, scope TEXT NOT NULL, namespace TEXT NOT NULL, key TEXT NOT NULL,
    created REAL NOT NULL, updated REAL NOT NULL, indexed TEXT NOT NULL, type TEXT, value BLOB,
    UNIQUE (scope, namespace, key)
);
"""

# The recursion carries only rows, since it copies what it carries. CROSS JOIN keeps their order.
_BLOB_CHAIN = """
WITH RECURSIVE chain (row) AS (
    SELECT ? UNION ALL SELECT base FROM blobs JOIN chain USING (row) WHERE base IS NOT NULL
) SELECT type, head, tail FROM chain CROSS JOIN blobs USING (row)
"""


class NewerFormat(Exception):
    pass


def connect(path: Path | str) -> sqlite3.Connection:
    """Opens the database, creating its tables the first time. `with connection:` is a transaction."""
    connection = sqlite3.connect(path, timeout=30, isolation_level="IMMEDIATE", check_same_thread=False)
    try:
        if _version(connection) == 0:
            _create(connection)
        if _version(connection) > FORMAT_VERSION:
            raise NewerFormat
        # With a write-ahead log this loses nothing when a process is killed, and spares a sync at each step.
        connection.execute("PRAGMA synchronous = NORMAL")
        # Folding the log in does sync, and by default a fast run would do that every 80 steps.
        connection.execute("PRAGMA wal_autocheckpoint = 4000")
    except BaseException:
        connection.close()
        raise
    return connection


def connect_by_name(path: str) -> sqlite3.Connection:
    """As the probe uses it: with rows that give their columns by name."""
    connection = connect(path)
    connection.row_factory = sqlite3.Row
    return connection


def read_blob(connection: sqlite3.Connection, row: int) -> tuple[str, bytes]:
    """A value's type and bytes: its own head, then the tails of the blobs that it extends, then its own."""
    chain = connection.execute(_BLOB_CHAIN, (row,)).fetchall()
    kind, head, _ = chain[0]
    return kind, b"".join([head, *(tail for _, _, tail in reversed(chain))])


def disk_advice(error: BaseException) -> str:
    """SQLite reports a quota, or a log that cannot grow, as a mere "disk I/O error"."""
    is_full = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
    return "The disk may be full. Make room, then try again." if is_full else ""


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _create(connection: sqlite3.Connection) -> None:
    # Changing the journal does not wait for a lock, which another process's first use may hold.
    for _ in range(100):
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
            connection.execute("PRAGMA journal_mode = WAL")
            break
        time.sleep(0.01)
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Another process may have come first.
        if _version(connection) == 0:
            for statement in _SCHEMA.split(";"):
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
