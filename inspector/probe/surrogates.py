"""LangGraph's serializer writes "?" for a lone surrogate. Escaped, such a string can be had back."""

import io
import pickle
import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ormsgpack
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.types import Send

from .blobs import Serialized

_SURROGATE = re.compile("[\ud800-\udfff]")
_MARK = "\0escaped\0"


def escaped_copy(serde: SerializerProtocol, value: Any, stored: Serialized) -> Serialized | None:
    """None unless the value has lost a surrogate in `stored`."""
    if _has_lost_some(value, stored):
        # What cannot be copied stays as LangGraph stores it.
        with suppress(Exception):
            return serde.dumps_typed(_with_strings(value, _escaped))
    return None


class ExactSerializer:
    def __init__(self, serde: SerializerProtocol) -> None:
        self._serde = serde

    def dumps_typed(self, obj: Any) -> Serialized:
        stored = self._serde.dumps_typed(obj)
        return escaped_copy(self._serde, obj, stored) or stored

    def loads_typed(self, data: Serialized) -> Any:
        value = self._serde.loads_typed(data)
        return _with_strings(value, _unescaped) if _MARK.encode() in data[1] else value


def _has_lost_some(value: Any, stored: Serialized) -> bool:
    kind, data = stored
    if kind != "msgpack" or b"?" not in data or (type(value) is str and value.isascii()):
        return False
    try:
        ormsgpack.packb(value, default=_contents, option=ormsgpack.OPT_NON_STR_KEYS)
    except ormsgpack.MsgpackEncodeError as error:
        return "surrogates" in str(error)
    return False


def _contents(value: Any) -> Any:
    if isinstance(value, Send):
        return value.arg
    return list(value) if isinstance(value, set | frozenset | deque) else getattr(value, "__dict__", None)


def _escaped(text: str) -> str | None:
    return _MARK + text.encode("unicode_escape").decode() if _SURROGATE.search(text) else None


def _unescaped(text: str) -> str | None:
    return text.removeprefix(_MARK).encode().decode("unicode_escape") if text.startswith(_MARK) else None


def _with_strings(value: Any, change: Callable[[str], str | None]) -> Any:
    """A deep copy. Pickle alone reaches each string of any object, and its bytes never leave this call."""

    class Writer(pickle.Pickler):
        def persistent_id(self, each: Any) -> bytes | None:
            changed = type(each) is str and change(each)
            return changed.encode(errors="surrogatepass") if changed else None

    class Reader(pickle.Unpickler):
        def persistent_load(self, changed: bytes) -> str:
            return changed.decode(errors="surrogatepass")

    written = io.BytesIO()
    Writer(written).dump(value)
    return Reader(io.BytesIO(written.getvalue())).load()
