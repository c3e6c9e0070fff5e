"""Which words of a text changed."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from inspector.model.subsequence import common_pairs, gaps

# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces, so each character is a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_LETTERS = rf"[^\W{_UNSPACED}]"
_WORD = re.compile(rf"{_LETTERS}+|\s+|.", re.DOTALL)
_WORD_START = re.compile(rf"{_LETTERS}*")
_LONGEST_WORD = 60
_MOST_CHARACTERS = 40_000
_CHUNK = 1 << 16


@dataclass(frozen=True)
class Span:
    kind: Literal["same", "removed", "added"]
    text: str


def diff_words(before: str, after: str) -> list[Span]:
    """Both texts in reading order. A changed part too long to study comes as one removal and one addition."""
    head, tail = common_ends(before, after)
    if before != after:
        head -= _letters(
            before[max(head - _LONGEST_WORD, 0) : head][::-1], before[head : head + 1], after[head : head + 1]
        )
        old_end, new_end = len(before) - tail, len(after) - tail
        tail -= _letters(
            before[old_end : old_end + _LONGEST_WORD],
            before[old_end - 1 : old_end],
            after[new_end - 1 : new_end],
        )
    old, new = before[head : len(before) - tail], after[head : len(after) - tail]
    spans = [Span("same", before[:head])]
    for removed, added, kept in _changes(old, new):
        spans += Span("removed", removed), Span("added", added), Span("same", kept)
    spans[-1] = Span("same", spans[-1].text + before[len(before) - tail :])
    return [span for span in spans if span.text]


def common_ends(a: str, b: str) -> tuple[int, int]:
    """How many characters the texts share at the start, and how many more at the end."""
    length = min(len(a), len(b))
    head, step = 0, _CHUNK
    while step:
        if head + step <= length and a.startswith(b[head : head + step], head):
            head += step
        else:
            step //= 2
    tail, step = 0, _CHUNK
    while step:
        end = len(b) - tail
        if head + tail + step <= length and a.endswith(b[end - step : end], 0, len(a) - tail):
            tail += step
        else:
            step //= 2
    return head, tail


def _letters(shared: str, *neighbours: str) -> int:
    """How much of `shared` belongs to a word that goes on into the changed part."""
    word = _WORD_START.match(shared)
    return word.end() if word and any(re.match(_LETTERS, each) for each in neighbours) else 0


def _changes(old: str, new: str) -> list[list[str]]:
    """What was removed, what was added and what then stayed, again and again."""
    if len(old) + len(new) > _MOST_CHARACTERS:
        return [[old, new, ""]]
    olds, news = _WORD.findall(old), _WORD.findall(new)
    pairs = common_pairs(olds, news)
    changes = [["", "", ""]]
    for (left, right), pair in zip_longest(gaps(pairs, range(len(olds)), range(len(news))), pairs):
        if left or right:
            removed, added = "".join(olds[left.start : left.stop]), "".join(news[right.start : right.stop])
            last = changes[-1]
            # A lone space between two changes would only chop up a changed phrase.
            if last[2] in ("", " "):
                changes[-1] = [last[0] + last[2] + removed, last[1] + last[2] + added, ""]
            else:
                changes.append([removed, added, ""])
        if pair:
            changes[-1][2] += olds[pair[0]]
    return changes
