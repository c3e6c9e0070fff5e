"""A whole value on a line or two of the before-and-after view. A click unfolds it."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from inspector.model.diff import ABSENT
from inspector.model.rendering import preview
from inspector.model.values import Value
from inspector.ui.values.diff_blocks import ADDED, NEUTRAL, REMOVED, Block, Side, Tag
from inspector.ui.values.diff_text import Piece, Wording
from inspector.ui.values.tree_items import summary

_WIDTH = 90


@dataclass(frozen=True)
class Line:
    # A word before the value. A write has none.
    lead: str
    value: Value
    tag: Tag | None = None
    is_lost: bool = False
    caption: str = ""
    # It is shown at the end of the caption.
    link: QWidget | None = None

    def block(self, wording: Wording, width: int) -> Block:
        lead = [Piece(f"{self.lead:<7}", "aside")] if self.lead else []
        sign = NEUTRAL if self.lead else REMOVED if self.is_lost else ADDED
        side = Side(sign, [*lead, *self._pieces(wording)], self.tag, self.is_lost)
        return Block(self.caption, [side], width, side_by_side=False, is_line=True)

    def _pieces(self, wording: Wording) -> list[Piece]:
        if self.value is ABSENT:
            return [Piece("no value", "aside")]
        if wording.unfolded:
            return wording.whole(self.value)
        text = summary(self.value, wording.mask, wording.name, _WIDTH)
        if text.endswith("…") or text != preview(self.value, wording.mask, wording.name, _WIDTH):
            return [Piece(text.removesuffix("…")), Piece(" …", "fold")]
        return [Piece(text)]
