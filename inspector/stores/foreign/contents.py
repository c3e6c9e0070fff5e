"""Splits checkpoints into a blob for each channel, and decodes blobs when they are needed."""

import json
from collections import OrderedDict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import ormsgpack

from inspector.model.decoding import MOST_BYTES, Decoder, can_decode
from inspector.model.values import Unreadable, Value
from inspector.probe import names
from inspector.stores.foreign import channels
from inspector.stores.foreign.records import Blob, Place, Resolver
from inspector.stores.foreign.rows import Rows, StoredCheckpoint

T = TypeVar("T")
DAMAGED = Unreadable("this checkpoint is damaged")
_MOST_KEPT_BYTES = 16 * 2**20
# Even the largest stay for two steps, since every diff needs both.
_FEWEST_KEPT = 4


class Recent(Generic[T]):
    """The entries that were used last, up to a total size."""

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._size = 0

    def get(self, key: Hashable) -> T | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def keep(self, key: Hashable, entry: T, size: int) -> None:
        self._size += size + 300 - self._entries.pop(key, (entry, 0))[1]
        self._entries[key] = entry, size + 300
        while self._size > _MOST_KEPT_BYTES and len(self._entries) > _FEWEST_KEPT:
            self._size -= self._entries.popitem(last=False)[1][1]


@dataclass(frozen=True)
class Body:
    values: dict[str, Blob]
    # All else, in which objects are still packed, and the type that it was stored as.
    rest: dict[str, Value]
    kind: str

    @property
    def state(self) -> dict[str, Blob]:
        has_marks = self.rest.get("v") in (1, 2)
        return {
            key: blob
            for key, blob in self.values.items()
            if channels.is_state(key) and not (has_marks and channels.is_node_mark(key, blob))
        }


class Contents:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.decoder = Decoder()
        self.resolve: Resolver | None = None
        self.recent_bodies: Recent[Body] = Recent()
        self._values: Recent[Value] = Recent()

    def value(self, blob: Blob) -> Value:
        if (known := self._values.get(blob)) is not None:
            return known
        kind, data = self._readable(blob)
        value = self.decoder.decode(data, kind)
        if not isinstance(value, Unreadable):
            self._values.keep(blob, value, len(data))
        return value

    def body(self, place: Place) -> Body | Unreadable:
        if known := self.recent_bodies.get(place):
            return known
        for _, body in self.bodies([place]):
            if isinstance(body, Body):
                self.recent_bodies.keep(place, body, sum(len(blob.data) for blob in body.values.values()))
            return body
        return Unreadable("deleted")

    def bodies(
        self, places: Sequence[Place], digested: bool = False
    ) -> Iterator[tuple[Place, Body | Unreadable]]:
        for place, stored in self.rows.checkpoints(places, digested):
            yield place, self._split(stored)

    def _readable(self, blob: Blob) -> Blob:
        resolved = None if can_decode(blob.kind) or not self.resolve else self.resolve(blob)
        return blob if resolved is None else Blob("msgpack", resolved)

    def _split(self, stored: StoredCheckpoint) -> Body | Unreadable:
        kind, data = self._readable(stored.body)
        if not can_decode(kind) or len(data) > MOST_BYTES:
            refusal: Unreadable = self.decoder.decode(data, kind)
            return refusal
        try:
            rest = json.loads(data) if kind == "json" else _unpack(data)
            values = {str(key): pack(value, kind) for key, value in rest.get("channel_values", {}).items()}
            # Sends moved into a channel after 0.4.
            if sends := rest.pop("pending_sends", None):
                values[names.SENDS] = pack(sends, kind)
            elif stored.sends:
                values[names.SENDS] = pack([_unpack(each.data) for each in stored.sends], "msgpack")
            tables = (rest["channel_versions"], rest["versions_seen"], *rest["versions_seen"].values())
            if all(type(table) is dict and all(type(name) is str for name in table) for table in tables):
                return Body(values | stored.values, rest | {"channel_values": {}}, kind)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError, MemoryError):
            pass
        return DAMAGED


def pack(value: Value, kind: str) -> Blob:
    if kind == "json":
        return Blob(kind, json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    return Blob(kind, ormsgpack.packb(value, option=ormsgpack.OPT_NON_STR_KEYS))


def _unpack(data: bytes) -> Value:
    return ormsgpack.unpackb(data, ext_hook=ormsgpack.Ext, option=ormsgpack.OPT_NON_STR_KEYS)
