"""One branch's steps from the start of its thread, subgraph steps included, indexed for the cursor."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, TypeVar

from inspector.model.history import Step, Task
from inspector.probe.description import END, START, short_name

if TYPE_CHECKING:
    from inspector.model.thread_history import ThreadHistory

K = TypeVar("K")
# All that the indexes depend on.
_OF_STEP = attrgetter("namespace", "host_task", "source", "changed", "edited")
_OF_TASK = attrgetter("node", "caller", "status", "keys", "dropped", "routes")


class BranchPath:
    def __init__(self, history: "ThreadHistory", branch: int, shared: list[Step], own: list[Step]) -> None:
        self.history = history
        self.branch = branch
        self.steps = shared + own
        # How many steps it has in common with its parent.
        self.shared = len(shared)
        self._indexed = 0
        self._positions: dict[str, int] = {}
        self._turns: list[int] = []
        self._edits: list[int] = []
        self._keys: dict[str, dict[str, None]] = {}
        # Each of these lists positions in ascending order.
        self._changes: defaultdict[tuple[str | None, str], list[int]] = defaultdict(list)
        self._touches: defaultdict[str, list[int]] = defaultdict(list)
        self._inside: defaultdict[str | None, list[int]] = defaultdict(list)
        self._visits: defaultdict[str, list[int]] = defaultdict(list)
        self._routes: defaultdict[tuple[str, str], list[int]] = defaultdict(list)

    def take(self, step: Step) -> bool:
        """Adds a new step, or an amended one. False means that the path must be built again."""
        if step.copy_of is not None or step.is_bookkeeping:
            return True
        if not self.steps or step.row > self.steps[-1].row:
            self.steps.append(step)
            return True
        position = self.position_of(step.id)
        if position is None:
            return False
        # A delta channel's value is added to a step after it has been saved.
        added = set(step.changed).difference(self.steps[position].changed)
        for key in added if position < self._indexed else ():
            for positions in self._indexes_of_change(key, step):
                _note(positions, position)
        self.steps[position] = step
        return True

    def position_of(self, checkpoint: str | None) -> int | None:
        for position in range(len(self._positions), len(self.steps)):
            self._positions[self.steps[position].id] = position
        return self._positions.get(checkpoint or "")

    def owner_of_tasks_from(self, step: Step) -> int:
        """The branch that ran what follows a step on this path: the latest to have a row of it."""
        branch: int | None = self.branch
        while branch is not None and (row := self.history.find(step.id, branch)) and row.branch != branch:
            branch = self.history.branches[branch].parent
        return branch or step.branch

    def tasks(self, position: int) -> list[Task]:
        """Those that made the step, and before them any that left a subgraph to do so."""
        self._index()
        return self._tasks(self.steps[position])

    def title(self, position: int) -> str:
        step = self.steps[position]
        if step.edited:
            return "edit"
        if step.source == "fork":
            return "replay"
        tasks = (task for task in self.history.producers(step) if not task.caller)
        names = Counter(short_name(task.node) + "?" * task.is_uncertain for task in tasks)
        if step.source == "input" or START in names or f"{START}?" in names:
            return "enter" if step.namespace else "input"
        return ", ".join(f"{name} ×{times}" if times > 1 else name for name, times in names.items()) or "step"

    def inner_positions(self, task: Task) -> list[int]:
        """The steps of the subgraphs that a task ran."""
        self._index()
        return self._inside.get(task.id, [])

    def turn_start(self, position: int) -> int:
        """Where the latest input came in."""
        self._index()
        turn = bisect_right(self._turns, position)
        return self._turns[turn - 1] if turn else 0

    def edits(self, position: int) -> list[int]:
        """Like `visits` and `routes`, this covers the steps from the latest input up to `position`."""
        start = self.turn_start(position)
        return [edit for edit in self._edits if start <= edit <= position]

    def visits(self, position: int) -> dict[str, list[int]]:
        self._index()
        return _between(self._visits, self.turn_start(position), position)

    def routes(self, position: int) -> dict[tuple[str, str], list[int]]:
        """A task that scheduled nothing counts as a route to its graph's end."""
        self._index()
        return _between(self._routes, self.turn_start(position), position)

    def changes(self, key: str, namespace: str | None = None) -> list[int]:
        """The steps, of one namespace or of all, at which a key may have changed."""
        self._index()
        return self._changes.get((namespace, key), [])

    def touches(self, key: str) -> list[int]:
        """Those, and the steps at which it was written to no effect or dropped."""
        self._index()
        return self._touches.get(key, [])

    def key_writers(self) -> dict[str, dict[str, None]]:
        """Each key that any step touched, with the nodes that wrote it. The first to appear is first."""
        self._index()
        return self._keys

    def before(self, step: Step) -> Step | None:
        """What a step's values are compared with: its parent, but past the one that only holds an input."""
        parent = self.history.find(step.parent, step.branch)
        if parent and parent.is_bookkeeping and parent.parent:
            return self.history.find(parent.parent, parent.branch)
        return parent

    def _tasks(self, step: Step) -> list[Task]:
        producers = self.history.producers(step)
        if not self._inside:
            return producers
        left = [
            task
            for host in producers
            for last in self._inside.get(host.id, ())[-1:]
            for task in self.history.tasks_from(
                self.history.find(self.steps[last].id, host.branch) or self.steps[last]
            )
            if task.status == "left"
        ]
        return left + producers

    def _index(self) -> None:
        """A long path repeats itself, so where a step belongs is worked out once for all that are like it."""
        alike: dict[object, list[list[int]]] = {}
        for position in range(self._indexed, len(self.steps)):
            step = self.steps[position]
            tasks, parent = self._tasks(step), self.history.find(step.parent, step.branch)
            carried = parent.changed if parent and parent.is_bookkeeping and parent.parent else ()
            kind = (_OF_STEP(step), carried, *map(_OF_TASK, tasks))
            if (indexes := alike.get(kind)) is None:
                distinct = {id(each): each for each in self._indexes_of(step, carried, tasks)}
                indexes = alike[kind] = list(distinct.values())
            for positions in indexes:
                positions.append(position)
        self._indexed = len(self.steps)

    def _indexes_of(self, step: Step, carried: tuple[str, ...], tasks: list[Task]) -> Iterator[list[int]]:
        if step.edited:
            yield self._edits
        if step.host_task:
            yield self._inside[step.host_task]
        changed = [key for key in (*step.changed, *carried) if key != START]
        # Only an entrypoint keeps its input as a key.
        for key in (*changed, *step.edited, *([START] if step.source == "input" else [])):
            yield from self._indexes_of_change(key, step)
        if step.source == "input" and not step.namespace:
            yield self._turns
        for task in tasks:
            if task.node == START:
                yield self._turns
            for key in () if task.caller else (*task.keys, *task.dropped):
                self._keys.setdefault(key, {})[task.node] = None
                yield self._touches[key]
            yield self._visits[task.node]
            yield from (self._routes[route] for route in routes_of(task))

    def _indexes_of_change(self, key: str, step: Step) -> tuple[list[int], ...]:
        self._keys.setdefault(key, {})
        return self._changes[step.namespace, key], self._changes[None, key], self._touches[key]


def routes_of(task: Task) -> list[tuple[str, str]]:
    if task.caller:
        return [(sibling(task.node, START), task.node)]
    if task.routes or task.status != "done":
        return [(task.node, target) for target, _ in task.routes]
    return [(task.node, sibling(task.node, END))]


def sibling(node: str, name: str) -> str:
    return node[: node.rfind(":") + 1] + name


def _note(positions: list[int], position: int) -> None:
    at = bisect_left(positions, position)
    if positions[at : at + 1] != [position]:
        positions.insert(at, position)


def _between(index: dict[K, list[int]], first: int, last: int) -> dict[K, list[int]]:
    spans = (
        (key, each[bisect_right(each, first - 1) : bisect_right(each, last)]) for key, each in index.items()
    )
    return {key: span for key, span in spans if span}
