"""Spreads the slots of a graph too large for Graphviz, whose time grows much faster than the graph."""

from collections import defaultdict
from itertools import pairwise

from inspector.layout.graphviz import SEPARATION
from inspector.layout.layers import Layers, Slot


def pack(layers: Layers) -> None:
    """Set the `x` of every slot: rows are ordered on the way down, and centred on the way back up."""
    above: dict[Slot, list[Slot]] = defaultdict(list)
    below: dict[Slot, list[Slot]] = defaultdict(list)
    for upper, lower in (
        *layers.tethers,
        *(link for chain in layers.chains for link in pairwise(chain.slots)),
    ):
        above[lower].append(upper)
        below[upper].append(lower)
    rows: dict[int, list[Slot]] = {row: [] for row in range(layers.row_count)}
    for slot in layers.slots:
        rows[slot.row].append(slot)
    for row in rows.values():
        _centre_on(above, row)
        row.sort(key=lambda slot: slot.x)
        _separate(row)
    for row in reversed(rows.values()):
        _centre_on(below, row)
        _separate(row)


def _centre_on(neighbours: dict[Slot, list[Slot]], row: list[Slot]) -> None:
    for slot in row:
        if linked := neighbours[slot]:
            slot.x = sum(each.x for each in linked) / len(linked)


def _separate(row: list[Slot]) -> None:
    """Halfway between pushing all to the right and all to the left, which keeps the row's order."""
    right, left = [slot.x for slot in row], [slot.x for slot in row]
    gaps = [one.reach + SEPARATION + other.reach for one, other in pairwise(row)]
    for at, gap in enumerate(gaps):
        right[at + 1] = max(right[at + 1], right[at] + gap)
    for at in reversed(range(len(gaps))):
        left[at] = min(left[at], left[at + 1] - gaps[at])
    for slot, one, other in zip(row, left, right, strict=True):
        slot.x = (one + other) / 2
