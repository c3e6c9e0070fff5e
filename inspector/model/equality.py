"""Whether inert values are the same, more strictly than `==` says."""

from collections.abc import Hashable, Iterator, Sequence
from operator import is_

import ormsgpack

from inspector.model.messages import is_message
from inspector.model.values import Collection, Record, Secret, Value, tagged, type_name

_VOLATILE_FIELDS = frozenset({"id", "tool_call_id", "response_metadata", "usage_metadata"})
_CALL_IDS = frozenset({"id", "call_id", "tool_use_id", "tool_call_id"})
_CALL_LISTS = ("tool_calls", "invalid_tool_calls", "tool_call_chunks", "content")

_CHUNK = 1024
_WORTH_PACKING = 16
_FINGERPRINT_DEPTH = 6
_PLAIN_ONLY = (
    ormsgpack.OPT_NON_STR_KEYS
    | ormsgpack.OPT_PASSTHROUGH_SUBCLASS
    | ormsgpack.OPT_PASSTHROUGH_DATACLASS
    | ormsgpack.OPT_PASSTHROUGH_TUPLE
)


def same(a: Value, b: Value, *, ignore_volatile: bool = False) -> bool:
    """Types count and NaN equals NaN. The order of keys and of a set's members does not count."""
    # A stack, since a stored value may be nested more deeply than Python can recurse.
    pending = [(a, b)]
    while pending:
        a, b = pending.pop()
        if a is b:
            continue
        if not same_type(a, b):
            return False
        if isinstance(a, dict):
            if ignore_volatile:
                a, b = without_volatile(a), without_volatile(b)
            if a.keys() != b.keys():
                return False
            if len(a) < _WORTH_PACKING or not _evidently_same([*a, *a.values()], [*b, *b.values()]):
                pending.extend((item, b[key]) for key, item in a.items())
        elif isinstance(a, list | tuple):
            if len(a) != len(b):
                return False
            if _evidently_same(a, b):
                continue
            if not is_set(a):
                pending.extend(zip(a, b, strict=True))
            elif any(True for _ in strangers(a, b, ignore_volatile)):
                return False
        elif isinstance(a, Secret):
            pending.append((a.value, b.value))
        elif a != b and (a == a or b == b):
            return False
    return True


def same_type(a: Value, b: Value) -> bool:
    return type(a) is type(b) and getattr(a, "type_name", None) == getattr(b, "type_name", None)


def is_set(value: Value) -> bool:
    return isinstance(value, Collection) and value.type_name in ("set", "frozenset")


def same_run(a: Sequence[Value], b: Sequence[Value], ignore_volatile: bool) -> int:
    """How many items at the start are the same."""
    length = min(len(a), len(b))
    for start in range(0, length, _CHUNK):
        stop = min(start + _CHUNK, length)
        if not _evidently_same(a[start:stop], b[start:stop]):
            for index in range(start, stop):
                if not same(a[index], b[index], ignore_volatile=ignore_volatile):
                    return index
    return length


def strangers(members: Sequence[Value], others: Sequence[Value], ignore_volatile: bool) -> Iterator[int]:
    """The positions of the `members` that have no counterpart among the `others`."""
    shared = same_run(members, others, ignore_volatile)
    free: dict[Hashable, list[Value]] = {}
    for other in others[shared:]:
        free.setdefault(fingerprint(other), []).append(other)
    for index in range(shared, len(members)):
        candidates = free.get(fingerprint(members[index]), [])
        for place, candidate in enumerate(candidates):
            if same(members[index], candidate, ignore_volatile=ignore_volatile):
                del candidates[place]
                break
        else:
            yield index


def fingerprint(value: Value, depth: int = _FINGERPRINT_DEPTH) -> Hashable:
    """Equal for values that are the same but for what is volatile, and seldom for others."""
    if isinstance(value, str | bytes):
        # Hashing all of a huge text would take longer than comparing it.
        return value if len(value) < 2000 else (len(value), value[:1000], value[-1000:])
    if isinstance(value, int | float):
        return type_name(value), value if value == value else None
    if depth and isinstance(value, dict):
        return frozenset((key, fingerprint(item, depth - 1)) for key, item in without_volatile(value).items())
    if depth and isinstance(value, list | tuple) and len(value) < _CHUNK:
        parts = (fingerprint(item, depth - 1) for item in value)
        return frozenset(parts) if is_set(value) else tuple(parts)
    return (type_name(value),)


def without_volatile(fields: dict[Value, Value]) -> dict[Value, Value]:
    """A message without what differs in any two runs. Other values stay as they are."""
    if not is_message(fields):
        return fields
    steady = _without_call_ids({key: item for key, item in fields.items() if key not in _VOLATILE_FIELDS})
    if type(extra := steady.get("additional_kwargs")) is dict:
        steady["additional_kwargs"] = _without_call_ids(extra)
    return tagged(steady, fields.type_name) if isinstance(fields, Record) else steady


def _without_call_ids(fields: dict[Value, Value]) -> dict[Value, Value]:
    return fields | {
        name: [
            {key: item for key, item in call.items() if key not in _CALL_IDS} if type(call) is dict else call
            for call in fields[name]
        ]
        for name in _CALL_LISTS
        if type(fields.get(name)) is list
    }


def _evidently_same(a: Sequence[Value], b: Sequence[Value]) -> bool:
    """A check of equally long sequences at native speed. False proves nothing."""
    if all(map(is_, a, b)):
        return True
    if len(a) < _WORTH_PACKING:
        return False
    try:
        # Unlike `==`, msgpack tells 1 from 1.0 and from True.
        return ormsgpack.packb(a, option=_PLAIN_ONLY) == ormsgpack.packb(b, option=_PLAIN_ONLY)
    except ormsgpack.MsgpackEncodeError:
        return False
