"""Pauses a run when a value changes or a condition holds."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from inspector.debugger.changes import Change, Notify
from inspector.debugger.graphs import Graphs
from inspector.debugger.ledger import Ledger
from inspector.debugger.live_run import LiveRun, WatchHit
from inspector.debugger.preferences import Preferences
from inspector.debugger.reading import label_of
from inspector.debugger.triggers import Trigger
from inspector.model.diff import format_path
from inspector.model.errors import UserError
from inspector.model.history import Step
from inspector.model.secrets import Mask
from inspector.model.thread_history import ThreadHistory
from inspector.stores.history import History


@dataclass(frozen=True)
class Watchpoint:
    text: str
    is_on: bool = True
    # What went wrong when it was last checked.
    error: str = ""
    # Why it may never fire.
    doubt: str = ""


@dataclass
class _RunWatch:
    """What has been checked of one run."""

    history: ThreadHistory | None
    # The row of the last step that was there before the run.
    since: int
    checked: set[str] = field(default_factory=set)
    ledger: Ledger | None = None


class Watchpoints:
    def __init__(self, store: History, graphs: Graphs, preferences: Preferences, notify: Notify) -> None:
        # Told when a graph's watchpoints have changed.
        self.on_change: Callable[[str], None] = lambda graph: None
        self._store = store
        self._graphs = graphs
        self._preferences = preferences
        self._notify = notify
        self._triggers: dict[tuple[str, str], Trigger] = {}
        self._errors: dict[tuple[str, str], str] = {}
        self._seen_keys: dict[str, set[str]] = {}
        self._watches: dict[LiveRun, _RunWatch] = {}

    @property
    def listed(self) -> list[Watchpoint]:
        """Those of the selected graph."""
        return [self._with_state(each) for each in self._stored(self._graph)]

    def add(self, text: str) -> None:
        """A path breaks when it changes, and anything else is a condition."""
        text = text.strip()
        self._trigger(self._graph, text)
        others = [each for each in self._stored(self._graph) if each.text != text]
        self._keep([*others, Watchpoint(text)])

    def break_on_write(self, key: str) -> None:
        self.add(format_path((label_of(key),)))

    def switch(self, text: str, is_on: bool) -> None:
        stored = self._stored(self._graph)
        self._keep([replace(each, is_on=is_on) if each.text == text else each for each in stored])

    def remove(self, text: str) -> None:
        self._errors.pop((self._graph, text), None)
        self._keep([each for each in self._stored(self._graph) if each.text != text])

    def watches(self, graph: str) -> bool:
        return any(each.is_on for each in self._stored(graph))

    def follow(self, run: LiveRun, history: ThreadHistory | None) -> None:
        self._watches[run] = _RunWatch(history, history.last_step_row if history else 0)

    def check(self, run: LiveRun, checkpoint: str, mask: Mask) -> str:
        """Why the run should pause at a step that it has just saved, or ""."""
        ledger = self._ledger(run)
        step = ledger.path.history.find(checkpoint, run.branch)
        return self._judge(run, ledger, step, mask) if step else ""

    def finish(self, run: LiveRun, mask: Mask) -> None:
        """A run does not wait at its last step, which is checked now."""
        try:
            if run.branch is not None and self.watches(run.graph):
                ledger = self._ledger(run)
                for step in ledger.path.history.open_steps(run.branch):
                    self._judge(run, ledger, step, mask)
        finally:
            del self._watches[run]

    @property
    def _graph(self) -> str:
        return self._graphs.current_name

    def _stored(self, graph: str) -> list[Watchpoint]:
        return [Watchpoint(*each) for each in self._preferences.get(f"watchpoints of {graph}", ())]

    def _keep(self, watchpoints: list[Watchpoint]) -> None:
        graph = self._graph
        self._preferences.set(f"watchpoints of {graph}", [[each.text, each.is_on] for each in watchpoints])
        self.on_change(graph)

    def _trigger(self, graph: str, text: str) -> Trigger:
        if (graph, text) not in self._triggers:
            self._triggers[graph, text] = Trigger(text)
        return self._triggers[graph, text]

    def _with_state(self, watchpoint: Watchpoint) -> Watchpoint:
        graph, description = self._graph, self._graphs.description
        declared = [key.name for key in description.keys] if description else []
        try:
            doubt = self._trigger(graph, watchpoint.text).doubt({*declared, *self._seen_keys.get(graph, ())})
        except UserError as error:
            return replace(watchpoint, error=str(error))
        return replace(watchpoint, error=self._errors.get((graph, watchpoint.text), ""), doubt=doubt)

    def _ledger(self, run: LiveRun) -> Ledger:
        assert run.branch is not None
        watch = self._watches[run]
        if watch.history is None:
            watch.history = ThreadHistory(self._store.threads(run.graph, thread_id=run.thread)[0].row)
        self._store.refresh(watch.history)
        path = watch.history.path(run.branch)
        if watch.ledger is None or watch.ledger.path is not path:
            watch.ledger = Ledger(self._store, path)
        return watch.ledger

    def _judge(self, run: LiveRun, ledger: Ledger, step: Step, mask: Mask) -> str:
        watch, position = self._watches[run], ledger.path.position_of(step.id)
        is_new = step.row > watch.since and step.copy_of is None and step.id not in watch.checked
        if position is None or step.edited or not is_new:
            return ""
        watch.checked.add(step.id)
        self._seen_keys.setdefault(run.graph, set()).update(map(label_of, ledger.state(position)))
        hits = []
        for text in (each.text for each in self._stored(run.graph) if each.is_on):
            self._errors.pop((run.graph, text), None)
            try:
                trigger = self._trigger(run.graph, text)
                title = trigger.title if trigger.fires(ledger, position, mask) else ""
            except UserError as error:
                # Running on would look as if the condition had not held.
                self._errors[run.graph, text] = f"At step {position}: {error}"
                title = f"{text} could not be checked"
            if title:
                hits.append(WatchHit(text, title, ledger.path.branch, position))
        if hits:
            run.hits = tuple(hits)
            self._notify(Change.RUN)
        return "; ".join(hit.title for hit in hits)
