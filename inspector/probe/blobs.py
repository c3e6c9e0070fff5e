"""Stores each distinct value of a thread once, and of a list that grew only what was added."""

import sqlite3
from collections.abc import Sequence
from typing import Any

import ormsgpack
from langgraph.checkpoint.serde.base import SerializerProtocol
from xxhash import xxh3_128_digest

from .tables import read_blob

Serialized = tuple[str, bytes]
Write = tuple[str, Any]

_WORTH_EXTENDING = 1024
_WORTH_SHARING = 256 * 1024
_WRITES = "writes"


class Blobs:
    """The caller holds the lock and the transaction."""

    def __init__(self, database: sqlite3.Connection, thread: int, serde: SerializerProtocol) -> None:
        self._database = database
        self._thread = thread
        self._serde = serde
        # Those of the run that have not yet turned up in a value.
        self.secrets: set[bytes] = set()
        self._latest: dict[str, tuple[int, Serialized]] = {}

    def add(self, value: Serialized) -> int:
        return self._insert(None, value)

    def add_once(self, value: Serialized, previous: tuple[int, Serialized] | None = None) -> int:
        """Equal values get one row. `previous` is one that this value may extend."""
        kind, data = value
        digest = xxh3_128_digest(data) + kind.encode()
        if known := self._rows_with(digest):
            return known[0]
        if previous and (start := _head_size(value)):
            old_items = memoryview(previous[1][1])[_head_size(previous[1]) :]
            if (
                _head_size(previous[1])
                and len(old_items) >= _WORTH_EXTENDING
                and data.startswith(old_items, start)
            ):
                return self._insert(digest, value, previous[0], range(start, start + len(old_items)))
        return self._insert(digest, value)

    def add_state(self, key: str, value: Serialized) -> int:
        """Comparing two of its rows tells whether a key changed."""
        previous = self._latest.get(key)
        if previous is None or previous[1] != value:
            self._latest[key] = self.add_once(value, previous), value
        return self._latest[key][0]

    def add_writes(self, writes: Sequence[tuple[str, Serialized]]) -> int:
        """A large value is often the key's next one too, so it gets a row that both can use."""
        entries = [(channel, *value) for channel, value in writes]
        data = ormsgpack.packb(entries)
        if len(data) < _WORTH_SHARING:
            return self.add((_WRITES, data))
        index = max(range(len(writes)), key=lambda each: len(entries[each][2]))
        channel, largest = writes[index]
        end = len(data) - sum(len(ormsgpack.packb(each)) for each in entries[index + 1 :])
        shared = range(end - len(largest[1]) + _head_size(largest), end)
        return self._insert(None, (_WRITES, data), self.add_once(largest, self._latest.get(channel)), shared)

    def add_labelled(self, label: str, value: Serialized) -> None:
        self._insert(label.encode(), value)

    def labelled(self, label: str) -> list[Serialized]:
        return [self.read(row) for row in self._rows_with(label.encode())]

    def read(self, row: int) -> Serialized:
        return read_blob(self._database, row)

    def load(self, row: int) -> Any:
        return self._serde.loads_typed(self.read(row))

    def load_state(self, key: str, row: int) -> Any:
        value = self.read(row)
        self._latest[key] = row, value
        return self._serde.loads_typed(value)

    def load_writes(self, row: int) -> list[Write]:
        writes = ormsgpack.unpackb(self.read(row)[1])
        return [(channel, self._serde.loads_typed((kind, data))) for channel, kind, data in writes]

    def forget(self) -> None:
        """After a rollback, the remembered rows may not exist."""
        self._latest.clear()

    def _rows_with(self, digest: bytes) -> list[int]:
        query = "SELECT row FROM blobs WHERE thread = ? AND digest = ?"
        return [row for (row,) in self._database.execute(query, (self._thread, digest))]

    def _insert(
        self, digest: bytes | None, value: Serialized, base: int | None = None, shared: range | None = None
    ) -> int:
        """`shared` is the part of the value that its `base` holds."""
        kind, data = value
        start, end = (_head_size(value),) * 2 if shared is None else (shared.start, shared.stop)
        cursor = self._database.execute(
            "INSERT INTO blobs (thread, digest, type, size, base, head, tail) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (self._thread, digest, kind, len(data), base, data[:start], memoryview(data)[end:]),
        )
        # The app can then mask a secret that the graph copied, without a second copy being kept.
        for secret in [each for each in self.secrets if _holds(data, each, start, end)]:
            self.secrets.discard(secret)
            place = (self._thread, cursor.lastrowid, data.index(secret), len(secret))
            self._database.execute("INSERT INTO secret_places VALUES (?, ?, ?, ?)", place)
        return cursor.lastrowid or 0


def _holds(data: bytes, part: bytes, start: int, end: int) -> bool:
    """What lies between `start` and `end` has been searched before."""
    return data.find(part, max(end - len(part), 0)) >= 0 or data.find(part, 0, start + len(part)) >= 0


def _head_size(value: Serialized) -> int:
    """The bytes in which a msgpack array or map gives its length, or 0 for any other value."""
    kind, data = value
    if kind != "msgpack":
        return 0
    return 1 if 0x80 <= data[0] <= 0x9F else {0xDC: 3, 0xDD: 5, 0xDE: 3, 0xDF: 5}.get(data[0], 0)
