"""When tasks were at work, and the tokens that they spent."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from inspector.model.history import Call, Task
from inspector.model.path import BranchPath
from inspector.model.rendering import count

# The first and last moment of work in each run. Between runs a thread only waits.
Periods = dict[int, tuple[float, float]]

_SHORTEST_BREAK = 0.05


class Tokens(NamedTuple):
    # None if no live call reported any.
    spent: int | None = None
    live_calls: int = 0
    reused_calls: int = 0

    @property
    def label(self) -> str:
        if self.spent is not None:
            return count(self.spent, "token")
        return "no tokens reported" if self.live_calls else "no tokens spent" if self.reused_calls else ""


def total(parts: Iterable[Tokens]) -> Tokens:
    spent, live, reused = None, 0, 0
    for part in parts:
        spent = spent if part.spent is None else (spent or 0) + part.spent
        live, reused = live + part.live_calls, reused + part.reused_calls
    return Tokens(spent, live, reused)


def inner_tasks(path: BranchPath, host: Task) -> Iterator[tuple[int | None, Task]]:
    """The tasks of a task's subgraphs, each with the position of the step that it made, if it made one."""
    history, latest = path.history, {}
    for position in path.inner_positions(host):
        step = path.steps[position]
        latest[step.namespace] = step
        yield from ((position, task) for task in history.producers(step))
    for step in latest.values():
        yield from ((None, task) for task in history.tasks_from(history.find(step.id, host.branch) or step))


def tokens_of_calls(calls: Iterable[Call]) -> Tokens:
    return total(_tokens_of_model(call) for call in calls if call.kind == "model" and not call.is_held_back)


def tokens_of_task(path: BranchPath, task: Task) -> Tokens:
    """Of all its attempts, and of its subgraphs."""
    calls = path.history.calls
    tasks = (each for each in _with_inner_tasks(path, task) if each.id in calls)
    return tokens_of_calls(call for each in tasks for call in path.history.calls_of(each))


def add_periods(periods: Periods, path: BranchPath, tasks: Iterable[Task]) -> Periods:
    """A task's row times only its last attempt. Its calls and its subgraphs' steps tell of the others."""
    history, last_run, starts, ends = path.history, 0, list[float](), list[float]()
    for task in tasks:
        if task.seconds is None:
            continue
        if task.run != last_run and starts:
            widen(periods, last_run, min(starts), max(ends))
            starts, ends = [], []
        last_run = task.run
        starts.append(task.ended - task.seconds)
        ends.append(task.ended)
        if (calls := history.calls.get(task.id)) and (calls[0].run != task.run or calls[-1].attempt > 1):
            for call in history.calls_of(task):
                widen(periods, call.run, call.started, call.ended or call.started)
    if starts:
        widen(periods, last_run, min(starts), max(ends))
    return periods


def periods_of(path: BranchPath, task: Task) -> Periods:
    inner = path.inner_positions(task)
    spans_runs = inner and path.steps[inner[0]].run != task.run
    return add_periods({}, path, _with_inner_tasks(path, task) if spans_runs else [task])


def seconds_in(periods: Periods) -> float:
    return sum(end - start for start, end in periods.values())


def widen(periods: Periods, run: int, start: float, end: float) -> None:
    first, last = periods.get(run, (start, end))
    periods[run] = min(first, start), max(last, end)


class TimeAxis:
    """Lays runs end to end, so that an hour's wait for an answer does not squeeze them to nothing."""

    def __init__(self, periods: Periods) -> None:
        self._periods: list[tuple[float, float]] = []
        for start, end in sorted(periods.values()):
            if self._periods and start - self._periods[-1][1] < _SHORTEST_BREAK:
                first, last = self._periods.pop()
                start, end = first, max(last, end)
            self._periods.append((start, end))
        self._offsets = list(accumulate((end - start for start, end in self._periods), initial=0.0))
        self.seconds = self._offsets[-1]

    @property
    def breaks(self) -> list[float]:
        return [self._share(offset) for offset in self._offsets[1:-1]]

    def at(self, moment: float) -> float:
        """From 0 to 1."""
        index = bisect_right(self._periods, moment, key=lambda period: period[0]) - 1
        if index < 0:
            return 0
        start, end = self._periods[index]
        return self._share(self._offsets[index] + min(moment, end) - start)

    def _share(self, offset: float) -> float:
        return offset / self.seconds if self.seconds else 0


def _tokens_of_model(call: Call) -> Tokens:
    if call.reused:
        return Tokens(reused_calls=1)
    return Tokens(None if call.tokens_in is None else call.tokens_in + (call.tokens_out or 0), live_calls=1)


def _with_inner_tasks(path: BranchPath, task: Task) -> Iterator[Task]:
    yield task
    for _, inner in inner_tasks(path, task):
        yield from _with_inner_tasks(path, inner)
