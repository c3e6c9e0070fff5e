"""What two sequences have in common, in bounded time: difflib alone is cubic at worst."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

Pair = tuple[int, int]

_LARGEST_EXACT_AREA = 2_500
_EFFORT = 60_000


def common_pairs(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[Pair]:
    """Positions of equal items, rising on both sides. Where that is costly, some are missed."""
    pairs: list[Pair] = []
    pending = [(range(len(a)), range(len(b)))]
    effort = 0
    while pending:
        left, right = pending.pop()
        for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
            while left and right and a[left[end]] == b[right[end]]:
                pairs.append((left[end], right[end]))
                left, right = left[rest], right[rest]
        if not (left and right) or effort > _EFFORT:
            continue
        old, new = a[left.start : left.stop], b[right.start : right.stop]
        if (area := len(old) * len(new)) <= _LARGEST_EXACT_AREA:
            effort += area + 50
            blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
            pairs += [(left[i + k], right[j + k]) for i, j, size in blocks for k in range(size)]
        elif anchors := [(left[i], right[j]) for i, j in _longest_rising(unique_pairs(old, new))]:
            effort += len(old) + len(new)
            pairs += anchors
            pending += reversed([gap for gap in gaps(anchors, left, right) if all(gap)])
    return sorted(pairs)


def unique_pairs(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[Pair]:
    """Positions of the items that occur just once on each side, in the order of `a`."""
    in_a, in_b = Counter(a), Counter(b)
    places = {item: j for j, item in enumerate(b) if in_b[item] == 1}
    return [(i, places[item]) for i, item in enumerate(a) if item in places and in_a[item] == 1]


def gaps(pairs: Sequence[Pair], left: range, right: range) -> Iterator[tuple[range, range]]:
    """The stretches before each pair, and those after the last. They may be empty."""
    i, j = left.start, right.start
    for next_i, next_j in (*pairs, (left.stop, right.stop)):
        yield range(i, next_i), range(j, next_j)
        i, j = next_i + 1, next_j + 1


def _longest_rising(pairs: list[Pair]) -> list[Pair]:
    lowest_ends: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect_left(lowest_ends, j)
        lowest_ends[length : length + 1] = [j]
        lengths.append(length)
    chain: list[Pair] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(lowest_ends) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]
