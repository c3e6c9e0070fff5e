"""Graphviz orders the slots of each row and spreads them out. It is given numbers, never names."""

from itertools import pairwise

from inspector.layout.layers import Chain, Layers, Slot

POINTS_PER_INCH = 72
SEPARATION = 20


def spread(layers: Layers) -> None:
    """Set the `x` of every slot."""
    import pygraphviz

    graph = pygraphviz.AGraph(string=_dot_source(layers))
    graph.layout(prog="dot")
    for number, slot in enumerate(layers.slots):
        slot.x = float(graph.get_node(number).attr["pos"].partition(",")[0])
    graph.close()


def _dot_source(layers: Layers) -> str:
    numbers = {slot: number for number, slot in enumerate(layers.slots)}
    weights = {(upper, lower): 2 for upper, lower in layers.tethers if upper.row < lower.row}
    for chain in layers.chains:
        for upper, lower in pairwise(chain.slots):
            weights[upper, lower] = max(weights.get((upper, lower), 0), _weight(chain, upper, lower))

    lines = [
        f"splines=none; nodesep={SEPARATION / POINTS_PER_INCH:.4f}",
        'node [shape=box, fixedsize=true, label=""]',
    ]
    if layers.is_large:
        lines.append("nslimit=1; mclimit=0.2")
    for slot, number in numbers.items():
        lines.append(f"{number} [width={2 * slot.reach / POINTS_PER_INCH:.4f}]")
    for (upper, lower), weight in weights.items():
        lines.append(
            f"{numbers[upper]} -> {numbers[lower]} [weight={weight}, minlen={lower.row - upper.row}]"
        )
    return "digraph {\n" + "\n".join(lines) + "\n}"


def _weight(chain: Chain, upper: Slot, lower: Slot) -> int:
    """The heavier a link, the straighter: long edges bend at their ends, and short ones above the label."""
    if not upper.is_node and not lower.is_node:
        return 8
    if not chain.short:
        return 1
    return 4 if upper.is_node else 6
