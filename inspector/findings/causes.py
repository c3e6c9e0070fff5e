"""One finding for each cause, however often it repeats and whatever follows from it."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from inspector.findings.code import is_within_any
from inspector.findings.wording import listed
from inspector.model.finding import Finding


def _same_key(root: Finding, effect: Finding) -> bool:
    return root.key == effect.key


def _touches(root: Finding, effect: Finding) -> bool:
    return any(is_within_any(node, effect.nodes) for node in (*root.nodes, *root.affects))


def _same_write(root: Finding, effect: Finding) -> bool:
    return _same_key(root, effect) and _touches(root, effect)


def _among_affected(root: Finding, effect: Finding) -> bool:
    return all(is_within_any(node, root.affects) for node in effect.nodes)


def _starves(root: Finding, effect: Finding) -> bool:
    return not set(root.affects).isdisjoint(effect.affects)


# For each kind, the kinds that can bring it about, and how to tell that they did.
_ROOTS: dict[str, dict[str, Callable[[Finding, Finding], bool]]] = {
    "stuck-loop": dict.fromkeys(
        (
            "ineffective-write",
            "blind-router",
            "dropped-key",
            "mutated-state",
            "double-route",
            "repeated-tool-call",
        ),
        _touches,
    ),
    "heavy-state": {"duplicated-items": _same_key, "stuck-loop": _touches, "repeated-tool-call": _touches},
    "mutated-state": {"duplicated-items": _same_write},
    "duplicated-items": {"ineffective-write": _same_write},
    "write-conflict": {"double-route": _among_affected},
    "lost-write": {"double-route": _among_affected, "early-join": _among_affected},
    "early-join": {"double-route": _touches},
    "bad-route": {"blind-router": _touches},
    "stuck-join": {"bad-route": _starves},
    "orphan-tool-call": {"lost-write": _same_key, "duplicated-items": _same_key},
}


@dataclass
class _Cause:
    # The first that is proven, or else the first.
    finding: Finding
    nodes: dict[str, None] = field(default_factory=dict)
    # In ascending order.
    positions: list[int] = field(default_factory=list)
    lost_at: list[int] = field(default_factory=list)

    def add(self, finding: Finding) -> None:
        if (self.finding.certainty, finding.certainty) == ("suspect", "fault"):
            self.finding = finding
        self.nodes.update(dict.fromkeys(finding.nodes))
        _merge(self.positions, finding.positions)
        _merge(self.lost_at, finding.lost_at)

    def copy(self) -> "_Cause":
        return _Cause(self.finding, self.nodes.copy(), self.positions.copy(), self.lost_at.copy())

    def summary(self) -> Finding:
        first = self.finding
        others = [node for node in self.nodes if node not in first.nodes]
        return replace(
            first,
            nodes=(*first.nodes, *others),
            message=f"{first.message} It also involves {listed(others)}." if others else first.message,
            positions=tuple(self.positions),
            lost_at=tuple(self.lost_at),
        )


class Causes:
    def __init__(self) -> None:
        self._causes: dict[str, _Cause] = {}

    def add(self, finding: Finding) -> None:
        self._causes.setdefault(finding.cause, _Cause(finding)).add(finding)

    def roots(self, provisional: list[Finding]) -> list[Finding]:
        """Faults first, each in the order in which they happened."""
        together = Causes()
        together._causes = {name: cause.copy() for name, cause in self._causes.items()}
        for finding in provisional:
            together.add(finding)
        found = [cause.summary() for cause in together._causes.values()]
        roots = {kind: [each for each in found if each.kind in kinds] for kind, kinds in _ROOTS.items()}
        kept = [each for each in found if not any(_explains(root, each) for root in roots.get(each.kind, ()))]
        return sorted(kept, key=lambda each: (each.certainty, each.positions[0]))


def _merge(positions: list[int], more: tuple[int, ...]) -> None:
    for position in more:
        at = bisect_left(positions, position)
        if position not in positions[at : at + 1]:
            positions.insert(at, position)


def _explains(root: Finding, effect: Finding) -> bool:
    return root.positions[0] <= effect.positions[-1] and _ROOTS[effect.kind][root.kind](root, effect)
