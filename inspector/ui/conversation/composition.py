"""Decides which parts show a turn."""

import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from PySide6.QtGui import QColor

from inspector.model.messages import ASSISTANT, REMOVE, TOOL, USER, ChatMessage, ToolCall
from inspector.model.rendering import count, preview, to_text
from inspector.model.secrets import MASK, Mask
from inspector.ui.conversation.documents import Document, Style
from inspector.ui.conversation.parts import CHIP_HEIGHT, Box, Header, Part, Picture, Rule, Text, Toggle
from inspector.ui.conversation.pictures import Pictures
from inspector.ui.conversation.pieces import cut, reach_of
from inspector.ui.conversation.turns import Turn
from inspector.ui.theme import GAP, SMALL, font, theme

# How many characters and lines are shown before the rest is folded.
_REPLY, _PROMPT, _DATA = (300_000, 100_000), (1_200, 20), (300, 6)
_ARGUMENTS, _ARGUMENT_WIDTH = 8, 160
_DOCUMENTS_KEPT = 200
_CAPTION_LENGTH = 200
# Finds secrets by their names in arguments that are not yet, or not at all, JSON.
_NAMED_STRING = re.compile(r'(?P<head>"(?P<name>[\w-]{1,80})"\s*:\s*")(?P<value>(?:[^"\\]++|\\.)*+)')


