"""A fetched thread as the debugger's branches, steps and tasks."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Literal

from inspector.model.history import Branch, Interrupt, Step, Task, UncertainTask
from inspector.model.values import Unreadable, Value
from inspector.probe import names
from inspector.probe.description import END, START, Edge, Failure, Topology
from inspector.probe.protocol import RunStatus, StopReason
from inspector.stores.server.asked import interrupts_of
from inspector.stores.server.connection import Json
from inspector.stores.server.lineage import MAIN, Line, Lineage, Place, changed_keys, lay_out
from inspector.stores.server.records import ServerRun, ServerTask, Snapshot, failure_of, seconds
from inspector.stores.server.rows import Rows


@dataclass(frozen=True)
class Fetched:
    thread: Json
    snapshots: Mapping[str, Snapshot]
    # The newest checkpoint at the top, from which the server goes on.
    head: str | None
    # Oldest first.
    runs: list[ServerRun]
    stopped_at_limit: Collection[str]


@dataclass(frozen=True)
class Timeline:
    branches: dict[int, Branch] = field(default_factory=dict)
    head: str | None = None
    # These two by their rows.
    steps: dict[int, Step] = field(default_factory=dict)
    tasks: dict[int, Task] = field(default_factory=dict)
    interrupts: list[Interrupt] = field(default_factory=list)
    places: dict[int, Place] = field(default_factory=dict, compare=False)
    writes: dict[tuple[str, str], list[tuple[str, Value]]] = field(default_factory=dict, compare=False)

    @property
    def current(self) -> int:
        """The row of the newest branch, which has the head."""
        return max(self.branches, default=0)

    def tip(self, branch: int) -> Step | None:
        own = (step for step in self.steps.values() if step.branch == branch and not step.namespace)
        return max(own, default=None)


def build_timeline(fetched: Fetched, topology: Topology, rows: Rows, before: Timeline | None) -> Timeline:
    return _Builder(fetched, topology, rows, before or Timeline()).build()


class _Builder:
    def __init__(self, fetched: Fetched, topology: Topology, rows: Rows, before: Timeline) -> None:
        self._fetched = fetched
        self._thread: str = fetched.thread["thread_id"]
        self._rows = rows
        self._known_tasks = {(task.branch, task.checkpoint, task.id): task for task in before.tasks.values()}
        notes = (run.note for run in fetched.runs if run.note)
        self._lineage: Lineage = lay_out(fetched.snapshots.values(), notes)
        self._current = self._lineage.lines[-1]
        self._deferred = {node.id for node in topology.nodes if node.deferred}
        self._edges: defaultdict[str, dict[str, Edge]] = defaultdict(dict)
        for edge in topology.edges:
            self._edges[edge.source][edge.target] = edge
        self._last_inside = {each.host_task.id: each for each in self._lineage.places if each.host_task}

    def build(self) -> Timeline:
        for line in self._lineage.lines:
            self._branch_row(line)
        places = {self._step_row(place): place for place in self._lineage.places}
        interrupts = interrupts_of(self._lineage, self._fetched.runs, self._thread, self._rows)
        branches = (self._branch(*each, interrupts) for each in enumerate(self._lineage.lines))
        return Timeline(
            {branch.row: branch for branch in branches},
            self._fetched.head,
            {row: self._step(row, place) for row, place in places.items()},
            {task.row: task for place in places.values() for task in self._tasks(place)},
            interrupts,
            places,
            {(at.id, task.id): _writes(at, task) for at in places.values() for task in at.snapshot.tasks},
        )

    def _branch_row(self, line: Line) -> int:
        return self._rows.of((self._thread, "branch", line.key))

    def _step_row(self, place: Place) -> int:
        return self._rows.of((self._thread, "step", place.line.key, place.id))

    def _step(self, row: int, place: Place) -> Step:
        snapshot, shown = place.snapshot, (place.copy_of or place).snapshot
        owner = names.owner_of(snapshot.namespace)
        return Step(
            row=row,
            branch=self._branch_row(place.line),
            id=place.id,
            parent=place.parent.id if place.parent else None,
            copy_of=self._step_row(place.copy_of) if place.copy_of else None,
            namespace=snapshot.namespace,
            owner=owner,
            host_checkpoint=place.host.id if place.host else None,
            host_task=place.host_task.id if place.host_task else None,
            number=shown.number,
            source=shown.source,
            time=shown.time,
            run=0,
            next=tuple(names.node_id(owner, name) for name in snapshot.next or shown.next),
            changed=changed_keys(place.parent.snapshot.values if place.parent else {}, snapshot.values),
            edited=place.edited,
        )

    def _tasks(self, place: Place) -> Iterator[Task]:
        branch, owner = self._branch_row(place.line), names.owner_of(place.snapshot.namespace)
        # Thousands of tasks may have the same node.
        routes = cache(partial(self._routes, place))
        for each in place.snapshot.tasks:
            if status := self._task_status(place, each):
                node = names.node_id(owner, each.name)
                is_uncertain = place.shares_tasks or (each.is_inferred and len(place.snapshot.tasks) > 1)
                task = (UncertainTask if is_uncertain else Task)(
                    row=0,
                    branch=branch,
                    checkpoint=place.id,
                    id=each.id,
                    node=node,
                    path=each.path,
                    caller=None,
                    is_graph=self._hands_back_subgraph(each),
                    status=status,
                    ended=(place.result or place).snapshot.time,
                    seconds=None,
                    tokens=None,
                    writes=branch if status == "done" else None,
                    run=0,
                    gotos=0,
                    swallowed=False,
                    keys=tuple(dict.fromkeys(key for key, _ in _writes(place, each))),
                    routes=routes(node) if status == "done" else (),
                    decisions=(),
                    dropped=(),
                    failure=failure_of(each.error) if status == "failed" else None,
                )
                known = self._known_tasks.get((branch, place.id, each.id))
                # A task that has changed gets a new row, which is how a history learns of it.
                is_same = known and known._replace(row=0) == task
                key = self._thread, "task", known.row if known else (branch, place.id, each.id)
                yield known if known and is_same else task._replace(row=self._rows.of(key))

    def _task_status(self, place: Place, task: ServerTask) -> Literal["done", "failed", "waiting"] | None:
        if place.result or (task.writes is not None and not place.child):
            return "done"
        if task.is_inferred and place is self._current.tip and self._fetched.thread["status"] == "error":
            return "failed"
        # An error stays on a task that was tried again and then asked a question.
        is_stale = (
            task.questions and place.line is self._current and self._fetched.thread["status"] != "error"
        )
        if task.error and not is_stale:
            return "failed"
        return "waiting" if task.questions else None

    def _hands_back_subgraph(self, task: ServerTask) -> bool:
        """The server does not say whether a node is a graph, or a function that calls one."""
        last = self._last_inside.get(task.id)
        state = last.snapshot.values if last else {}
        return bool(last) and all(key in state and state[key] is value for key, value in task.writes or ())

    def _routes(self, place: Place, node: str) -> tuple[tuple[str, bool], ...]:
        """The server says what ran next, but not who sent for it. The drawing tells parallel nodes apart."""
        owner, edges = names.owner_of(place.snapshot.namespace), self._edges[node]
        is_alone = len(set(place.snapshot.next)) == 1
        following = place.result.snapshot.tasks if place.result else ()
        routes = [(names.node_id(owner, each.name), names.PUSH in each.path) for each in following]
        routes = [(to, sent) for to, sent in routes if to in edges or (is_alone and to not in self._deferred)]
        # A join or a deferred node runs later.
        taken = {to for to, _ in routes}
        later = (
            to for to, edge in edges.items() if not (edge.conditional or to.endswith(END) or to in taken)
        )
        return (*routes, *((to, False) for to in later))

    def _branch(self, number: int, line: Line, interrupts: list[Interrupt]) -> Branch:
        row = self._branch_row(line)
        is_asking = any(each.branch == row and each.status == "waiting" for each in interrupts)
        is_current = line is self._current or line.tip is None
        return Branch(
            row,
            f"fork-{number}" if number else MAIN,
            line.title,
            self._branch_row(line.origin.line) if line.origin else None,
            self._step_row(line.origin) if line.origin else None,
            *self._outcome(line, is_asking),
            line.tip.snapshot.time
            if line.tip and not is_current
            else seconds(self._fetched.thread["updated_at"]),
        )

    def _outcome(self, line: Line, is_asking: bool) -> tuple[RunStatus, StopReason, Failure | None]:
        thread, tip = self._fetched.thread, line.tip
        tasks = tip.snapshot.tasks if tip else ()
        error = next((task.error for task in tasks if tip and self._task_status(tip, task) == "failed"), None)
        runs = self._fetched.runs
        if line is not self._current:
            runs = [run for run in runs if tip and run.id == tip.snapshot.run]
        elif thread["status"] == "busy":
            return "running", "", None
        elif thread["status"] == "error":
            return "failed", "", failure_of(error or thread.get("error"))
        run = runs[-1] if runs else None
        if is_asking:
            return "paused", "interrupt", None
        if tip and not tasks:
            return "finished", "", None
        if run and run.status == "interrupted":
            return "stopped", "limit" if run.id in self._fetched.stopped_at_limit else "user", None
        if error:
            return "failed", "", failure_of(error)
        if tip is None or tip.snapshot.next == [START]:
            return "stopped", "", None
        return "paused", "step" if run and run.single_step else "breakpoint", None


def _writes(place: Place, task: ServerTask) -> list[tuple[str, Value]]:
    if not (task.is_inferred and place.result):
        return task.writes or []
    explained = {key for other in place.snapshot.tasks for key, _ in other.writes or ()}
    changed = changed_keys(place.snapshot.values, place.result.snapshot.values)
    return [(key, Unreadable("the server does not list it")) for key in changed if key not in explained]
