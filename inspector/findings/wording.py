"""Names in findings' sentences, and what the names in users' code suggest."""

import re
from collections.abc import Iterable
from functools import lru_cache

from inspector.findings.code import is_start
from inspector.model.rendering import in_prose
from inspector.probe.description import short_name

CONVERSATIONS = ("message", "history", "chat", "conversation", "transcript", "dialog")

_MOST_LISTED = 4
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def named(node: str) -> str:
    return "the input" if is_start(node) else node


def opening(node: str) -> str:
    """At the start of a sentence. A node's name keeps its case."""
    return "The input" if is_start(node) else node


def listed(names: Iterable[str]) -> str:
    each = [named(name) for name in dict.fromkeys(names)]
    if len(each) > _MOST_LISTED:
        each[_MOST_LISTED - 1 :] = [f"{len(each) - _MOST_LISTED + 1} others"]
    return in_prose(each)


def stems(words: str) -> tuple[str, ...]:
    return tuple(words.split())


@lru_cache(4096)
def suggests(name: str, beginnings: tuple[str, ...]) -> bool:
    """A word of the name starts with one of them."""
    return any(word.lower().startswith(beginnings) for word in _WORD.findall(short_name(name)))
