"""The queries, which are the same for the tables of `SqliteSaver` and of `PostgresSaver`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from inspector.model.errors import UserError
from inspector.probe import names
from inspector.stores.foreign.records import Blob, Place

# Between the channels that a task wrote.
SEPARATOR = "\x1f"
AT_PLACE = "thread_id = column1 AND checkpoint_ns = column2 AND checkpoint_id = column3"
_FROM_START = "thread_id = column1 AND checkpoint_id >= column2"
_KEYS_PER_QUERY = 500
# These bound the memory that whole checkpoints take.
_CHECKPOINTS_PER_QUERY, _BYTES_PER_QUERY = 128, 16 * 2**20


class Unreachable(UserError):
    """The store cannot be read just now."""


class ThreadRow(NamedTuple):
    id: str
    newest: str
    checkpoints: int
    # The first and the last checkpoint outside subgraphs.
    first: str | None
    head: str | None
    branches: int


@dataclass(frozen=True)
class StoredCheckpoint:
    body: Blob
    # What the saver keeps outside the body.
    values: dict[str, Blob] = field(default_factory=dict)
    sends: list[Blob] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.body.data) + sum([len(blob.data) for blob in self.values.values()])


@dataclass(frozen=True)
class Dialect:
    """Pieces of SQL. `w` is a row of the writes table."""

    writes: str
    value: str
    value_size: str
    task_path: str
    channel_size: str
    joined_channels: str
    metadata: str
    # Whether the id or the first input of the thread `t` contains a text, which is given twice.
    matches: str


class Rows(ABC):
    name: str
    target: str
    sql: Dialect
    # Whether it can send a digest in place of a large value.
    can_digest = False

    @abstractmethod
    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Raises `Unreachable`."""

    @abstractmethod
    def stamp(self) -> object:
        """Differs after any write."""

    @abstractmethod
    def _checkpoints(self, places: Sequence[Place], digested: bool) -> dict[Place, StoredCheckpoint]: ...

    @abstractmethod
    def close(self) -> None: ...

    def reading(self) -> AbstractContextManager[None]:
        """Lets several queries share what they need."""
        return nullcontext()

    def threads(self, search: str, only: Sequence[str], limit: int | None) -> list[ThreadRow]:
        """`only` lists the ids to choose from, unless it is empty."""
        among = f"WHERE thread_id IN ({', '.join('?' * len(only))})" if only else ""
        top = "FROM checkpoints WHERE thread_id = page.thread_id AND checkpoint_ns = ''"
        # As in `Tree`, a branch starts wherever a checkpoint does not follow the one saved before it.
        sql = f"""
            SELECT thread_id, newest, total, (SELECT min(checkpoint_id) {top}),
                (SELECT max(checkpoint_id) {top}),
                (SELECT count(*) FROM (
                    SELECT parent_checkpoint_id AS parent,
                        lag(checkpoint_id) OVER (ORDER BY checkpoint_id) AS previous {top}
                ) AS line WHERE previous IS NULL OR parent IS NULL
                    OR (parent <> previous AND EXISTS (SELECT 1 {top} AND checkpoint_id = line.parent)))
            FROM (
                SELECT * FROM (
                    SELECT thread_id, max(checkpoint_id) AS newest, count(*) AS total FROM checkpoints
                    {among} GROUP BY thread_id
                ) AS t {f"WHERE {self.sql.matches}" if search else ""} ORDER BY newest DESC LIMIT ?
            ) AS page ORDER BY newest DESC"""
        given = [*only, *([search] * 2 if search else [])]
        return [ThreadRow._make(row) for row in self.query(sql, [*given, 2**62 if limit is None else limit])]

    def asking(self, limit: int) -> list[str]:
        """The threads whose head has an interrupt, which may since have been answered. The newest first."""
        sql = f"""
            SELECT thread_id FROM {self.sql.writes} AS w
            WHERE channel = '{names.INTERRUPT}' AND checkpoint_ns = '' AND checkpoint_id = (
                SELECT max(checkpoint_id) FROM checkpoints
                WHERE thread_id = w.thread_id AND checkpoint_ns = ''
            ) GROUP BY thread_id ORDER BY max(checkpoint_id) DESC LIMIT ?"""
        return [thread for (thread,) in self.query(sql, [limit])]

    def counts(self, thread: str, before: str) -> tuple[int, int]:
        """Of checkpoints and of writes."""
        where = "WHERE thread_id = ? AND checkpoint_id < ?"
        sql = f"SELECT (SELECT count(*) FROM checkpoints {where}), count(*) FROM {self.sql.writes} {where}"
        checkpoints, writes = self.query(sql, [thread, before] * 2)[0]
        return checkpoints, writes

    def headers(self, thread: str, since: str) -> list[tuple[str, str, str | None, bytes]]:
        """Each checkpoint's id, namespace, parent and metadata, oldest first."""
        sql = f"""
            SELECT checkpoint_id, checkpoint_ns, parent_checkpoint_id, {self.sql.metadata} FROM checkpoints
            WHERE thread_id = ? AND checkpoint_id >= ?"""
        return sorted(self.query(sql, [thread, since]))

    def metadata(self, place: Place) -> bytes:
        sql = f"""SELECT {self.sql.metadata} FROM checkpoints
            WHERE thread_id = ? AND checkpoint_ns = ? AND checkpoint_id = ?"""
        return b"".join(data for (data,) in self.query(sql, place))

    def tasks(self, thread: str, since: str) -> list[tuple[str, str, str, str, str]]:
        """Each task's namespace, checkpoint, id, path and channels."""
        return self.query(self._tasks("", "thread_id = ? AND checkpoint_id >= ?"), [thread, since])

    def tasks_of_many(self, starts: Sequence[tuple[str, str]]) -> Iterator[Any]:
        """The same for several threads, with the thread's id last."""
        return self._for_each(starts, self._tasks("wanted CROSS JOIN", _FROM_START, ", thread_id"))

    def signals(self, starts: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str, str, str, str, bytes]]:
        """The thread, checkpoint, task, channel, type and value of the writes that say how a task went.

        Those are interrupts, answers, errors, the start of each `Send`, and what may be a node's own name.
        """
        sql = f"""
            SELECT thread_id, checkpoint_id, task_id, channel, coalesce(type, 'nothing'), CASE
                WHEN channel = '{names.SENDS}' THEN substr({self.sql.value}, 1, 512) ELSE {self.sql.value} END
            FROM wanted CROSS JOIN {self.sql.writes} AS w WHERE {_FROM_START} AND (
                channel IN ('{names.INTERRUPT}', '{names.RESUME}', '{names.ERROR}', '{names.SENDS}')
                OR {self.sql.value_size} - {self.sql.channel_size} IN (1, 2)
            ) ORDER BY idx"""
        return self._for_each(starts, sql)

    def writes(
        self, places: Sequence[Place], column: str, wanted: str
    ) -> Iterator[tuple[str, str, str, Blob]]:
        """The checkpoint, task, channel and value of the writes with some "task_id" or "channel"."""
        sql = f"""
            SELECT idx, checkpoint_id, task_id, channel, coalesce(type, 'nothing'), {self.sql.value}
            FROM wanted CROSS JOIN {self.sql.writes} AS w WHERE {AT_PLACE} AND {column} = ?"""
        # A database would copy the values to sort them, and large ones through its disk.
        rows = sorted(self._for_each(places, sql, wanted), key=lambda row: row[0])
        for _, checkpoint, task, channel, kind, data in rows:
            yield checkpoint, task, channel, Blob(kind, data)

    def small_writes(self, place: Place, most_bytes: int) -> list[tuple[str, str, str, bytes | None]]:
        """The task, channel, type and value of each write from a checkpoint. A larger value is None."""
        sql = f"""
            SELECT task_id, channel, coalesce(type, 'nothing'),
                CASE WHEN {self.sql.value_size} > ? THEN NULL ELSE {self.sql.value} END
            FROM {self.sql.writes} AS w
            WHERE thread_id = ? AND checkpoint_ns = ? AND checkpoint_id = ? ORDER BY task_id, idx"""
        return self.query(sql, [most_bytes, *place])

    def routes_into(self, places: Sequence[Place]) -> Iterator[tuple[str, str]]:
        """The thread and channel of each write that led to these checkpoints."""
        sql = f"""
            SELECT w.thread_id, channel FROM (
                SELECT thread_id, checkpoint_ns, parent_checkpoint_id
                FROM wanted CROSS JOIN checkpoints WHERE {AT_PLACE}
            ) AS c CROSS JOIN {self.sql.writes} AS w WHERE w.thread_id = c.thread_id
                AND w.checkpoint_ns = c.checkpoint_ns AND checkpoint_id = parent_checkpoint_id"""
        return self._for_each(places, sql)

    def checkpoints(
        self, places: Sequence[Place], digested: bool = False
    ) -> Iterator[tuple[Place, StoredCheckpoint]]:
        """`digested` allows large values of the state to be replaced by their digests."""
        start, count = 0, 2
        while some := places[start : start + count]:
            found = self._checkpoints(some, digested)
            largest = max((each.size for each in found.values()), default=0)
            start += count
            count = min(4 * count, _CHECKPOINTS_PER_QUERY, 1 + _BYTES_PER_QUERY // (largest + 1))
            yield from found.items()

    def _tasks(self, join: str, where: str, more: str = "") -> str:
        return f"""
            SELECT checkpoint_ns, checkpoint_id, task_id, max({self.sql.task_path}),
                {self.sql.joined_channels}{more}
            FROM {join} {self.sql.writes} AS w WHERE {where}
            GROUP BY thread_id, checkpoint_ns, checkpoint_id, task_id"""

    def _for_each(self, keys: Sequence[tuple[str, ...]], sql: str, *more: object) -> Iterator[Any]:
        """Runs a query in which the table `wanted` holds the keys."""
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            some = keys[start : start + _KEYS_PER_QUERY]
            marks = ", ".join([f"({', '.join('?' * len(some[0]))})"] * len(some))
            table = f"WITH wanted AS (VALUES {marks})"
            yield from self.query(f"{table} {sql}", [*chain.from_iterable(some), *more])
