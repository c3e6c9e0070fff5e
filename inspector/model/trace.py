"""A branch's tasks and calls as an outline. Only what is unfolded is looked at."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from inspector.model.causes import Causes
from inspector.model.history import Call, Interrupt, Step, Task
from inspector.model.path import BranchPath
from inspector.model.spans import Attempt, Decision, Row, Span, answered, call_span, interrupt_span
from inspector.model.spending import (
    Periods,
    TimeAxis,
    add_periods,
    inner_tasks,
    periods_of,
    seconds_in,
    tokens_of_task,
    widen,
)
from inspector.model.task_calls import TaskCalls
from inspector.model.unfinished import LiveTask, open_tasks
from inspector.probe.description import START, Topology, short_name

# Among more siblings than this, or below this many rows, a row starts folded.
_MOST_UNFOLDED_SIBLINGS, _MOST_UNFOLDED_ROWS = 30, 200
_MOST_KEPT = 1000
_STEPS_AT_ONCE = 4000


@dataclass(frozen=True)
class Outline:
    rows: list[Row]
    axis: TimeAxis
    tasks: int
    has_open_step: bool
    # A long turn takes several calls.
    is_partial: bool


class _Stretch:
    """The tasks of some steps, which have ended and so never change."""

    def __init__(self, first: int) -> None:
        self.end = first
        self.rows: list[Row] = []
        self.periods: Periods = {}

    def extend(self, path: BranchPath, end: int, *, outermost: bool) -> None:
        rows: list[Row] = []
        for position in range(self.end, end):
            step = path.steps[position]
            if not (outermost and step.namespace):
                tasks = path.history.producers(step)
                rows += [Row(task.id, task, task, 0, position) for task in _in_order(tasks)]
        self.end = max(self.end, end)
        self.rows += rows
        _cover(self.periods, path, rows)


class Trace:
    def __init__(self, path: BranchPath, topology_of: Callable[[int], Topology]) -> None:
        self.path = path
        self._causes = Causes(path, topology_of)
        self._stretch = lru_cache(8)(lambda first, whole_turn: _Stretch(first))
        self._live: Mapping[str, LiveTask] = {}
        self._now = 0.0
        self._open_steps: list[Step] = []
        # By whether the task is done, since what is known of the others is soon out of date.
        self._children: dict[bool, dict[tuple[Hashable, int], list[Row]]] = {True: {}, False: {}}
        self._spans: dict[bool, dict[Hashable, Span]] = {True: {}, False: {}}
        self._calls = lru_cache(_MOST_KEPT)(lambda task: TaskCalls(path.history, task))

    def outline(
        self,
        position: int,
        *,
        whole_turn: bool,
        at_head: bool,
        unfolded: Mapping[Hashable, bool],
        live: Mapping[str, LiveTask],
        now: float,
    ) -> Outline:
        """`unfolded` holds the rows that the user has folded or unfolded."""
        path = self.path
        self._begin(live, now)
        first, end = self._turn_of(position) if whole_turn else (position, position + 1)
        stretch = self._stretch(first, whole_turn)
        shows_head = end == len(path.steps) if whole_turn else at_head
        tasks = self._open_tasks(self._open_steps[0]) if shows_head and self._open_steps else []
        if position < 0 or (tasks and not whole_turn and path.steps[position].namespace):
            # The step lies inside one of the open tasks, and is shown there.
            stretch = _Stretch(end)
        stretch.extend(path, min(end, stretch.end + _STEPS_AT_ONCE), outermost=whole_turn)
        is_partial = stretch.end < end
        opened = [Row(task.id, task, task, 0, None) for task in tasks if not is_partial]
        periods = dict(stretch.periods)
        _cover(periods, path, opened)
        rows: list[Row] = []
        self._unfold(stretch.rows + opened, rows, unfolded)
        return Outline(rows, TimeAxis(periods), len(stretch.rows) + len(opened), bool(opened), is_partial)

    def has_children(self, row: Row) -> bool:
        is_host = row.item is row.task and len(self.path.inner_positions(row.task)) > 1
        return is_host or bool(self.children(row))

    def children(self, row: Row) -> list[Row]:
        kept = self._children[_is_done(row.task)]
        if (row.key, row.depth) not in kept:
            kept[row.key, row.depth] = self._find_children(row)
        return kept[row.key, row.depth]

    def span(self, row: Row) -> Span:
        kept = self._spans[_is_done(row.task)]
        if row.key not in kept:
            kept[row.key] = self._describe(row)
        return kept[row.key]

    def answers_of(self, row: Row) -> tuple[str, ...] | None:
        """What a router answered."""
        if isinstance(row.item, Call):
            return self._calls(row.task).answers_of(row.item)
        return row.item.answers if isinstance(row.item, Decision) else None

    def _begin(self, live: Mapping[str, LiveTask], now: float) -> None:
        self._live, self._now = live, now
        self._open_steps = self.path.history.open_steps(self.path.branch)
        self._calls.cache_clear()
        for kept in (self._children, self._spans):
            kept[False].clear()
            if len(kept[True]) > _MOST_KEPT:
                kept[True].clear()

    def _turn_of(self, position: int) -> tuple[int, int]:
        path, first = self.path, self.path.turn_start(position)
        return first, bisect_right(range(len(path.steps)), first, key=path.turn_start)

    def _open_tasks(self, step: Step) -> list[Task]:
        return open_tasks(self.path.history, step, self._open_steps, self._live, self._now)

    def _unfold(self, siblings: list[Row], rows: list[Row], unfolded: Mapping[Hashable, bool]) -> None:
        are_few = len(siblings) <= _MOST_UNFOLDED_SIBLINGS
        if not (are_few or unfolded):
            rows += siblings
            return
        for row in siblings:
            rows.append(row)
            if unfolded.get(row.key, are_few and len(rows) < _MOST_UNFOLDED_ROWS):
                self._unfold(self.children(row), rows, unfolded)

    def _find_children(self, row: Row) -> list[Row]:
        item, task, depth = row.item, row.task, row.depth + 1
        if isinstance(item, Decision | Interrupt):
            return []
        calls = self._calls(task)
        item = item.call if isinstance(item, Attempt) else item
        items = calls.top() if isinstance(item, Task) else calls.inside(item)
        own = [Row(_key(task, at, each), each, task, depth, row.position) for at, each in enumerate(items)]
        if not isinstance(item, Task):
            return own
        # A subgraph's start does nothing worth a row, unless it has a router.
        inner = [
            Row(each.id, each, each, depth, position)
            for position, each in self._inner_tasks(task)
            if each.decisions or not each.node.endswith(START)
        ]
        routers = [each for each in own if inner and self.span(each).kind == "router"]
        return [*(each for each in own if each not in routers), *inner, *routers]

    def _inner_tasks(self, host: Task) -> list[tuple[int | None, Task]]:
        steps = [step for step in self._open_steps if step.host_task == host.id]
        open_ids = {step.id for step in steps}
        ended = [each for each in inner_tasks(self.path, host) if each[1].checkpoint not in open_ids]
        return ended + [(None, task) for step in steps for task in self._open_tasks(step)]

    def _describe(self, row: Row) -> Span:
        item = row.item
        if isinstance(item, Task):
            return self._task_span(item)
        if isinstance(item, Interrupt):
            return interrupt_span(item)
        if isinstance(item, Decision):
            return Span("router", item.router, answered(item.answers))
        calls = self._calls(row.task)
        if isinstance(item, Attempt):
            name = f"attempt {item.number}"
            return call_span(item.call, item.reason, calls.tokens_inside(item.call), name=name)
        return call_span(item, calls.note_of(item), calls.tokens_inside(item))

    def _task_span(self, task: Task) -> Span:
        periods, status = periods_of(self.path, task), self._status(task)
        why = self._causes.why(task.node, task.checkpoint, task.path, task.caller)
        is_resumed = self._calls(task).is_resumed or (task.row and len(periods) > 1)
        name = short_name(task.node)
        return Span(
            "subgraph" if task.is_graph else "task",
            ("enter" if ":" in task.node else "input") if name == START else name,
            f"{why}, resumed" if is_resumed else why,
            status,
            task.failure.summary if task.failure else "",
            tokens_of_task(self.path, task).label,
            min((start for start, _ in periods.values()), default=None),
            max((end for _, end in periods.values()), default=None),
            seconds_in(periods) if periods else None,
        )

    def _status(self, task: Task) -> str:
        if task.row:
            return task.status if task.status in ("failed", "waiting") else ""
        if live := self._live.get(task.id):
            return "" if live.status == "done" else live.status
        return "stopped" if self.path.inner_positions(task) else "next"


def _is_done(task: Task) -> bool:
    return task.status == "done"


def _key(task: Task, index: int, item: Attempt | Call | Decision | Interrupt) -> Hashable:
    item = item.call if isinstance(item, Attempt) else item
    return item.row if isinstance(item, Call) else (task.id, index)


def _in_order(tasks: list[Task]) -> list[Task]:
    """Tasks of the functional API are saved before their caller, which began first."""
    if len(tasks) > 1 and any(task.caller for task in tasks):
        return sorted(tasks, key=lambda task: task.ended - (task.seconds or 0))
    return tasks


def _cover(periods: Periods, path: BranchPath, rows: list[Row]) -> None:
    tasks = [row.task for row in rows]
    add_periods(periods, path, tasks)
    for task in filter(path.inner_positions, tasks):
        for run, period in periods_of(path, task).items():
            widen(periods, run, *period)
