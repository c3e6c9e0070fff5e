"""The turns as one tall column, of which only the parts in view are ever composed and measured."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize

from inspector.ui.conversation.composition import Composer
from inspector.ui.conversation.parts import Part
from inspector.ui.conversation.turns import Turns
from inspector.ui.theme import GAP, PADDING

BOX_INSET = GAP + 2
_GUESSED_TURN_HEIGHT = 110
_KEPT_ROWS = 50

# The number of a turn, and of a part in it.
Address = tuple[int, int]


class Placed(NamedTuple):
    address: Address
    part: Part
    rect: QRect


class Scroll:
    """The position is a part and an offset into it, so that guesses about other parts never move the text."""

    def __init__(self, composer: Composer) -> None:
        self.turns = Turns()
        self.follows_end = True
        self._composer = composer
        self._composed: dict[int, list[Part]] = {}
        self._latest = 0
        self._top: Address = (0, 0)
        self._offset = 0

    def set_turns(self, turns: Turns) -> None:
        finished = (row for row in reversed(range(len(turns))) if not turns[row].message.streaming)
        latest = next(finished, 0)
        # Only what is near the view is kept, so that an update costs no more after much scrolling.
        self._composed = {
            row: parts
            for row, parts in self._composed.items()
            if abs(row - self._top[0]) < _KEPT_ROWS
            and turns.agree(self.turns, row)
            and (row >= latest) == (row >= self._latest)
        }
        self.turns, self._latest = turns, latest
        if self._top[0] >= len(turns):
            self.follows_end = True

    def recompose(self) -> None:
        self._composed.clear()

    def parts(self, row: int) -> list[Part]:
        if row not in self._composed:
            self._composed[row] = self._composer.compose(self.turns[row], is_latest=row >= self._latest)
        return self._composed[row]

    def walk(self, start: Address) -> Iterator[tuple[Address, Part]]:
        for row in range(start[0], len(self.turns)):
            parts = self.parts(row)
            for number in range(start[1] if row == start[0] else 0, len(parts)):
                yield (row, number), parts[number]

    def move_by(self, pixels: int) -> None:
        self.follows_end = False
        self._offset += pixels

    def move_to(self, address: Address, offset: int = 0) -> None:
        self.follows_end, self._top, self._offset = False, address, offset

    def jump_to(self, position: int) -> None:
        """Go to about `position` pixels from the start, measuring nothing on the way."""
        for row in range(len(self.turns)):
            if position < (height := self._height(row)):
                position = position * sum(part.height for part in self.parts(row)) // height
                for address, part in self.walk((row, 0)):
                    if position < part.height:
                        self.move_to(address, position)
                        return
                    position -= part.height
            position -= height
        self.follows_end = True

    def extent(self) -> tuple[int, int]:
        """About how many pixels lie above the view, and how many there are in all."""
        if not self.turns:
            return 0, 0
        row, number = self._top
        above = sum(part.height for part in self.parts(row)[:number]) + self._offset
        errors = {each: self._height(each) - _GUESSED_TURN_HEIGHT for each in self._composed}
        above += row * _GUESSED_TURN_HEIGHT + sum(error for each, error in errors.items() if each < row)
        return above, len(self.turns) * _GUESSED_TURN_HEIGHT + sum(errors.values())

    def lay_out(self, size: QSize) -> list[Placed]:
        if not self.turns:
            return []
        if not self.follows_end:
            placed = self._fill(size)
            if placed and placed[-1].rect.bottom() >= size.height():
                return placed
        self.follows_end = True
        last = len(self.turns) - 1
        self._top, self._offset = (last, len(self.parts(last))), -size.height()
        return self._fill(size)

    def _fill(self, size: QSize) -> list[Placed]:
        row, number = self._top[0], min(self._top[1], len(self.parts(self._top[0])))
        while self._offset < 0 and (row or number):
            row, number = (row, number - 1) if number else (row - 1, len(self.parts(row - 1)) - 1)
            self._offset += _measure(self.parts(row)[number], 0, size).height()
        placed, y = [], -max(self._offset, 0)
        for address, part in self.walk((row, number)):
            rect = _measure(part, y, size)
            y += rect.height()
            if y > 0:
                placed.append(Placed(address, part, rect))
            if y > size.height():
                break
        if placed:
            self._top, self._offset = placed[0].address, -placed[0].rect.y()
        return placed

    def _height(self, row: int) -> int:
        parts = self._composed.get(row)
        return sum(part.height for part in parts) if parts else _GUESSED_TURN_HEIGHT


def _measure(part: Part, y: int, size: QSize) -> QRect:
    margin = PADDING + (BOX_INSET if part.box else 0)
    width = max(size.width() - 2 * margin, PADDING)
    part.measure(width)
    return QRect(margin, y, width, part.height)
