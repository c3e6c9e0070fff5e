"""What a reducer did with its writes, as far as the values before and after show it."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from inspector.model.diff import ABSENT
from inspector.model.equality import same, same_run
from inspector.model.messages import as_list, is_message, parse_message
from inspector.model.selectors import ById, Part, Selector, id_of, index_in, select
from inspector.model.values import Record, Unreadable, Value

Effect = Literal[
    "set",
    "appended",
    "merged",
    "replaced",
    "removed",
    "unchanged",
    "dropped",
    "edited",
    "changed in place",
    "pending",
    "collided",
    "unreadable",
    "may have changed",
]

_OVERWRITE = "__overwrite__"


class Share(NamedTuple):
    """The part of a write that bears on some value."""

    # The write's place among those of its step.
    write: int
    value: Value
    # Where that part lies in the write, or None if that is not known.
    selector: Selector | None


def differs(before: Value, after: Value) -> bool:
    """For a key that was written. Two values that cannot be read are not known to be the same."""
    return isinstance(after, Unreadable) or not same(before, after)


def is_overwrite(write: Value) -> bool:
    if isinstance(write, Record) and write.type_name == "Overwrite":
        return True
    return isinstance(write, dict) and (write.keys() == {_OVERWRITE} or write.get("type") == _OVERWRITE)


def unwrapped(write: Value) -> Value:
    return write.get(_OVERWRITE, write.get("value")) if is_overwrite(write) else write


def is_empty(value: Value) -> bool:
    return value is ABSENT or (not value and value is not False)


def effect_of(before: Value, after: Value, *, was_merged: bool) -> Effect:
    """`was_merged` says that a reducer made the value, rather than one write."""
    if not differs(before, after):
        return "unchanged"
    if after is ABSENT:
        return "removed"
    if before is ABSENT or before is None:
        return "set"
    are_lists, are_dicts = (isinstance(before, kind) and isinstance(after, kind) for kind in (list, dict))
    if are_lists and len(after) > len(before) == same_run(before, after, False):
        return "appended"
    has_shrunk = (are_lists or are_dicts) and len(after) < len(before)
    if has_shrunk and (_is_subsequence(after, before) if are_lists else _is_in(after, before)):
        return "removed"
    return "merged" if was_merged else "replaced"


def shares(before: Value, after: Value, writes: Sequence[Value], selector: Selector = ()) -> list[Share]:
    """The writes that made what `selector` finds in `after`. Where they do not tell, that is all of them."""
    found = [Share(at, unwrapped(write), ()) for at, write in enumerate(writes)]
    found = [each for each in found if is_overwrite(writes[each.write]) and same(each.value, after)] or found
    for depth, part in enumerate(selector):
        found = _deciding(found, before, after)
        if not (inner := _descend(found, before, after, part)):
            rest = selector[depth:]
            # A position means nothing in another list, while a name or an id does.
            is_portable = not any(isinstance(each, int) for each in rest)
            return [_deeper(each, ABSENT, rest if is_portable else None) for each in found]
        found, before, after = inner, select(before, (part,)), select(after, (part,))
    return _deciding(found, before, after)


def discarded(before: Value, after: Value, writes: Sequence[Value]) -> set[int]:
    """The places of the parallel writes that gave way to another, and of which nothing is left."""
    kept = {each.write for each in shares(before, after, writes)}
    return {at for at, write in enumerate(writes) if at not in kept and not _is_in(unwrapped(write), after)}


def accumulates(before: Value, after: Value, writes: Sequence[Value]) -> bool:
    """Whether `after` is `before` with every write added to it."""
    if isinstance(after, list) and isinstance(before, list):
        added = [item for write in writes for item in as_list(write)]
        if len(after) != len(before) + len(added) or same_run(before, after, False) < len(before):
            return False
        exact = same_run(added, after[len(before) :], False)
        return all(map(_is_same_item, added[exact:], after[len(before) + exact :]))
    if all(type(each) in (int, float) for each in (before, after, *writes)):
        return math.isclose(sum(writes, before), after, rel_tol=1e-12)
    if not all(isinstance(each, str) for each in (before, after, *writes)):
        return False
    return len(after) == sum(map(len, writes), len(before)) and after == "".join((before, *writes))


def _deciding(found: list[Share], before: Value, after: Value) -> list[Share]:
    if len(found) == 1:
        return found
    if accumulates(before, after, [each.value for each in found]):
        return [each for each in found if not is_empty(each.value)] or found
    winners = [each for each in found if same(each.value, after)]
    return winners or [each for each in found if not _repeats(each.value, before, after)] or found


def _repeats(write: Value, before: Value, after: Value) -> bool:
    """Whether it holds only fields, or items with ids, that were there and have stayed as they were."""
    has_names = isinstance(write, dict) or (isinstance(write, list) and None not in map(id_of, write))
    return has_names and _is_in(write, before) and _is_in(write, after)


def _is_in(write: Value, value: Value) -> bool:
    if isinstance(write, dict) and isinstance(value, dict):
        return all(same(item, value.get(key, ABSENT)) for key, item in write.items())
    if isinstance(write, list) and isinstance(value, list):
        rest = write[same_run(write, value, False) :]
        return all(any(_is_same_item(item, other) for other in reversed(value)) for item in rest)
    return same(write, value)


def _descend(found: list[Share], before: Value, after: Value, part: Part) -> list[Share]:
    if isinstance(after, dict) or all(same(each.value, after) for each in found):
        inner = [_deeper(each, select(each.value, (part,)), (part,)) for each in found]
        return [each for each in inner if each.value is not ABSENT] or (
            inner if same(found[0].value, after) and len(found) == 1 else []
        )
    items = [(each, at, item) for each in found for at, item in enumerate(as_list(each.value))]
    if isinstance(part, ById) and (named := [each for each in items if id_of(each[2]) == part.id]):
        return [_deeper(each, item, (part,)) for each, _, item in named]
    if (index := index_in(after, part)) is None:
        return []
    if accumulates(before, after, [each.value for each in found]):
        items = [items[index - len(before)]] if index >= len(before) else []
    return [_deeper(each, item, (at,)) for each, at, item in items if _is_same_item(item, after[index])]


def _deeper(share: Share, value: Value, rest: Selector | None) -> Share:
    return Share(share.write, value, None if rest is None else (*(share.selector or ()), *rest))


def _is_same_item(written: Value, item: Value) -> bool:
    """`add_messages` turns shorthand into messages, and gives them ids."""
    if same(written, item):
        return True
    if not (is_message(item) and (is_message(written) or isinstance(written, str))):
        return False
    a, b = parse_message(written), parse_message(item)
    return a.id in ("", b.id) and (a.role, a.text, a.tool_calls) == (b.role, b.text, b.tool_calls)


def _is_subsequence(few: Sequence[Value], many: Sequence[Value]) -> bool:
    rest = iter(many)
    return all(any(item is other or (item == other and same(item, other)) for other in rest) for item in few)
