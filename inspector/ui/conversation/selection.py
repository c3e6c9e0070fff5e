"""Selected text, which may run across messages."""

from dataclasses import dataclass
from sys import maxsize

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor

from inspector.ui.conversation.parts import Text
from inspector.ui.conversation.scroll import Address, Placed, Scroll

# A part, and a position in its document.
Spot = tuple[Address, int]


@dataclass(frozen=True)
class Selection:
    anchor: Spot
    focus: Spot

    @staticmethod
    def at(placed: Placed, point: QPoint, *, whole_word: bool = False) -> "Selection":
        if not isinstance(placed.part, Text):
            return Selection((placed.address, 0), (placed.address, 0))
        layout = placed.part.document.documentLayout()
        position = max(layout.hitTest(point - placed.rect.topLeft(), Qt.HitTestAccuracy.FuzzyHit), 0)
        cursor = placed.part.cursor(position, position)
        if whole_word:
            cursor.select(QTextCursor.SelectionType.WordUnderCursor)
        return Selection((placed.address, cursor.anchor()), (placed.address, cursor.position()))

    @property
    def rows(self) -> range:
        first, last = sorted((self.anchor[0][0], self.focus[0][0]))
        return range(first, last + 1)

    def within(self, address: Address) -> tuple[int, int]:
        """The range that is selected in one part."""
        (first, start), (last, end) = sorted((self.anchor, self.focus))
        if not first <= address <= last:
            return 0, 0
        return start if address == first else 0, end if address == last else maxsize

    def text(self, scroll: Scroll) -> str:
        (first, _), (last, _) = sorted((self.anchor, self.focus))
        texts = []
        for address, part in scroll.walk(first):
            if address > last:
                break
            if isinstance(part, Text):
                source, _, end, _ = part.piece
                cut_in_line = end < len(source) and source[end - 1] != "\n"
                texts.append(part.cursor(*self.within(address)).selection().toPlainText())
                texts.append("" if cut_in_line else "\n")
        return "".join(texts[:-1])
