"""Any value as msgpack that the app can show."""

import reprlib
from typing import Any

import ormsgpack
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from .blobs import Serialized
from .key_names import key_name
from .protocol import LARGEST_IN_LOG

_DEEPEST = 20
_serde = JsonPlusSerializer()
_repr = reprlib.Repr()
_repr.maxstring = _repr.maxother = 2000


def packed(value: Any) -> bytes:
    """What cannot be serialized becomes its `repr`."""
    return _serde.dumps_typed([storable(value)])[1][1:]


def packed_for_log(value: Serialized) -> bytes | None:
    kind, data = value
    if kind == "null":
        return ormsgpack.packb(None)
    return data if kind == "msgpack" and len(data) <= LARGEST_IN_LOG else None


def storable(value: Any, depth: int = 0) -> Any:
    try:
        _serde.dumps_typed(value)
    except Exception:
        if isinstance(value, dict) and depth < _DEEPEST:
            return {key_name(key, value): storable(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple) and depth < _DEEPEST:
            return [storable(item, depth + 1) for item in value]
        return _repr.repr(value)
    return value
