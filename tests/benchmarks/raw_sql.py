"""The floor of reading history: SQL on `SqliteSaver`'s tables, without state values."""

import sqlite3
from contextlib import closing

from tests.benchmarks.timing import timed

_STEPS = """
    SELECT checkpoint_id, parent_checkpoint_id, metadata FROM checkpoints
    WHERE thread_id = 'long' ORDER BY checkpoint_id"""
_THREADS = """
    SELECT thread_id, checkpoint_id, metadata, (
        SELECT group_concat(channel) FROM writes AS w
        WHERE (w.thread_id, w.checkpoint_ns, w.checkpoint_id) = (c.thread_id, '', c.checkpoint_id)
    ) FROM checkpoints AS c WHERE (thread_id, checkpoint_ns, checkpoint_id) IN (
        SELECT thread_id, '', max(checkpoint_id) FROM checkpoints WHERE checkpoint_ns = '' GROUP BY thread_id
    ) ORDER BY checkpoint_id DESC"""


def open_thread(project, repeats, n):
    return _time(project, repeats, _STEPS, n)


def list_threads(project, repeats, n):
    return _time(project, repeats, _THREADS, n)


def _time(project, repeats, query, rows):
    timings = []
    for _ in range(repeats):
        with timed(timings), closing(sqlite3.connect(project / "store.sqlite")) as connection:
            assert len(connection.execute(query).fetchall()) >= rows
    return timings
