"""What the two sides of a difference say: masked, bounded, and with the changed words marked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from inspector.model.diff import ABSENT, diff_words
from inspector.model.messages import is_message, parse_message
from inspector.model.rendering import count, preview
from inspector.model.secrets import Mask
from inspector.model.values import Record, Value, type_name
from inspector.model.word_diff import Span, common_ends
from inspector.probe.key_names import key_name

_CONTEXT = 60
_INLINE = 48
# Text is masked with this much around it, so that a secret that straddles a cut is recognised.
_MARGIN = 500
_SHORT, _LONG = 1_500, 20_000
_BROKEN_START, _BROKEN_END = re.compile(r"^\S{0,15}\s"), re.compile(r"\s\S{0,15}$")


class Piece(NamedTuple):
    text: str
    look: Literal["plain", "changed", "fold", "aside"] = "plain"


_QUOTE, _FOLD, _MORE = Piece('"'), Piece("… ", "fold"), Piece(" …\u00a0more", "fold")


@dataclass(frozen=True)
class Wording:
    """Words values that are held under `name`. Unfolded, it says much more, though never megabytes."""

    mask: Mask
    name: object
    unfolded: bool

    def whole(self, value: Value) -> list[Piece]:
        if value is ABSENT:
            return []
        text = ""
        for line in self._lines(value, self.name, "", ""):
            text += f"\n{line}" if text else line
            if len(text) > self._limit:
                return [Piece(text[: self._limit]), _MORE]
        return [Piece(text)]

    def change(self, before: Value, after: Value) -> tuple[list[Piece], list[Piece]]:
        hidden = any(self.mask.hides(self.name, value) for value in (before, after))
        if isinstance(before, str) and isinstance(after, str) and not hidden:
            old, new = self._words(before, after)
        else:
            old, new = self.whole(before), self.whole(after)
        # The reader must be told why two rows that look alike differ.
        if old == new:
            if type_name(before) != type_name(after):
                reasons = type_name(before), type_name(after)
            elif hidden or isinstance(before, str):
                reasons = "old secret", "new secret"
            else:
                reasons = "as it was", "differs in a part not shown"
            old, new = [*old, Piece(f"  {reasons[0]}", "aside")], [*new, Piece(f"  {reasons[1]}", "aside")]
        return old, new

    @property
    def _limit(self) -> int:
        return _LONG if self.unfolded else _SHORT

    def _words(self, before: str, after: str) -> tuple[list[Piece], list[Piece]]:
        head, tail = common_ends(before, after)
        start = max(head - self._limit // 2, 0)
        wanted = [min(len(text), len(text) - tail + self._limit // 2) for text in (before, after)]
        stops = [min(stop, start + 2 * self._limit) for stop in wanted]
        spans = diff_words(self._excerpt(before, start, stops[0]), self._excerpt(after, start, stops[1]))
        # Two excerpts that stop at different places of their texts only seem to end differently.
        doubtful = max((index + 1 for index, span in enumerate(spans) if span.kind == "same"), default=0)
        if stops != wanted and doubtful > 1:
            spans = spans[:doubtful]
            stops = [0, 0]
        return (
            self._side(spans, "removed", cut_start=start > 0, cut_end=stops[0] < len(before)),
            self._side(spans, "added", cut_start=start > 0, cut_end=stops[1] < len(after)),
        )

    def _side(self, spans: list[Span], kind: str, *, cut_start: bool, cut_end: bool) -> list[Piece]:
        # Where next to nothing stayed, emphasis would cover everything and say nothing.
        related = any(span.kind == "same" and any(map(str.isalnum, span.text)) for span in spans)
        pieces = [_FOLD if cut_start else _QUOTE]
        for index, span in enumerate(spans):
            if span.kind == kind:
                pieces.append(Piece(span.text, "changed" if related else "plain"))
            elif span.kind == "same" and (self.unfolded or len(span.text) < 3 * _CONTEXT):
                pieces.append(Piece(span.text))
            elif span.kind == "same":
                opening = _BROKEN_END.sub("", span.text[:_CONTEXT])
                closing = _BROKEN_START.sub("", span.text[-_CONTEXT:])
                if index == 0:
                    pieces = [_FOLD, Piece(closing)]
                elif index == len(spans) - 1:
                    return [*pieces, Piece(opening), _MORE]
                else:
                    pieces += Piece(opening), Piece(" "), _FOLD, Piece(closing)
        return [*pieces, _MORE if cut_end else _QUOTE]

    def _excerpt(self, text: str, start: int, stop: int) -> str:
        """That part of `text`, masked. An end that falls inside a secret takes in all of its mask."""
        margin = max([_MARGIN, *map(len, self.mask.known)])
        left, right = text[max(start - margin, 0) : start], text[stop : stop + margin]
        masked = self.mask.text(left + text[start:stop] + right)
        head = common_ends(self.mask.text(left), masked)[0]
        tail = common_ends(self.mask.text(right)[::-1], masked[head:][::-1])[0]
        return masked[head : len(masked) - tail]

    def _lines(self, value: Value, name: object, indent: str, lead: str) -> Iterator[str]:
        if self.mask.hides(name, value) or not isinstance(value, str | dict | list | tuple):
            yield indent + lead + preview(value, self.mask, name, self._limit)
        elif isinstance(value, str):
            yield f'{indent}{lead}"{self._excerpt(value, 0, self._limit + 1)}' + '"' * (
                len(value) <= self._limit
            )
        elif is_message(value):
            yield indent + lead + self._message(value).replace("\n", f"\n{indent}  ")
        elif len(line := preview(value, self.mask, name, _INLINE + 1)) <= _INLINE:
            yield indent + lead + line
        else:
            if title := lead + (value.type_name if isinstance(value, Record) else ""):
                yield indent + title.rstrip()
                indent += "  "
            if isinstance(value, dict):
                for key, item in value.items():
                    label = self._excerpt(key_name(key, value), 0, _SHORT)
                    yield from self._lines(item, key, indent, f"{label}: ")
            else:
                for index, item in enumerate(value):
                    yield from self._lines(item, None, indent, f"[{index}] ")

    def _message(self, value: Value) -> str:
        message = parse_message(value)
        parts = [self._excerpt(message.text or message.reasoning, 0, self._limit + 1)]
        parts += [
            f"calls {call.name} {preview(call.args, self.mask, width=400)}" for call in message.tool_calls
        ]
        parts += [f"[{self._excerpt(label, 0, _INLINE)}]" for label in message.attachments]
        if message.images:
            parts.append(f"[{count(len(message.images), 'image')}]")
        role = f"{message.role} ({message.name})" if message.name else message.role
        return f"{role}: " + "\n".join(filter(None, parts))
