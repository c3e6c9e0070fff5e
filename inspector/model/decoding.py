"""LangGraph's msgpack and JSON to inert values. Nothing that a blob names is imported or called."""

import datetime
import gc
import json
import struct
import uuid
from pathlib import PurePosixPath, PureWindowsPath

import ormsgpack

from inspector.model.arrays import MOST_ITEMS, array_of
from inspector.model.values import Secret, Unreadable, Value, tagged

MOST_BYTES = 256 * 2**20
# LangGraph cannot write a plain value deeper than 255, and Python cannot recurse much deeper than this.
MOST_LEVELS = 300
# Each object inside another is a further copy of its bytes.
MOST_NESTED_OBJECTS = 32

_ONE_ARGUMENT, _ARGUMENTS, _KEYWORDS, _METHOD, _PYDANTIC_1, _PYDANTIC_2, _NUMPY, _DELTA_SNAPSHOT = range(8)
_MOST_REMEMBERED_BYTES = 32 * 2**20
# Roughly the memory of an item in a list or a dict, beyond its stored bytes.
_ITEM_BYTES = 64
_MALFORMED = (TypeError, ValueError, LookupError, OverflowError, AttributeError, struct.error)
_TIME_PARTS = ("hour", "minute", "second", "microsecond")
_CONTAINERS = frozenset({dict, list, tuple})


def can_decode(kind: str) -> bool:
    return kind in ("msgpack", "json", "null", "bytes", "bytearray")


class Decoder:
    """A message is in every later step too. It is decoded once and shared, so never change it."""

    def __init__(self) -> None:
        # Each with the number of levels that it has.
        self._objects: dict[tuple[int, bytes], tuple[Value, int]] = {}
        self._remembered_bytes = 0

    def decode(self, data: bytes, kind: str = "msgpack") -> Value:
        return self.weighed(data, kind)[0]

    def weighed(self, data: bytes, kind: str = "msgpack") -> tuple[Value, int]:
        """The value, and an estimate of the bytes of memory that it takes."""
        if not can_decode(kind):
            return Unreadable(f"stored as {kind}; only the graph's own serializer can read it"), 0
        if kind not in ("msgpack", "json"):
            return None if kind == "null" else data, len(data)
        if len(data) > MOST_BYTES:
            return Unreadable(f"larger than {MOST_BYTES >> 20} MB"), 0
        if self._remembered_bytes > _MOST_REMEMBERED_BYTES:
            self._objects.clear()
            self._remembered_bytes = 0
        before = self._remembered_bytes
        try:
            if kind == "json":
                _, items = _measure(json.loads(data))
                value = json.loads(data, object_hook=_from_constructor)
            else:
                value, _, items = self._unpack(data, 0)
        except (ValueError, RecursionError, MemoryError):
            return Unreadable("damaged, or nested too deeply"), 0
        # Objects that were known already cost nothing more.
        return value, len(data) + items * _ITEM_BYTES + self._remembered_bytes - before

    def _unpack(self, data: bytes, depth: int) -> tuple[Value, int, int]:
        """The value, its levels and its items. `depth` counts the objects around the data."""
        objects, inner_levels = self._objects, 0
        postponed: dict[tuple[int, bytes], None] = {}

        def on_object(code: int, payload: bytes) -> Value:
            nonlocal inner_levels
            known = objects.get((code, payload))
            if known is None:
                if depth:
                    # ormsgpack limits its recursion for each call, so nested calls could overflow the stack.
                    postponed[code, payload] = None
                    return None
                known = self._remember(code, payload, 1)
            if known[1] > inner_levels:
                inner_levels = known[1]
            return known[0]

        value = ormsgpack.unpackb(data, ext_hook=on_object, option=ormsgpack.OPT_NON_STR_KEYS)
        if not postponed:
            return value, *_measure(value, inner_levels)
        for code, payload in postponed:
            self._remember(code, payload, depth + 1)
        return self._unpack(data, depth)

    def _remember(self, code: int, data: bytes, depth: int) -> tuple[Value, int]:
        if depth > MOST_NESTED_OBJECTS:
            raise RecursionError
        payload, levels, items = self._unpack(data, depth)
        if code == _NUMPY:
            items += min(len(data), MOST_ITEMS)
        try:
            known = _inert(code, payload), levels
        except _MALFORMED:
            known = Unreadable(f"an object in an unknown form (type {code})"), 0
        self._objects[code, data] = known
        self._remembered_bytes += len(data) + items * _ITEM_BYTES
        return known


def _measure(value: Value, levels: int = 0) -> tuple[int, int]:
    """Adds the depth of plain containers, and counts their items. Objects have been measured already."""
    level, items = [value], 0
    while not _CONTAINERS.isdisjoint(map(type, level)):
        level = [each for each in level if type(each) in _CONTAINERS]
        levels += 1
        if levels > MOST_LEVELS:
            raise RecursionError
        # What the containers hold, at native speed. It may count keys too.
        level = gc.get_referents(*level)
        items += len(level)
    return levels, items


def _from_constructor(fields: dict[str, Value]) -> Value:
    """JSON blobs describe an object by the call that would make it."""
    if fields.get("lc") not in (1, 2) or fields.get("type") != "constructor":
        return fields
    try:
        *package, name = fields["id"]
        module, arguments, keywords = ".".join(package), fields.get("args", []), fields.get("kwargs", {})
        if fields.get("method") == "fromhex":
            return bytes.fromhex(*arguments)
        if name == "time" and module == "datetime":
            arguments = [dict(zip(_TIME_PARTS, arguments, strict=False))]
        elif name == "Send" and keywords:
            arguments = [keywords["node"], keywords["arg"]]
        # As in msgpack, a lone argument stands for itself, but a path's lone part is still a list of parts.
        is_lone = len(arguments) == 1 and not module.startswith("pathlib")
        return _inert(_ARGUMENTS, [module, name, arguments[0] if is_lone else arguments or keywords])
    except _MALFORMED:
        return fields


def _inert(code: int, payload: Value) -> Value:
    if code == _DELTA_SNAPSHOT:
        return payload
    if code == _NUMPY:
        return array_of(*payload)
    module, name, content = payload[:3]
    if not isinstance(name, str):
        raise TypeError(name)
    if name in ("SecretStr", "SecretBytes", "Secret"):
        return Secret(content)
    if code in (_PYDANTIC_1, _PYDANTIC_2):
        return tagged(content, name)
    return tagged(_standard_form(module, name, content), name)


def _standard_form(module: str, name: str, content: Value) -> Value:
    """The standard library's types, as Pydantic would write them in JSON and so can read them back."""
    match module.partition(".")[0], name:
        case "uuid", "UUID":
            return str(uuid.UUID(content))
        case "datetime", "date":
            return datetime.date(*content).isoformat()
        case "datetime", "time":
            return datetime.time(*(content[part] for part in _TIME_PARTS)).isoformat()
        case "datetime", "timedelta":
            return str(datetime.timedelta(*content))
        case "pathlib", _:
            return str((PureWindowsPath if "Windows" in name else PurePosixPath)(*content))
        case "re", "compile":
            return content[0]
        case "langgraph", "Send":
            return {"node": content[0], "arg": content[1]}
    return content
