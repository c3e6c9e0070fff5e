"""Runs one node again on the input that it had, with today's code, and makes no branch."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from inspector.debugger.debugger import Debugger
from inspector.debugger.reading import label_of
from inspector.model.errors import UserError
from inspector.model.history import Step, Task
from inspector.model.values import Value
from inspector.probe.description import START, Failure, is_within
from inspector.probe.protocol import Crashed, Event, Printed, Refused, Stop, Tried, TryNode


@dataclass(frozen=True)
class Candidate:
    title: str
    node: str
    start: Step
    # None for a node that is next and has not run.
    task: Task | None


@dataclass(frozen=True)
class Effect:
    """What a task did."""

    # A key that was written several times has the list of its writes.
    writes: dict[str, Value]
    routes: tuple[str, ...] = ()
    # The interrupts at which it stopped.
    asked: tuple[Value, ...] = ()
    failure: Failure | None = None


def can_try(debugger: Debugger) -> bool:
    graph, thread = debugger.graphs.current, debugger.cursor.thread
    is_here = debugger.code and thread and not thread.is_outside and debugger.cursor.step
    return bool(is_here and graph and not graph.failure)


def candidates(debugger: Debugger, selected: str | None = None) -> list[Candidate]:
    """The latest visit of the `selected` node, the step that has not ended, and the cursor's own step."""
    cursor = debugger.cursor
    history, path = cursor.history, cursor.path
    if not (history and path and cursor.step):
        return []
    found: list[tuple[str, Step | None, Task | None]] = []
    for step in reversed(history.open_steps(path.branch)) if cursor.at_head else ():
        begun = sorted(history.tasks_from(step), key=lambda task: task.status != "failed")
        found += [(task.node, step, task) for task in begun if not task.caller]
        found += [(node, step, None) for node in sorted(set(step.next) - {task.node for task in begun})]
    tasks = path.tasks(cursor.position)
    if selected and (visits := path.visits(cursor.position).get(selected)) and visits[-1] != cursor.position:
        tasks = tasks + [task for task in path.tasks(visits[-1]) if task.node == selected]
    found += [
        (each.node, history.find(each.checkpoint, each.branch), each) for each in tasks if not each.caller
    ]
    totals, seen, result = Counter(node for node, _, _ in found), Counter[str](), []
    for node, start, task in sorted(found, key=lambda each: each[0] != selected):
        seen[node] += 1
        if start and not node.endswith(START):
            title = f"{node}, {seen[node]} of {totals[node]}" if totals[node] > 1 else node
            result.append(Candidate(title, node, start, task))
    return result


def recorded_effect(debugger: Debugger, candidate: Candidate) -> Effect | None:
    """None if the node has not run there."""
    task, history = candidate.task, debugger.cursor.history
    if task is None or history is None:
        return None
    asked = history.asked_at(candidate.start, task.branch) if task.status == "waiting" else ()
    return Effect(
        _by_key(debugger.store.writes(task)),
        tuple(node for node, _ in task.routes),
        tuple(each.value for each in asked if each.status == "waiting" and is_within(each.node, task.node)),
        task.failure,
    )


class Trial:
    """Calls `done` once, unless it is cancelled first."""

    def __init__(self, debugger: Debugger, candidate: Candidate, done: Callable[[Effect], None]) -> None:
        thread, task = debugger.cursor.thread, candidate.task
        self._runner, graph = debugger.graphs.runnable()
        if thread is None or not can_try(debugger):
            raise UserError("A node can be tried only on a thread of the workspace.")
        self._debugger, self._done, self._place = debugger, done, (thread.graph, thread.id)
        self.is_active = True
        settings, reuse = debugger.runs.settings.complete(), debugger.preferences.reuse
        request = TryNode(thread.id, candidate.start.row, candidate.node, task and task.row, settings, reuse)
        self._request = self._runner.request(graph, request, self._on_event)

    def cancel(self) -> None:
        if self.is_active:
            self.is_active = False
            self._runner.steer(Stop(id=self._request))

    def _on_event(self, event: Event) -> None:
        decode = self._debugger.workspace.values.decoder.decode
        if isinstance(event, Printed):
            self._debugger.log.add(*self._place, event)
        elif self.is_active and isinstance(event, Tried):
            writes = _by_key((key, decode(data)) for key, data in event.writes)
            self._end(Effect(writes, event.next, tuple(map(decode, event.asked))))
        elif self.is_active and isinstance(event, Refused | Crashed):
            self._end(Effect({}, failure=event.failure))

    def _end(self, effect: Effect) -> None:
        self.is_active = False
        self._done(effect)


def _by_key(writes: Iterable[tuple[str, Value]]) -> dict[str, Value]:
    grouped: dict[str, list[Value]] = {}
    for key, value in writes:
        grouped.setdefault(label_of(key), []).append(value)
    return {key: values if len(values) > 1 else values[0] for key, values in grouped.items()}
