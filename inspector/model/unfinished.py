"""The tasks of a step that has not ended."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal, NamedTuple

from inspector.model.history import Step, Task
from inspector.model.thread_history import ThreadHistory

_NOT_BEGUN = Task(
    0, 0, "", "", "", "", None, False, "waiting", 0, None, None, None, 0, 0, False, (), (), (), (), None
)


class LiveTask(NamedTuple):
    """What a run's events have told of a task."""

    node: str
    caller: str | None
    started: float
    ended: float | None = None
    status: Literal["running", "done", "failed", "waiting", "stopped"] = "running"


def open_tasks(
    history: ThreadHistory, step: Step, inner: list[Step], live: Mapping[str, LiveTask], now: float
) -> list[Task]:
    """Those that have a row, and a stand-in for each that has none yet. `inner` are the branch's open steps.

    A stand-in's row is 0. Its id is a made-up one if the task has not begun.
    """
    tasks = {task.id: task for task in history.tasks_from(step)}
    left = Counter(step.next) - Counter(task.node for task in tasks.values() if not task.caller)
    hosts = {
        each.host_task: each.owner for each in inner if each.host_task and each.host_checkpoint == step.id
    }
    earlier = {task.id for task in history.producers(step)} if live else ()
    begun = {**hosts, **{name: each.node for name, each in live.items() if name not in earlier}}
    for name, node in begun.items():
        known = live.get(name)
        is_called_here = known and known.caller in step.next
        if name in tasks or left[node] > 0 or is_called_here:
            left[node] -= name not in tasks
            if name not in tasks or (known and known.ended is None):
                tasks[name] = _timed(tasks.get(name) or _stand_in(step, name, node), known, now)
    waiting = (_stand_in(step, f"{step.id} {node} {at}", node) for node in left for at in range(left[node]))
    return [*sorted(tasks.values(), key=lambda task: task.ended - (task.seconds or 0)), *waiting]


def _timed(task: Task, live: LiveTask | None, now: float) -> Task:
    if live is None:
        return task
    ended = live.ended or now
    return task._replace(
        row=0, run=0, caller=live.caller, ended=ended, seconds=ended - live.started, failure=None
    )


def _stand_in(step: Step, name: str, node: str) -> Task:
    return _NOT_BEGUN._replace(branch=step.branch, checkpoint=step.id, id=name, node=node)
