"""Centres a node on the row that it fans out to, or in from. Graphviz takes the median."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from inspector.layout.graphviz import SEPARATION
from inspector.layout.layers import Layers, Slot

# A straight edge is worth being off centre by this share of the row's width.
SNAP = 0.08

Links = dict[Slot, dict[Slot, None]]


def balance(layers: Layers) -> None:
    """Moves slots only into free room, so that their order and the crossings stay."""
    below: Links = defaultdict(dict)
    above: Links = defaultdict(dict)
    children: Links = defaultdict(dict)
    parents: Links = defaultdict(dict)
    for chain in layers.chains:
        first, last = chain.slots[0], chain.slots[-1]
        children[first][last] = parents[last][first] = None
        for upper, lower in pairwise(chain.slots):
            below[upper][lower] = above[lower][upper] = None

    beside = layers.beside()
    downward = sorted(layers.nodes.values(), key=lambda slot: slot.row)
    for node in downward:
        if len(above[node]) > 1:
            _centre_on(parents[node], _hanging_from(node, below, above), beside)
    for node in reversed(downward):
        _centre_on(children[node], _hanging_from(node, above, below), beside)


def _centre(fan: Iterable[Slot]) -> float | None:
    """Of the row that holds most of the fan, if one holds several."""
    rows: dict[int, list[Slot]] = defaultdict(list)
    for slot in fan:
        rows[slot.row].append(slot)
    row: list[Slot] = max(rows.values(), key=len, default=[])
    if len(row) < 2:
        return None
    left, right = min(slot.x - slot.reach for slot in row), max(slot.x + slot.reach for slot in row)
    middle = (left + right) / 2
    nearest = min((slot.x for slot in row), key=lambda x: abs(x - middle))
    return nearest if abs(nearest - middle) < SNAP * (right - left) else middle


def _hanging_from(node: Slot, away: Links, back: Links) -> list[Slot]:
    """The node and all on one side of it. Nothing if an edge bypasses it, which moving would bend."""
    group, seen = [node], {node}
    for slot in group:
        group += (each for each in away[slot] if each not in seen)
        seen.update(away[slot])
    return group if all(back[slot].keys() <= seen for slot in group[1:]) else []


def _centre_on(fan: Iterable[Slot], group: list[Slot], beside: dict[Slot, list[tuple[int, Slot]]]) -> None:
    """Moves a group as one, to bring its first slot as near the fan's centre as there is room for."""
    centre = _centre(fan)
    if centre is None or not group:
        return
    shift, moving = centre - group[0].x, set(group)
    for slot in group:
        for side, other in beside[slot]:
            if other not in moving:
                room = max(0, abs(other.x - slot.x) - slot.reach - other.reach - SEPARATION)
                shift = side * min(side * shift, room)
    for slot in group:
        slot.x += shift
