"""Between the server's JSON and inert values."""

import ormsgpack
import xxhash

from inspector.model.values import Record, Value, tagged
from inspector.probe.protocol import Fields, Items, Keep, Patch
from inspector.stores.server.connection import Json

_MESSAGE_CLASSES = {
    "human": "HumanMessage",
    "ai": "AIMessage",
    "system": "SystemMessage",
    "tool": "ToolMessage",
    "function": "FunctionMessage",
    "chat": "ChatMessage",
    "remove": "RemoveMessage",
    "AIMessageChunk": "AIMessageChunk",
}
_PYDANTIC_OBJECT = 5


class ValuePool:
    """Every checkpoint comes with the whole state. Equal values become one object, so they are held once."""

    def __init__(self) -> None:
        self._values: dict[bytes, Value] = {}

    def share(self, value: Json) -> Value:
        digest = xxhash.xxh3_128_digest(ormsgpack.packb(value))
        if digest not in self._values:
            is_list = isinstance(value, list)
            self._values[digest] = [self.share(item) for item in value] if is_list else revived(value)
        return self._values[digest]


def revived(value: Json) -> Value:
    """With the classes of its messages, which are the only ones that JSON lets be told."""
    if isinstance(value, list):
        return [revived(item) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {key: revived(item) for key, item in value.items()}
    name = "additional_kwargs" in fields and _MESSAGE_CLASSES.get(str(fields.get("type")))
    return tagged(fields, name) if name else fields


def packed(value: Json) -> bytes:
    """As events carry it, for the inert decoder."""

    def as_object(record: Record) -> ormsgpack.Ext:
        return ormsgpack.Ext(_PYDANTIC_OBJECT, pack(["", record.type_name, dict(record)]))

    def pack(each: Value) -> bytes:
        return ormsgpack.packb(each, default=as_object, option=ormsgpack.OPT_PASSTHROUGH_SUBCLASS)

    return pack(revived(value))


def size_of(value: Value) -> int:
    return len(ormsgpack.packb(value))


def patched(patch: Patch, old: Value) -> Value:
    if isinstance(patch, Keep):
        return old
    if isinstance(patch, Fields):
        return {name: patched(each, old.get(name)) for name, each in patch.fields.items()}
    if isinstance(patch, Items):
        return [patched(each, None if index is None else old[index]) for index, each in patch.items]
    return patch.value


def writes_in(result: dict[str, Json]) -> list[tuple[str, Json]]:
    """A task's result holds several writes to one key under "$writes"."""
    return [
        (key, each)
        for key, value in result.items()
        for each in (value["$writes"] if isinstance(value, dict) and list(value) == ["$writes"] else [value])
    ]
