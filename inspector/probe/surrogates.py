"""LangGraph's serializer writes "?" for a lone surrogate, and says nothing."""

from typing import Any

import ormsgpack

from .blobs import Serialized


def loses_surrogates(value: Any, stored: Serialized) -> bool:
    kind, data = stored
    if kind != "msgpack" or b"?" not in data:
        return False
    try:
        ormsgpack.packb(value, default=_contents, option=ormsgpack.OPT_NON_STR_KEYS)
    except ormsgpack.MsgpackEncodeError as error:
        return "surrogates" in str(error)
    return False


def _contents(value: Any) -> Any:
    return list(value) if isinstance(value, set | frozenset) else getattr(value, "__dict__", None)