@dataclass
class Composer:
    pictures: Pictures
    mask: Mask = field(default_factory=Mask)
    # The keys of the toggles that the user has set, and whether to open.
    toggled: dict[Hashable, bool] = field(default_factory=dict)
    typeset: Callable[[str, Style, int], Document] = field(init=False)

    def __post_init__(self) -> None:
        self.forget_documents()

    def forget_documents(self) -> None:
        self.typeset = lru_cache(_DOCUMENTS_KEPT)(Document)

    def compose(self, turn: Turn, *, is_latest: bool) -> list[Part]:
        """`is_latest` says that no finished message follows, so that results may yet come."""
        place, message, colours = turn.place, turn.message, theme.colours
        key = message.id or place
        parts: list[Part] = [Part(height=GAP), self._header(message)]
        if message.reasoning:
            parts += self._reasoning(message, (key, "reasoning"))
        if body := list(self._body(message, key)):
            fill = {USER: colours.accent_soft, TOOL: colours.canvas}.get(message.role)
            parts += [Part(height=GAP // 2), *(_boxed(body, Box(fill, fill)) if fill else body)]
        elif not (message.tool_calls or message.reasoning or message.streaming):
            note = f"Removes the message {message.id}" if message.role == REMOVE else "No content"
            parts += self._text(note, Style.NOTE, colours.muted)
        _placed(parts, place)
        for number, call in enumerate(message.tool_calls):
            inside = _placed(self._call(turn, number, (key, number), is_latest), place)
            result_place, result = turn.results.get(number, (place, None))
            if result:
                inside += _placed(self._result(result, (key, number, "result")), result_place)
            failed = call.error or (result and result.failed)
            box = Box(colours.canvas, colours.danger if failed else colours.border)
            parts += [Part(height=GAP - 2, place=place), *_boxed(inside, box)]
        return [*parts, Part(height=GAP, place=place)]

    def _header(self, message: ChatMessage) -> Header:
        colours, tokens = theme.colours, message.tokens
        title = " · ".join(filter(None, (message.role[:1].upper() + message.role[1:], message.name)))
        chips = self._chips(message)
        if message.role == TOOL:
            chips.append(("no matching call", QColor(colours.warning)))
        facts = [self._caption(message.model), count(tokens.total, "token") if tokens else ""]
        detail = "writing…" if message.streaming else " · ".join(filter(None, facts))
        split = f"{tokens.input:,} in, {tokens.output:,} out" if tokens else ""
        tip = "\n".join(filter(None, (self._caption(message.node), detail, split)))
        return Header(self._caption(title), font(SMALL, bold=True), colours.text, chips, detail, tip)

    def _chips(self, message: ChatMessage) -> list[tuple[str, QColor]]:
        chips = [(self._caption(message.node), theme.node_colour(message.node))] if message.node else []
        return [*chips, ("failed", QColor(theme.colours.danger))] if message.failed else chips

    def _reasoning(self, message: ChatMessage, key: Hashable) -> Iterator[Part]:
        is_thinking = message.streaming and not (message.text or message.tool_calls)
        is_open = self.toggled.get(key, is_thinking)
        yield Toggle("Reasoning", key, is_open, theme.colours.muted)
        if is_open:
            text = self._text(message.reasoning, Style.MARKDOWN, theme.colours.muted)
            yield from _boxed(text, Box(theme.colours.panel, theme.colours.border))
            yield Part(height=GAP // 2)

    def _body(self, message: ChatMessage, key: Hashable) -> Iterator[Part]:
        colours = theme.colours
        if message.role == TOOL:
            colour = colours.danger if message.failed else colours.text
            yield from self._folded(message.text, Style.CODE, colour, _DATA, key)
        else:
            limit = _REPLY if message.role == ASSISTANT else _PROMPT
            yield from self._folded(message.text, Style.MARKDOWN, colours.text, limit, key)
        for image in message.images:
            if image.url:
                note = f"[image, not fetched: {image.url}]"
                yield from self._folded(note, Style.NOTE, colours.muted, _DATA, (key, image.url))
            else:
                yield Picture(image.base64, self.pictures)
        for label in message.attachments:
            yield from self._text(f"[{self._caption(label)}]", Style.NOTE, colours.muted)

    def _call(self, turn: Turn, number: int, key: Hashable, is_latest: bool) -> list[Part]:
        colours, call = theme.colours, turn.message.tool_calls[number]
        chips = []
        if call.error:
            chips.append(("invalid", QColor(colours.danger)))
        elif number not in turn.results:
            state = ("pending", colours.accent) if is_latest else ("no result", colours.warning)
            chips.append((state[0], QColor(state[1])))
        name, face = self._caption(call.name) or "(no name)", font(SMALL, bold=True, monospace=True)
        tip = self._caption(call.id)
        return [
            Header(
                name, face, colours.text, chips, "tool call", tip, heads_message=False, height=CHIP_HEIGHT
            ),
            *self._arguments(call, key, turn.message.streaming),
            *self._folded(call.error, Style.NOTE, colours.danger, _DATA, (key, "error")),
        ]

    def _arguments(self, call: ToolCall, key: Hashable, streaming: bool) -> list[Part]:
        colour = theme.colours.ink
        if isinstance(call.args, str):
            text = _NAMED_STRING.sub(self._masked_pair, call.args)
            return self._folded(text, Style.CODE, colour, _REPLY if streaming else _DATA, key)
        if self.toggled.get(key):
            whole = self._text(to_text(call.args, self.mask), Style.CODE, colour)
            return [*whole, Toggle("Show less", key, True, theme.colours.accent)]
        args = call.args if isinstance(call.args, dict) else {"arguments": call.args}
        lines = [
            f"{name}: {preview(value, self.mask, name, _ARGUMENT_WIDTH)}"
            for name, value in islice(args.items(), _ARGUMENTS)
        ]
        parts = self._text("\n".join(lines), Style.CODE, colour)
        if len(args) > _ARGUMENTS or any(line.endswith("…") for line in lines):
            parts.append(Toggle("Show all arguments", key, False, theme.colours.accent))
        return parts

    def _masked_pair(self, pair: re.Match[str]) -> str:
        return pair["head"] + MASK if self.mask.hides(pair["name"], pair["value"]) else pair[0]

    def _result(self, result: ChatMessage, key: Hashable) -> list[Part]:
        muted = theme.colours.muted
        header = Header("Result", font(SMALL, bold=True), muted, self._chips(result))
        body = list(self._body(result, key)) or self._text("Empty", Style.NOTE, muted)
        return [Rule(height=GAP + GAP // 2), header, *body]

    def _folded(
        self, text: str, style: Style, colour: str, limit: tuple[int, int], key: Hashable
    ) -> list[Part]:
        end = reach_of(text, 0, *limit)
        # A fold that hides less than its own toggle would only annoy.
        if reach_of(text, end, _DATA[0] // 3, 2) == len(text):
            return self._text(text, style, colour)
        is_open = self.toggled.get(key, False)
        caption = "Show less" if is_open else f"Show all {count(len(text), 'character')}"
        shown = self._text(text, style, colour, None if is_open else end)
        return [*shown, Toggle(caption, key, is_open, theme.colours.accent)]

    def _text(self, text: str, style: Style, colour: str, end: int | None = None) -> list[Part]:
        pieces = cut(text, end or len(text), markdown=style is Style.MARKDOWN)
        return [Text(piece, style, colour, self.mask, self.typeset) for piece in pieces]

    def _caption(self, text: str) -> str:
        return self.mask.text(text[: 4 * _CAPTION_LENGTH])[:_CAPTION_LENGTH]


def _placed(parts: list[Part], place: int) -> list[Part]:
    for part in parts:
        part.place = place
    return parts


def _boxed(parts: list[Part], box: Box) -> list[Part]:
    top = Part(height=GAP, place=parts[0].place, opens_box=True)
    parts = [top, *parts, Part(height=GAP, place=parts[-1].place, closes_box=True)]
    for part in parts:
        part.box = box
    return parts
