"""LangGraph's msgpack to inert values. Nothing that a blob names is imported or called."""

import datetime
import uuid
from pathlib import PurePosixPath, PureWindowsPath

import ormsgpack

from inspector.model.values import Secret, Unreadable, Value, tagged

_ONE_ARGUMENT, _ARGUMENTS, _KEYWORDS, _METHOD, _PYDANTIC_1, _PYDANTIC_2, _NUMPY, _DELTA_SNAPSHOT = range(8)
_MOST_REMEMBERED_BYTES = 32 * 2**20


def can_decode(kind: str) -> bool:
    return kind in ("msgpack", "null", "bytes", "bytearray")


class Decoder:
    """A message is in every later step too. It is decoded once and shared, so never change it."""

    def __init__(self) -> None:
        self._objects: dict[tuple[int, bytes], Value] = {}
        self._remembered_bytes = 0

    def decode(self, data: bytes, kind: str = "msgpack") -> Value:
        if not can_decode(kind):
            return Unreadable(f"stored as {kind}; only the graph's own serializer can read it")
        if kind != "msgpack":
            return None if kind == "null" else data
        if self._remembered_bytes > _MOST_REMEMBERED_BYTES:
            self._objects.clear()
            self._remembered_bytes = 0
        try:
            return self._unpack(data)
        except (ValueError, RecursionError):
            return Unreadable("damaged, or nested too deeply")

    def _unpack(self, data: bytes) -> Value:
        return ormsgpack.unpackb(data, ext_hook=self._object, option=ormsgpack.OPT_NON_STR_KEYS)

    def _object(self, code: int, data: bytes) -> Value:
        value = self._objects.get((code, data))
        if value is None:
            try:
                value = _inert(code, self._unpack(data))
            except (TypeError, ValueError, LookupError, OverflowError):
                value = Unreadable(f"an object in an unknown form (type {code})")
            self._objects[code, data] = value
            self._remembered_bytes += len(data)
        return value


def _inert(code: int, payload: Value) -> Value:
    if code == _DELTA_SNAPSHOT:
        return payload
    if code == _NUMPY:
        return tagged({"dtype": payload[0], "shape": payload[1], "data": payload[3]}, "ndarray")
    module, name, content = payload[:3]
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
            return datetime.time(
                *(content[part] for part in ("hour", "minute", "second", "microsecond"))
            ).isoformat()
        case "datetime", "timedelta":
            return str(datetime.timedelta(*content))
        case "pathlib", _:
            return str((PureWindowsPath if "Windows" in name else PurePosixPath)(*content))
        case "re", "compile":
            return content[0]
        case "langgraph", "Send":
            return {"node": content[0], "arg": content[1]}
    return content
