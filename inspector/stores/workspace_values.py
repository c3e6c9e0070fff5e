"""Decodes the workspace's blobs when they are needed, and keeps the latest."""

import sqlite3
from collections.abc import Callable

import ormsgpack

from inspector.model.decoding import Decoder, can_decode
from inspector.model.values import Unreadable, Value
from inspector.probe import names
from inspector.probe.tables import MESSAGE_ROW, read_blob
from inspector.stores.recent import Recent

_LIST_MARKS = (*range(0x90, 0xA0), 0xDC, 0xDD)


class WorkspaceValues:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.decoder = Decoder()
        # Gives the msgpack of a pickled or encrypted value, or None until a probe has read it.
        self.resolve: Callable[[str, bytes], bytes | None] = lambda kind, data: None
        self._database = database
        # Each with the memory that it takes.
        self._values: Recent[tuple[Value, int]] = Recent(48 * 2**20)
        self._writes: Recent[list[tuple[str, Value]]] = Recent()

    def get(self, row: int) -> Value:
        if known := self._values.get(row):
            return known[0]
        try:
            value, size = self._read(row)
        except IndexError:
            return Unreadable("deleted")
        if not isinstance(value, Unreadable):
            self._values.keep(row, (value, size), size)
        return value

    def writes(self, row: int) -> list[tuple[str, Value]]:
        if (known := self._writes.get(row)) is None:
            stored = ormsgpack.unpackb(read_blob(self._database, row)[1])
            found = [(key, *self._decode(kind, data)) for key, kind, data in stored if names.is_state(key)]
            known = [(key, value) for key, value, _ in found]
            if not any(isinstance(value, Unreadable) for _, value in known):
                self._writes.keep(row, known, sum(size for *_, size in found))
        return known

    def of_call(self, row: int) -> Value:
        return self._with_messages(self.get(row))

    def _read(self, row: int) -> tuple[Value, int]:
        """Of a list that extends one which is at hand, only the new items are read."""
        query = "SELECT base, head, tail FROM blobs WHERE row = ? AND base IS NOT NULL"
        for base, head, tail in self._database.execute(query, (row,)).fetchall():
            items, size = self._values.get(base) or (None, 0)
            if type(items) is list and head[0] in _LIST_MARKS:
                count = (int.from_bytes(head[1:]) if len(head) > 1 else head[0] - 0x90) - len(items)
                added, more = self.decoder.weighed(b"\xdd" + count.to_bytes(4) + tail)
                if isinstance(added, list):
                    return items + added, size + more
        return self._decode(*read_blob(self._database, row))

    def _decode(self, kind: str, data: bytes) -> tuple[Value, int]:
        if not can_decode(kind) and (exact := self.resolve(kind, data)) is not None:
            return self.decoder.weighed(exact)
        return self.decoder.weighed(data, kind)

    def _with_messages(self, value: Value) -> Value:
        if type(value) is list:
            return [self._with_messages(item) for item in value]
        if type(value) is not dict:
            return value
        if value.keys() == {MESSAGE_ROW}:
            return self.get(value[MESSAGE_ROW])
        return {key: self._with_messages(item) for key, item in value.items()}
