"""Inert values as JSON and as one-line previews, with secrets masked."""

import json
import math
import time
from collections.abc import Iterator, Sequence

from inspector.model.secrets import MASK, Mask
from inspector.model.values import Record, Secret, Unreadable, Value
from inspector.probe.key_names import key_name

_AS_THEY_ARE = (int, bool, type(None))


def to_json(value: Value, mask: Mask, name: object = None) -> Value:
    """`value`, which is held under `name`, in strict JSON's types."""
    if type(value) in _AS_THEY_ARE:
        return value
    if mask.hides(name, value):
        return MASK
    if isinstance(value, str):
        return mask.text(str(value))
    if isinstance(value, dict):
        return {mask.text(key_name(key, value)): to_json(item, mask, key) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [to_json(item, mask) for item in value]
    if isinstance(value, Secret):
        return to_json(value.value, mask)
    if isinstance(value, Unreadable):
        return f"<{value.reason}>"
    if isinstance(value, bytes) or (isinstance(value, float) and not math.isfinite(value)):
        return mask.text(repr(value))
    return value


def to_text(value: Value, mask: Mask, name: object = None) -> str:
    return json.dumps(to_json(value, mask, name), indent=2, ensure_ascii=False)


def preview(value: Value, mask: Mask, name: object = None, width: int = 120) -> str:
    """One line of at most `width` characters. Its cost does not grow with the value."""
    line = ""
    for piece in _pieces(value, mask, name, width):
        line += piece
        if len(line) > width:
            return line[: width - 1] + "…"
    return line


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def in_prose(words: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def duration(seconds: float) -> str:
    if seconds < 0.001:
        return "<1 ms"
    if seconds < 0.1:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 60 else f"{seconds // 60:.0f} min {seconds % 60:.0f} s"


def time_ago(moment: float) -> str:
    minutes = (time.time() - moment) // 60
    if minutes < 60:
        return f"{minutes:.0f} min ago" if minutes > 0 else "now"
    return (
        f"{minutes // 60:.0f} h ago"
        if minutes < 24 * 60
        else time.strftime("%d %b %Y", time.localtime(moment))
    )


def _pieces(value: Value, mask: Mask, name: object, width: int) -> Iterator[str]:
    if mask.hides(name, value):
        yield MASK
    elif isinstance(value, Record) and value.type_name.endswith("Message") and value.get("content"):
        yield f"{value.get('type')}: "
        yield from _pieces(value["content"], mask, None, width)
    elif isinstance(value, Record) and value.get("tool_calls"):
        yield f"{value.get('type')}: calls " + ", ".join(
            str(call.get("name")) for call in value["tool_calls"]
        )
    elif isinstance(value, dict):
        yield f"{value.type_name} {{" if isinstance(value, Record) else "{"
        for index, (key, item) in enumerate(value.items()):
            yield f"{', ' if index else ''}{mask.text(key_name(key, value))}: "
            yield from _pieces(item, mask, key, width)
        yield "}"
    elif isinstance(value, list | tuple):
        yield "["
        for index, item in enumerate(value):
            yield ", " if index else ""
            yield from _pieces(item, mask, None, width)
        yield "]"
    elif isinstance(value, str):
        # The margin lets a secret that straddles the cut be recognised.
        yield json.dumps(mask.text(value[: width + 500]), ensure_ascii=False)
    elif isinstance(value, bytes):
        yield count(len(value), "byte")
    elif isinstance(value, Unreadable):
        yield f"<{value.reason}>"
    elif isinstance(value, float):
        # Strict JSON has no NaN, and in quotes it would pass for text.
        yield json.dumps(value)
    else:
        yield json.dumps(to_json(value, mask), ensure_ascii=False)
