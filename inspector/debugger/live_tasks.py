"""The tasks that a run has begun and whose step has not been saved, read from its events."""

from inspector.debugger.event_log import EventLog, LogEntry
from inspector.debugger.live_run import LiveRun
from inspector.model.unfinished import LiveTask
from inspector.probe.protocol import CheckpointSaved, RunStarted, TaskEnded, TaskStarted


class LiveTasks:
    def __init__(self, log: EventLog) -> None:
        self._log = log
        self._run: LiveRun | None = None
        self._read = 0
        self._tasks: dict[str, LiveTask] = {}

    def of(self, run: LiveRun) -> dict[str, LiveTask]:
        """By task id."""
        if run is not self._run:
            self._run, self._read, self._tasks = run, 0, {}
        entries = self._log.since(self._read, run.graph, run.thread)
        self._read = self._log.count
        for entry in entries[_last_clean_slate(entries) :]:
            self._take(entry)
        if run.is_active:
            return self._tasks
        # A probe that was killed never said that its tasks ended.
        return {name: task for name, task in self._tasks.items() if task.ended}

    def _take(self, entry: LogEntry) -> None:
        event = entry.event
        if _is_clean_slate(entry):
            self._tasks = {}
        elif isinstance(event, TaskStarted):
            self._tasks[event.task] = LiveTask(event.node, event.caller, entry.time)
        elif isinstance(event, TaskEnded) and (task := self._tasks.get(event.task)):
            self._tasks[event.task] = task._replace(ended=task.started + event.seconds, status=event.outcome)
            if event.outcome == "done" and ":" in event.node:
                # Its row follows at once, and it must not be taken for a task of its subgraph's next step.
                del self._tasks[event.task]


def _is_clean_slate(entry: LogEntry) -> bool:
    event = entry.event
    return isinstance(event, RunStarted) or (isinstance(event, CheckpointSaved) and not event.owner)


def _last_clean_slate(entries: list[LogEntry]) -> int:
    return next((at for at in range(len(entries) - 1, -1, -1) if _is_clean_slate(entries[at])), 0)
