"""Where a turn's time, tokens and visits went, node by node."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

from inspector.model.history import Task
from inspector.model.path import BranchPath
from inspector.model.rendering import count, duration
from inspector.model.spending import periods_of, seconds_in, tokens_of_task
from inspector.probe.description import START

Measure = Literal["time", "tokens", "visits"]

_STEPS_AT_ONCE = 2000


@dataclass(frozen=True)
class Heat:
    value: float
    # From 0 to 1, of the hottest node that is not a subgraph.
    share: float
    label: str


def heat_of(path: BranchPath, position: int, measure: Measure, *, with_open: bool = False) -> dict[str, Heat]:
    """Covers the turn up to a step. `with_open` adds the tasks of the step that the branch has not ended.

    Parallel tasks add up, and a subgraph includes its nodes. Nodes with nothing to measure are absent.
    """
    values = _running_totals(path, measure).between(path, path.turn_start(position), position)
    for step in path.history.open_steps(path.branch) if with_open else ():
        for node, amount in _amounts(path, path.history.tasks_from(step), measure).items():
            values[node] = values.get(node, 0) + amount
    hosts = {node.rpartition(":")[0] for node in values}
    hottest = max((value for node, value in values.items() if node not in hosts), default=0)
    return {
        node: Heat(value, min(1, value / hottest) if hottest else 0, _label(value, measure))
        for node, value in values.items()
    }


def add_up_more(path: BranchPath, position: int, measure: Measure) -> bool:
    """Does a moment's share of the work. True once `heat_of` has none left to do."""
    totals = _running_totals(path, measure)
    totals.read(path, min(position, totals.steps_read + _STEPS_AT_ONCE))
    return totals.steps_read > position


class _RunningTotals:
    """Kept for as long as its path, so that moving the cursor does not add up the turn again."""

    def __init__(self, measure: Measure) -> None:
        self._measure = measure
        self.steps_read = 0
        self._positions: defaultdict[str, list[int]] = defaultdict(list)
        self._totals: defaultdict[str, list[float]] = defaultdict(lambda: [0])

    def read(self, path: BranchPath, last: int) -> None:
        for position in range(self.steps_read, last + 1):
            for node, amount in _amounts(path, path.tasks(position), self._measure).items():
                self._positions[node].append(position)
                self._totals[node].append(self._totals[node][-1] + amount)
        self.steps_read = max(self.steps_read, last + 1)

    def between(self, path: BranchPath, first: int, last: int) -> dict[str, float]:
        self.read(path, last)
        found = {}
        for node, positions in self._positions.items():
            start, end = bisect_left(positions, first), bisect_right(positions, last)
            if start < end:
                found[node] = self._totals[node][end] - self._totals[node][start]
        return found


_KEPT: WeakKeyDictionary[BranchPath, dict[Measure, _RunningTotals]] = WeakKeyDictionary()


def _running_totals(path: BranchPath, measure: Measure) -> _RunningTotals:
    return _KEPT.setdefault(path, {}).setdefault(measure, _RunningTotals(measure))


def _amounts(path: BranchPath, tasks: list[Task], measure: Measure) -> dict[str, float]:
    amounts: dict[str, float] = {}
    for task in tasks:
        if not task.node.endswith(START) and (amount := _amount(path, task, measure)) is not None:
            amounts[task.node] = amounts.get(task.node, 0) + amount
    return amounts


def _amount(path: BranchPath, task: Task, measure: Measure) -> float | None:
    if measure == "tokens":
        return tokens_of_task(path, task).spent
    if measure == "time":
        return None if task.seconds is None else seconds_in(periods_of(path, task))
    return 1


def _label(value: float, measure: Measure) -> str:
    return duration(value) if measure == "time" else count(int(value), measure.removesuffix("s"))
