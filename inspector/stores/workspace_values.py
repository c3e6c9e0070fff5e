"""Decodes the workspace's blobs when they are needed, and keeps the latest."""

import sqlite3
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping

import ormsgpack

from inspector.model.decoding import Decoder, can_decode
from inspector.model.values import Unreadable, Value
from inspector.probe import names
from inspector.probe.tables import MESSAGE_ROW, read_blob

_MOST_KEPT_BYTES = 32 * 2**20
# Even the largest values stay for two steps' worth of keys, since every diff needs both.
_FEWEST_KEPT = 4


class WorkspaceValues:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.decoder = Decoder()
        # Gives the msgpack of a pickled or encrypted value, or None until a probe has read it.
        self.resolve: Callable[[str, bytes], bytes | None] = lambda kind, data: None
        self._database = database
        self._kept: OrderedDict[int, tuple[Value, int]] = OrderedDict()
        self._kept_bytes = 0

    def get(self, row: int) -> Value:
        if row in self._kept:
            self._kept.move_to_end(row)
            return self._kept[row][0]
        try:
            value, size = self._extended(row) or self._read(row)
        except IndexError:
            return Unreadable("deleted")
        if not isinstance(value, Unreadable):
            self._kept[row] = value, size + 200
            self._kept_bytes += size + 200
        while self._kept_bytes > _MOST_KEPT_BYTES and len(self._kept) > _FEWEST_KEPT:
            self._kept_bytes -= self._kept.popitem(last=False)[1][1]
        return value

    def mapping(self, blobs: dict[str, int]) -> Mapping[str, Value]:
        return _State(self, blobs)

    def writes(self, row: int) -> list[tuple[str, Value]]:
        stored = ormsgpack.unpackb(read_blob(self._database, row)[1])
        return [(key, self._decode(kind, data)) for key, kind, data in stored if names.is_state(key)]

    def of_call(self, row: int) -> Value:
        return self._with_messages(self.get(row))

    def _read(self, row: int) -> tuple[Value, int]:
        kind, data = read_blob(self._database, row)
        return self._decode(kind, data), len(data)

    def _extended(self, row: int) -> tuple[Value, int] | None:
        """Of a list that extends one which is at hand, only the new items are read."""
        query = "SELECT base, size, head, tail FROM blobs WHERE row = ?"
        base, size, head, tail = self._database.execute(query, (row,)).fetchall()[0]
        items = self._kept.get(base, (None,))[0]
        if type(items) is not list or head[0] not in (*range(0x90, 0xA0), 0xDC, 0xDD):
            return None
        count = (int.from_bytes(head[1:]) if len(head) > 1 else head[0] - 0x90) - len(items)
        added = self.decoder.decode(b"\xdd" + count.to_bytes(4) + tail)
        return (items + added, size) if isinstance(added, list) else None

    def _decode(self, kind: str, data: bytes) -> Value:
        if not can_decode(kind) and (exact := self.resolve(kind, data)) is not None:
            return self.decoder.decode(exact)
        return self.decoder.decode(data, kind)

    def _with_messages(self, value: Value) -> Value:
        if type(value) is list:
            return [self._with_messages(item) for item in value]
        if type(value) is not dict:
            return value
        if value.keys() == {MESSAGE_ROW}:
            return self.get(value[MESSAGE_ROW])
        return {key: self._with_messages(item) for key, item in value.items()}


class _State(Mapping[str, Value]):
    def __init__(self, values: WorkspaceValues, blobs: dict[str, int]) -> None:
        self._values = values
        self._blobs = blobs

    def __getitem__(self, key: str) -> Value:
        return self._values.get(self._blobs[key])

    def __contains__(self, key: object) -> bool:
        return key in self._blobs

    def __iter__(self) -> Iterator[str]:
        return iter(self._blobs)

    def __len__(self) -> int:
        return len(self._blobs)
