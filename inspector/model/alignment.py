"""Which item of one list became which item of another."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from inspector.model.equality import fingerprint, same_run
from inspector.model.messages import is_message, parse_message
from inspector.model.subsequence import common_pairs, gaps, unique_pairs
from inspector.model.values import Value

_MOST_MATCHED = 5_000
_STRIDE = 1024


class Match(NamedTuple):
    """An item's position on each side, or None where it is missing."""

    old: int | None
    new: int | None
    moved: bool = False


def align(before: Sequence[Value], after: Sequence[Value], ignore_volatile: bool) -> Iterator[Match]:
    """By id, then by content, then by position. Items that plainly stayed as they were are left out."""
    head = same_run(before, after, ignore_volatile)
    tail = same_run(before[head:][::-1], after[head:][::-1], ignore_volatile)
    left, right = range(head, len(before) - tail), range(head, len(after) - tail)
    if not (left and right):
        yield from (Match(i, j) for i, j in zip_longest(left, right))
    elif max(len(left), len(right)) > _MOST_MATCHED:
        yield from _by_position(before, after, left, right, ignore_volatile)
    else:
        for i, j, moved in _by_identity(before[head : left.stop], after[head : right.stop]):
            yield Match(None if i is None else left[i], None if j is None else right[j], moved)


def _by_identity(before: Sequence[Value], after: Sequence[Value]) -> Iterator[Match]:
    old_keys: list[Hashable] = [_id(item) for item in before]
    new_keys: list[Hashable] = [_id(item) for item in after]
    shared_ids = {old_keys[i] for i, _ in unique_pairs(old_keys, new_keys)} - {None}
    for keys, items in ((old_keys, before), (new_keys, after)):
        keys[:] = [
            key if key in shared_ids else fingerprint(item) for key, item in zip(keys, items, strict=True)
        ]
    kept = common_pairs(old_keys, new_keys)
    origins = {j: i for i, j in set(unique_pairs(old_keys, new_keys)).difference(kept)}
    departed = set(origins.values())
    stretches = gaps(kept, range(len(before)), range(len(after)))
    for (left, right), pair in zip_longest(stretches, kept):
        if left or right:
            yield from (Match(origins[j], j, moved=True) for j in right if j in origins)
            olds, news = [i for i in left if i not in departed], [j for j in right if j not in origins]
            yield from _by_role(before, after, olds, news)
        if pair:
            yield Match(*pair)


def _by_role(
    before: Sequence[Value], after: Sequence[Value], olds: list[int], news: list[int]
) -> Iterator[Match]:
    """In order, except that a user's message never counts as a changed reply."""
    pairs = common_pairs([_role(before[i]) for i in olds], [_role(after[j]) for j in news])
    for (left, right), pair in zip_longest(gaps(pairs, range(len(olds)), range(len(news))), pairs):
        yield from (Match(olds[i], None) for i in left)
        yield from (Match(None, news[j]) for j in right)
        if pair:
            yield Match(olds[pair[0]], news[pair[1]])


def _by_position(
    before: Sequence[Value], after: Sequence[Value], left: range, right: range, ignore_volatile: bool
) -> Iterator[Match]:
    """For huge lists, lazily. Only a shift at the start is noticed, as when old items are dropped."""
    shifts = []
    with suppress(ValueError):
        shifts.append((before.index(after[right.start], left.start, left.stop) - left.start, 0))
    with suppress(ValueError):
        shifts.append((0, after.index(before[left.start], right.start, right.stop) - right.start))
    dropped, inserted = min(shifts, key=sum, default=(0, 0))
    yield from (Match(i, j) for i, j in zip_longest(left[:dropped], right[:inserted]))
    left, right = left[dropped:], right[inserted:]
    for start in range(0, max(len(left), len(right)), _STRIDE):
        olds, news = left[start : start + _STRIDE], right[start : start + _STRIDE]
        skipped = same_run(before[olds.start : olds.stop], after[news.start : news.stop], ignore_volatile)
        yield from (Match(i, j) for i, j in zip_longest(olds[skipped:], news[skipped:]))


def _id(item: Value) -> Hashable:
    found = item.get("id") if isinstance(item, dict) else None
    return (_id, found) if isinstance(found, str | int) else None


def _role(item: Value) -> str:
    return parse_message(item).role if is_message(item) else ""
