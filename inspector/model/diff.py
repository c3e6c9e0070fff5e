"""The structural differences between two inert values."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import islice
from typing import Final, Literal, NamedTuple

from inspector.model.alignment import align
from inspector.model.equality import is_set, same, same_run, same_type, strangers, without_volatile
from inspector.model.values import Value
from inspector.model.word_diff import diff_words

__all__ = ["ABSENT", "Difference", "ValuePath", "diff", "diff_words", "format_path", "same"]

ValuePath = tuple[str | int, ...]

_MANY_KEYS = 100


class _Absence(Enum):
    ABSENT = "absent"


# No value at all, which is not the same as None.
ABSENT: Final = _Absence.ABSENT


@dataclass(frozen=True)
class Difference:
    # Positions are those of the later value, except for the last one of a removed item.
    path: ValuePath
    kind: Literal["added", "removed", "changed", "moved"]
    before: Value
    after: Value
    # The position that a moved item had.
    origin: int | None = None


class _Pair(NamedTuple):
    path: ValuePath
    before: Value
    after: Value


def diff(before: Value, after: Value, *, ignore_volatile: bool = False) -> Iterator[Difference]:
    """Lazily, in reading order. There are none just when the values are the `same`.

    `ignore_volatile` leaves out what differs in any two runs: the ids of messages and tool calls, and
    messages' metadata.
    """
    pending: list[Iterator[_Pair | Difference]] = [iter([_Pair((), before, after)])]
    while pending:
        found = next(pending[-1], None)
        if found is None:
            pending.pop()
        elif isinstance(found, Difference):
            yield found
        elif found.before is not found.after:
            pending.append(_compare(*found, ignore_volatile))


def format_path(path: Iterable[object]) -> str:
    """As in `order.items[2].price`. A key that is not a plain name is quoted: `headers["user-agent"]`."""
    return "".join(map(_format_step, path)).removeprefix(".")


def _format_step(step: object) -> str:
    if not isinstance(step, str):
        return f"[{step!r}]"
    return f".{step}" if step.isidentifier() else f"[{json.dumps(step, ensure_ascii=False)}]"


def _compare(path: ValuePath, old: Value, new: Value, ignore_volatile: bool) -> Iterator[_Pair | Difference]:
    if old is ABSENT or new is ABSENT:
        yield Difference(path, "added" if old is ABSENT else "removed", old, new)
    elif not (same_type(old, new) and isinstance(old, dict | list | tuple)):
        if not same(old, new, ignore_volatile=ignore_volatile):
            yield Difference(path, "changed", old, new)
    elif isinstance(old, dict):
        yield from _fields(path, old, new, ignore_volatile)
    elif is_set(old):
        yield from (_Pair((*path, i), old[i], ABSENT) for i in strangers(old, new, ignore_volatile))
        yield from (_Pair((*path, j), ABSENT, new[j]) for j in strangers(new, old, ignore_volatile))
    else:
        for i, j, moved in align(old, new, ignore_volatile):
            position = i if j is None else j
            assert position is not None
            pair = _Pair((*path, position), ABSENT if i is None else old[i], ABSENT if j is None else new[j])
            if moved:
                yield Difference(pair.path, "moved", pair.before, pair.after, origin=i)
            yield pair


def _fields(
    path: ValuePath, old: dict[Value, Value], new: dict[Value, Value], ignore_volatile: bool
) -> Iterator[_Pair]:
    if ignore_volatile:
        old, new = without_volatile(old), without_volatile(new)
    skipped = 0
    if len(old) > _MANY_KEYS:
        shared = same_run(list(old), list(new), ignore_volatile)
        skipped = same_run(list(islice(old.values(), shared)), list(new.values()), ignore_volatile)
    for key, item in islice(old.items(), skipped, None):
        yield _Pair((*path, key), item, new.get(key, ABSENT))
    for key, item in islice(new.items(), skipped, None):
        if key not in old:
            yield _Pair((*path, key), ABSENT, item)
