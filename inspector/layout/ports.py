"""Where edges meet the top and the bottom of nodes."""

from collections import defaultdict

from inspector.layout.layers import Chain, Slot

CORNER = 16
SPACING = 12

# The slot that an edge comes from or goes to, and whether it runs upward.
Port = tuple[Slot, bool]


class Ports:
    def __init__(self, chains: list[Chain]) -> None:
        # By node and the row that the side faces.
        self._sides: dict[tuple[Slot, int], dict[Port, float]] = defaultdict(dict)
        for chain in chains:
            for node, neighbour in (chain.slots[:2], chain.slots[:-3:-1]):
                self._sides[node, neighbour.row][neighbour, chain.upward] = node.x
        for (node, _), side in self._sides.items():
            self._space_evenly(node, side)
        # The wider of two nodes gives way, so that the arrow meets the narrower in the middle.
        for (node, _), side in sorted(self._sides.items(), key=lambda each: -each[0][0].size.width):
            self._straighten(node, side)

    def x(self, slot: Slot, neighbour: Slot, upward: bool) -> float:
        return self._sides[slot, neighbour.row][neighbour, upward] if slot.is_node else slot.x

    def _space_evenly(self, node: Slot, side: dict[Port, float]) -> None:
        width = node.size.width
        step = min(width / (len(side) + 1), max(width / 7, 2 * SPACING)) if width > 2 * CORNER else 0
        for index, port in enumerate(sorted(side, key=lambda port: (port[0].x, port[1]))):
            side[port] = node.x + (index - (len(side) - 1) / 2) * step

    def _straighten(self, node: Slot, side: dict[Port, float]) -> None:
        ports = sorted(side, key=side.__getitem__)
        # A lone edge near a corner would make an even fan look lopsided.
        reach = node.size.width / (2 if len(ports) > 1 else 3) - CORNER
        # There and back, since a port may have to wait for the next one to make room.
        for index in (*range(len(ports)), *reversed(range(len(ports)))):
            neighbour, upward = ports[index]
            low = side[ports[index - 1]] + SPACING if index else node.x - reach
            high = side[ports[index + 1]] - SPACING if index + 1 < len(ports) else node.x + reach
            opposite = self.x(neighbour, node, upward)
            if low <= opposite <= high:
                side[neighbour, upward] = opposite
