"""Messages as JSON. Only the dataclasses of the protocol can be built from it, so it never runs code."""

import base64
import json
from dataclasses import is_dataclass
from typing import Any, Protocol

from . import description, protocol

_SCALARS = (str, int, float, type(None))
_TYPES: dict[str, Any] = {
    name: value
    for module in (description, protocol)
    for name, value in vars(module).items()
    if is_dataclass(value)
}


class Connection(Protocol):
    """A socket, or a pipe on Windows, less its methods that unpickle."""

    def send_bytes(self, data: bytes, /) -> None: ...

    def recv_bytes(self) -> bytes: ...


def dumps(message: object) -> str:
    return json.dumps(_plain(message), separators=(",", ":"), check_circular=False)


def loads(text: str | bytes) -> Any:
    return json.loads(text, object_hook=_typed)


def _plain(value: Any) -> Any:
    """Every JSON object is a tag with its content, so users' data cannot pass for a message."""
    if isinstance(value, _SCALARS):
        return value
    if (kind := type(value).__name__) in _TYPES:
        # Most fields are scalars, and a fast run sends many thousands a second.
        fields = vars(value).items()
        return {
            kind: [each if isinstance(each[1], _SCALARS) else (each[0], _plain(each[1])) for each in fields]
        }
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [_plain(item) for item in value]}
    if isinstance(value, dict):
        return {"dict": [[key, _plain(item)] for key, item in value.items()]}
    return {"bytes": base64.b64encode(value).decode()}


def _typed(tagged: dict[str, Any]) -> Any:
    ((tag, content),) = tagged.items()
    if tag == "tuple":
        return tuple(content)
    if tag == "dict":
        return dict(content)
    if tag == "bytes":
        return base64.b64decode(content)
    return _TYPES[tag](**dict(content))
