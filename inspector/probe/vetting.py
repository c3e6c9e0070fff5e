"""Keeps what somebody else stored from running code. LangGraph's loader calls whatever a blob names."""

import dataclasses
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from typing import Any, get_args, get_type_hints

import ormsgpack
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.pregel import Pregel
from pydantic import BaseModel

from .anatomy import graph_nodes
from .failures import Refusal, is_users_file
from .schemas import key_types

_SAFE = {
    "builtins": ("set", "frozenset"),
    "collections": ("deque",),
    "datetime": ("datetime", "date", "time", "timedelta", "timezone"),
    "decimal": ("Decimal",),
    "ipaddress": tuple(
        f"IPv{version}{kind}" for version in "46" for kind in ("Address", "Interface", "Network")
    ),
    "langgraph.store.base": ("Item", "SearchItem"),
    "langgraph.types": ("Send", "Interrupt", "Command", "Overwrite", "TimeoutPolicy"),
    "pathlib": ("Path", "PosixPath", "WindowsPath"),
    "pathlib._local": ("Path", "PosixPath", "WindowsPath"),
    "pydantic.types": ("SecretStr", "SecretBytes"),
    "re": ("compile",),
    "uuid": ("UUID",),
    "zoneinfo": ("ZoneInfo",),
}
# Their classes are plain records.
_SAFE_PACKAGES = ("langchain_core.messages", "langchain_core.documents.base", "langchain_core.agents")
_SAFE_METHODS = (None, "fromisoformat", "model_validate_json", "model_construct", "construct")
_WITH_A_METHOD, _NUMPY, _DELTA_SNAPSHOT = (3, 5), 6, 7


class VettedSerializer(SerializerProtocol):
    """Loads only what names known-safe types or the project's own data classes."""

    def __init__(self, serde: SerializerProtocol, graph: Pregel[Any]) -> None:
        self._serde = serde
        graphs = (graph, *(each for _, each in graph_nodes(graph)))
        self._state_classes = set(
            _classes_in([each for inner in graphs for each in key_types(inner).values()])
        )

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        return self._serde.dumps_typed(obj)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        kind, content = data
        kind, _, cipher = kind.partition("+")
        if cipher and not hasattr(self._serde, "cipher"):
            raise Refusal("A stored value is encrypted, and the graph's checkpointer has no key for it.")
        content = self._serde.cipher.decrypt(cipher, content) if cipher else content  # type: ignore[attr-defined]
        named: list[tuple[Any, Any, Any]] = []
        if kind == "msgpack":
            _scan(content, named)
        elif kind == "json":
            json.loads(content, object_hook=lambda fields: _note_constructor(fields, named))
        elif kind not in ("null", "bytes", "bytearray"):
            raise Refusal(f"A value is stored as {kind}, which could run code, so it is not loaded.")
        for module, name, method in named:
            if method not in _SAFE_METHODS or not self._allows(str(module), str(name)):
                raise Refusal(
                    f"A stored value names {module}.{name}, which is neither a known-safe type nor one of the"
                    " project's data classes, so it is not loaded."
                )
        return getattr(self._serde, "serde", self._serde).loads_typed((kind, content))

    def _allows(self, module: str, name: str) -> bool:
        if name in _SAFE.get(module, ()):
            return True
        if module == "__main__":
            # The application ran as a script. Its class is that of the schema, if the name is.
            for same in (each for each in self._state_classes if each.__name__ == name):
                setattr(sys.modules[module], name, same)
        # Nothing is imported to find out.
        cls = getattr(sys.modules.get(module), "__dict__", {}).get(name)
        if not _is_data_class(cls):
            return False
        path = getattr(sys.modules.get(cls.__module__), "__file__", None) or "<"
        return cls in self._state_classes or cls.__module__.startswith(_SAFE_PACKAGES) or is_users_file(path)


def _scan(data: bytes, named: list[tuple[Any, Any, Any]], depth: int = 0) -> Any:
    def note(code: int, payload: bytes) -> str:
        # Each level also uses the C stack.
        if depth > 50:
            raise ValueError("It nests too deeply.")
        parts = _scan(payload, named, depth + 1)
        if code not in (_NUMPY, _DELTA_SNAPSHOT):
            named.append(
                (parts[0], parts[1], parts[3] if code in _WITH_A_METHOD and len(parts) > 3 else None)
            )
        return "an object"

    return ormsgpack.unpackb(data, ext_hook=note, option=ormsgpack.OPT_NON_STR_KEYS)


def _note_constructor(fields: dict[str, Any], named: list[tuple[Any, Any, Any]]) -> dict[str, Any]:
    if "lc" in fields and fields.get("type") == "constructor":
        *module, name = fields["id"]
        place = (
            "langchain_core.messages" if module == ["langchain", "schema", "messages"] else ".".join(module)
        )
        methods = fields.get("method")
        named += [
            (place, name, each) for each in (methods if isinstance(methods, list) and methods else [methods])
        ]
    return fields


def _is_data_class(cls: Any) -> bool:
    return isinstance(cls, type) and (
        issubclass(cls, BaseModel | Enum) or dataclasses.is_dataclass(cls) or hasattr(cls, "_asdict")
    )


def _classes_in(pending: list[Any]) -> Iterator[type]:
    seen: set[type] = set()
    while pending:
        annotation = pending.pop()
        pending += get_args(annotation)
        if isinstance(annotation, type) and annotation not in seen:
            seen.add(annotation)
            yield annotation
            with suppress(Exception):
                pending += get_type_hints(annotation).values()
