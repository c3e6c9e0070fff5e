"""What a slide shows, as lines of masked text that a window or a page can draw."""

from dataclasses import dataclass, replace
from typing import Literal

from inspector.model.messages import ASSISTANT, TOOL, USER, ChatMessage
from inspector.model.rendering import preview
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.description import short_name

# Only "prose" is Markdown.
Look = Literal["prose", "plain", "code", "added", "removed", "muted"]

_LONGEST_TEXT = 6000


@dataclass(frozen=True)
class Line:
    look: Look
    text: str


@dataclass(frozen=True)
class Card:
    """A message, or a key's change. Its texts are masked."""

    heading: str
    lines: tuple[Line, ...]
    # The id of the node whose colour it takes, or "".
    node: str = ""
    remark: str = ""
    tone: Literal["", "warning", "danger"] = ""

    @property
    def length(self) -> int:
        return sum(len(line.text) for line in self.lines)


def message_card(message: ChatMessage, mask: Mask) -> Card:
    look: Look = "prose" if message.role == ASSISTANT and not message.text.startswith("{") else "plain"
    lines = [
        Line("muted", shortened(message.reasoning, mask)),
        Line(look, shortened(message.text, mask)),
        *(
            Line("code", f"{mask.text(call.name)}({_arguments(call.args, mask)})")
            for call in message.tool_calls
        ),
        *(
            Line("muted", mask.text(f"[{each}]"))
            for each in (*["image"] * len(message.images), *message.attachments)
        ),
    ]
    heading = {USER: "User", ASSISTANT: "Assistant", TOOL: f"Tool {message.name}"}.get(
        message.role, message.role
    )
    return Card(
        mask.text(heading.strip()),
        tuple(line for line in lines if line.text)
        or (Line("muted", "…" if message.streaming else "(empty)"),),
        message.node,
        mask.text(short_name(message.node)),
        "danger" if message.failed else "",
    )


def so_far(card: Card, share: float) -> Card:
    """A reply of which only this share has arrived."""
    left, lines = round(card.length * share), []
    for line in card.lines:
        if left > 0:
            end = line.text.find(" ", left)
            lines.append(replace(line, text=line.text[: end if 0 <= end < left + 12 else left]))
        left -= len(line.text)
    return replace(card, lines=tuple(lines) or (Line("muted", "…"),))


def _arguments(args: Value, mask: Mask) -> str:
    if not isinstance(args, dict):
        return shortened(args, mask) if isinstance(args, str) else preview(args, mask)
    return ", ".join(f"{mask.text(str(name))}={preview(item, mask, name)}" for name, item in args.items())


def shortened(text: str, mask: Mask) -> str:
    # The margin lets a secret that straddles the cut be recognised.
    text = mask.text(text[: _LONGEST_TEXT + 500])
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"
