"""Splits checkpoints into a blob for each channel, and decodes blobs when they are needed."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import ormsgpack

from inspector.model.decoding import MOST_BYTES, Decoder, can_decode
from inspector.model.values import Unreadable, Value
from inspector.probe import names
from inspector.stores.foreign import channels
from inspector.stores.foreign.records import Blob, Place, Resolver
from inspector.stores.foreign.rows import Rows, StoredCheckpoint
from inspector.stores.recent import Recent

DAMAGED = Unreadable("this checkpoint is damaged")


class Body(NamedTuple):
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
        self._decoder = Decoder()
        self.resolve: Resolver | None = None
        self.recent_bodies: Recent[Body] = Recent()
        self._values: Recent[Value] = Recent(48 * 2**20)

    def value(self, blob: Blob) -> Value:
        if (known := self._values.get(blob)) is not None:
            return known
        kind, data = self._readable(blob)
        value, size = self._decoder.weighed(data, kind)
        if not isinstance(value, Unreadable):
            self._values.keep(blob, value, len(blob.data) + size)
        return value

    def body(self, place: Place) -> Body | Unreadable:
        for _, body in self.bodies([place]):
            return body
        return Unreadable("deleted")

    def bodies(
        self, places: Sequence[Place], digested: bool = False
    ) -> Iterator[tuple[Place, Body | Unreadable]]:
        """In any order. The cache takes a lone one, and those that are slow to read again."""
        digested = digested and self.rows.can_digest
        unread = []
        for place in places:
            if not digested and (known := self.recent_bodies.get(place)):
                yield place, known
            else:
                unread.append(place)
        for place, stored in self.rows.checkpoints(unread, digested):
            body = self._split(stored)
            if isinstance(body, Body) and not digested and (len(places) == 1 or stored.size > 2**20):
                # Each key has a blob, a version and a name in memory.
                self.recent_bodies.keep(place, body, stored.size + 400 * len(body.values))
            yield place, body

    def _readable(self, blob: Blob) -> Blob:
        resolved = None if can_decode(blob.kind) or not self.resolve else self.resolve(blob)
        return blob if resolved is None else Blob("msgpack", resolved)

    def _split(self, stored: StoredCheckpoint) -> Body | Unreadable:
        kind, data = self._readable(stored.body)
        if not can_decode(kind) or len(data) > MOST_BYTES:
            refusal: Unreadable = self._decoder.decode(data, kind)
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
            if {*map(type, tables)} == {dict} and {*map(type, chain(*tables))} <= {str}:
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
