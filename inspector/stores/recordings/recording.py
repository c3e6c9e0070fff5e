"""An opened recording. The paths in it are only ever text."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from inspector.model.history import Step, Task, ThreadSummary, UncertainTask, WaitingInterrupt
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Value
from inspector.probe.description import RecordedCode
from inspector.stores.history import matches
from inspector.stores.recordings.container import damaged, unpack
from inspector.stores.recordings.document import Document, check
from inspector.stores.recordings.records import Json, load
from inspector.stores.recordings.value_table import TableReader
from inspector.stores.state import LazyState


def open_recording(path: Path | str) -> "Recording":
    path = Path(path).expanduser().absolute()
    content = unpack(path)
    try:
        return Recording(content, path)
    except (ValueError, TypeError, LookupError, AttributeError):
        raise damaged(path) from None


class Recording:
    """A history of one thread."""

    can_edit = False
    problem: str | None = None

    def __init__(self, content: Json, path: Path) -> None:
        self._values = TableReader(content.get("values", []))
        document: Document = load(content, Document, self._values.get)
        check(document)
        self.name, self.target = path.name, str(path)
        self.has_journal = document.has_journal
        self.thread = document.thread
        self.description = replace(document.description, name=document.thread.graph)
        # By checkpoint id.
        self.notes = document.notes
        self._document = document
        self._branches = {branch.row: branch for branch in document.branches}
        self._steps = {(each.step.branch, each.step.id): each for each in document.steps}
        self._writes = {_key(each.task): each.writes for each in document.tasks}
        self._codes = {run: each.code for each in document.codes for run in each.runs}

    def close(self) -> None:
        """The file was read whole, and is not held open."""

    def has_changed(self) -> bool:
        return False

    def threads(
        self,
        graph: str | None = None,
        search: str = "",
        thread_id: str | None = None,
        limit: int | None = None,
    ) -> list[ThreadSummary]:
        thread = self.thread
        is_meant = graph in (None, thread.graph) and thread_id in (None, thread.id)
        return [thread][:limit] if is_meant and matches(thread, search) else []

    def inbox(self) -> list[WaitingInterrupt]:
        waiting = (each for each in self._document.interrupts if each.status == "waiting")
        return [
            WaitingInterrupt(self.thread, self._branches[each.branch].title, each)
            for each in sorted(waiting, key=lambda each: each.asked)
        ]

    def refresh(self, history: ThreadHistory) -> None:
        document = self._document
        if history.row == self.thread.row and not history.branches:
            history.branches = dict(self._branches)
            history.add_tasks(
                UncertainTask._make(each.task) if each.is_uncertain else each.task for each in document.tasks
            )
            history.add_calls(document.calls)
            history.add_steps(each.step for each in document.steps)
            history.interrupts = list(document.interrupts)

    def state(self, step: Step) -> Mapping[str, Value]:
        return LazyState(step, self._steps[step.branch, step.id].state, self._values.get)

    def writes(self, task: Task) -> list[tuple[str, Value]]:
        return [(key, self._values.get(place)) for key, place in self._writes[_key(task)]]

    def sizes(self, step: Step) -> dict[str, int]:
        return dict(self._steps[step.branch, step.id].sizes)

    def call_value(self, reference: int) -> Value:
        return self._values.get(reference)

    def code(self, run: int) -> RecordedCode | None:
        return self._codes.get(run)

    def text(self, digest: str) -> str:
        return self._document.texts[digest]


def _key(task: Task) -> tuple[int, str, str]:
    return task.branch, task.checkpoint, task.id
