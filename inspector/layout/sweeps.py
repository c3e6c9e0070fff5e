"""Joins the bends of a long edge into sweeps, wherever the rows that it passes have room."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from inspector.layout.geometry import EdgeKey, Point
from inspector.layout.layers import Chain, Layers, Slot

# How far a curve's control points lie from its ends, as a share of its height.
PULL = 0.6
BOX_CLEARANCE, LINE_CLEARANCE = 12, 8


class Bend(NamedTuple):
    """A part of an edge from one row to a lower one, vertical at both ends."""

    upper: int
    lower: int
    top: Point
    bottom: Point

    @property
    def travel(self) -> float:
        return abs(self.bottom[0] - self.top[0])


def x_at(bends: list[Bend], y: float) -> float:
    """Where an edge, given from the top, is at this height."""
    bend = next((each for each in bends if y <= each.bottom[1]), bends[-1])
    (from_x, top), (to_x, bottom) = bend.top, bend.bottom
    if not (top < y < bottom and bend.travel):
        return from_x if y <= top else to_x
    t = 0.5
    for halving in range(2, 12):
        share = 3 * t * (1 - t) * (PULL * (1 - t) + (1 - PULL) * t) + t**3
        t += 0.5**halving * (1 if top + share * (bottom - top) < y else -1)
    return from_x + (to_x - from_x) * t * t * (3 - 2 * t)


class Sweeps:
    """Changes `bends` in place. Every row keeps its order, so no crossing is added there."""

    def __init__(
        self, layers: Layers, rows: list[tuple[float, float]], bends: dict[EdgeKey, list[Bend]]
    ) -> None:
        self._rows, self._bends = rows, bends
        self._chains = layers.chains
        self._beside = layers.beside()
        uses = Counter(slot for chain in layers.chains for slot in chain.slots)
        # The x at the top and the bottom of its row, for each slot that is one edge's bare line.
        self._lines = {
            slot: [slot.x, slot.x] for slot, count in uses.items() if count == 1 and not slot.size.width
        }

    def smooth(self) -> None:
        # One edge's sweep may make room for its neighbour's, so shorter curves wait until no whole one fits.
        for shapes in (self._whole, self._shortened):
            while sum(self._join_some(chain, shapes) for chain in self._chains):
                pass

    def _join_some(self, chain: Chain, shapes: Callable[[list[Bend]], Iterator[Bend]]) -> bool:
        """Replaces the longest run of bends that one curve can stand for."""
        bends = self._bends[chain.edge]
        for length in range(len(bends), 1, -1):
            for first in range(len(bends) - length + 1):
                for sweep in shapes(bends[first : first + length]):
                    if lines := self._passage(chain, sweep):
                        self._lines.update(lines)
                        bends[first : first + length] = [sweep]
                        return True
        return False

    def _whole(self, run: list[Bend]) -> Iterator[Bend]:
        yield Bend(run[0].upper, run[-1].lower, run[0].top, run[-1].bottom)

    def _shortened(self, run: list[Bend]) -> Iterator[Bend]:
        """Curves that begin later or end sooner, for an edge that must first pass something."""
        [whole] = self._whole(run)
        for skipped in range(1, whole.lower - whole.upper):
            yield whole._replace(top=(whole.top[0], self._rows[whole.upper + skipped][1]))
            yield whole._replace(bottom=(whole.bottom[0], self._rows[whole.lower - skipped][0]))

    def _passage(self, chain: Chain, sweep: Bend) -> dict[Slot, list[float]]:
        """Its lines through the rows, or nothing if it does not fit."""
        offset = chain.slots[0].row
        lines = {}
        for slot in chain.slots[sweep.upper + 1 - offset : sweep.lower - offset]:
            if slot not in self._lines:
                return {}
            lines[slot] = [x_at([sweep], y) for y in self._rows[slot.row]]
            if not all(self._clears(lines[slot], side, other) for side, other in self._beside[slot]):
                return {}
        return lines

    def _clears(self, line: list[float], side: int, other: Slot) -> bool:
        clearance = other.reach + BOX_CLEARANCE if other.size.width else LINE_CLEARANCE
        others = self._lines.get(other, [other.x, other.x])
        return all(side * (theirs - ours) >= clearance for ours, theirs in zip(line, others, strict=True))
