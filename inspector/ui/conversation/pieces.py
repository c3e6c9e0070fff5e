"""Cuts long text into pieces that are each quick to lay out."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from inspector.model.secrets import Mask

PIECE_LENGTH, PIECE_LINES = 3000, 80

_FENCE = re.compile(r"^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,})(.*)$", re.MULTILINE)
_TABLE_HEAD = re.compile(r"^\|.*\n\|[-:| ]+\n", re.MULTILINE)
_STARTS_BLOCK = re.compile(r"\s*($|[-*+]\s|\d+[.)]\s|[#>|]|```|~~~|[-=*_]{3,}\s*$)|.*\|")
_ENDS_BLOCK = re.compile(r"\s*($|#|```|~~~|[-=*_]{3,}\s*$)|    |\t|.*\|")
_SECRET_REACH = 500


class Piece(NamedTuple):
    source: str
    start: int
    end: int
    # The Markdown that reopens the code block or table in which the piece begins.
    opening: str = ""

    def masked(self, mask: Mask) -> str:
        """The piece's text. It is masked along with its surroundings, since a cut may fall in a secret."""
        reach = max((_SECRET_REACH, *map(len, mask.known)))
        before = self.source[max(0, self.start - reach) : self.start]
        after = self.source[self.end : self.end + reach]
        text = mask.text(before + self.source[self.start : self.end] + after)
        text = text[_shared(text, mask.text(before)) :]
        return self.opening + text[: len(text) - _shared(text[::-1], mask.text(after)[::-1])]


def reach_of(text: str, start: int, length: int, lines: int) -> int:
    """Where `text` has gone on from `start` for `length` characters or `lines` lines."""
    window = text[start : start + length]
    *whole_lines, rest = window.split("\n", lines)
    return start + len(window) - (len(rest) if len(whole_lines) == lines else 0)


def cut(text: str, end: int, *, markdown: bool) -> Iterator[Piece]:
    """The pieces of `text[:end]`. Text that is appended later moves none of the cuts."""
    start, opening = 0, ""
    while start < end:
        stop = reach_of(text, start, PIECE_LENGTH, PIECE_LINES)
        stop = end if stop >= end else _last_break(text, start, stop)
        yield Piece(text, start, stop, opening)
        if markdown and stop < end:
            opening = _left_open(opening + text[start:stop])
        start = stop


def keep_line_breaks(markdown: str) -> str:
    """Markdown joins the lines of a paragraph; in a chat, people mean them."""
    lines = markdown.replace("\r\n", "\n").split("\n")
    fence, result = "", []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        fence = _fence_after(line, fence)
        is_structure = fence or _ENDS_BLOCK.match(line) or _STARTS_BLOCK.match(following)
        result.append(line + ("\n" if is_structure else "\N{LINE SEPARATOR}"))
    return "".join(result)


def _shared(text: str, other: str) -> int:
    """How many characters the two begin with in common."""
    return sum(takewhile(bool, map(str.__eq__, text, other)))


def _last_break(text: str, start: int, stop: int) -> int:
    for separator in ("\n\n", "\n", " "):
        if (found := text.rfind(separator, start + (stop - start) // 4, stop)) >= 0:
            return found + len(separator)
    return stop


def _left_open(markdown: str) -> str:
    if fence := _fence_after(markdown, ""):
        return fence + "\n"
    head = _TABLE_HEAD.search(markdown.rpartition("\n\n")[2]) if "|" in markdown else None
    return head[0] if head and len(head[0]) < PIECE_LENGTH // 4 else ""


def _fence_after(markdown: str, fence: str) -> str:
    """The fence of the code block that is open after `markdown`, given the one open before it."""
    if "```" in markdown or "~~~" in markdown:
        for marks, rest in _FENCE.findall(markdown):
            if not fence:
                fence = marks[:PIECE_LINES]
            elif marks.startswith(fence) and not rest.strip():
                fence = ""
    return fence
