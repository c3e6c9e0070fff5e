"""An application's store beside its project: forking its threads here, and answering them there."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from inspector.debugger.adoption import checkpoints_around, settings_at
from inspector.debugger.changes import Change
from inspector.debugger.live_run import LiveRun
from inspector.debugger.stored_context import NOT_KEPT, StoredContext
from inspector.model.errors import UserError
from inspector.model.history import Interrupt, Step, ThreadSummary
from inspector.model.interrupts import check_answer
from inspector.model.outcome import outcome_of
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Value
from inspector.probe.description import Failure
from inspector.probe.protocol import Adopt, AnswerInStore, Crashed, Event, Refused, Reply, RunSettings
from inspector.stores.foreign.opening import is_store, open_store

if TYPE_CHECKING:
    from inspector.debugger.debugger import Debugger
    from inspector.stores.foreign.store import CheckpointStore


class AttachedStore:
    def __init__(self, debugger: "Debugger") -> None:
        self.store: CheckpointStore | None = None
        self.is_copying = False
        self._debugger = debugger
        # With its password, which the store's own `target` leaves out.
        self._target = ""

    @property
    def holds_cursor(self) -> bool:
        return self.store is not None and self._debugger.cursor.store is self.store

    @property
    def offer(self) -> str | None:
        """The store that the graph's own checkpointer points to, while none is open."""
        code = self._debugger.code
        return code.loaded.own_store if code and code.loaded and self.store is None else None

    @property
    def context(self) -> StoredContext | None:
        """None if the graph has no context schema."""
        description = self._debugger.graphs.description
        if description is None or description.context_schema is None:
            return None
        return StoredContext(description.context_schema, self._debugger.runs.settings.settings.context)

    def open(self, target: str | None) -> None:
        """None closes it."""
        debugger = self._debugger
        if debugger.exact_values is None:
            raise UserError("A store can be opened beside a project, and this is not one.")
        if target is not None and not is_store(target):
            raise UserError("A store is a SQLite checkpoint file that exists, or a postgresql:// URL.")
        old, self.store, self._target = self.store, open_store(target) if target else None, target or ""
        if old and debugger.cursor.store is old:
            debugger.open_thread(None)
        if old:
            old.close()
        if self.store:
            self.store.resolve = debugger.exact_values.of_store
        debugger.catalogue.outside = self.store
        debugger.notify(Change.THREADS | Change.GRAPH)

    def settings(self) -> RunSettings:
        """Those of the application's run, as far as the store knows them."""
        step = self._debugger.cursor.step
        return RunSettings({}, settings_at(self.store, step) if self.store and step else {})

    def copy_thread(self, step: Step, done: Callable[[Failure | None], None]) -> None:
        """Brings the cursor's thread into the workspace, and moves the cursor to that step of the copy."""
        debugger, cursor = self._debugger, self._debugger.cursor
        thread, history, branch = cursor.thread, cursor.history, cursor.branch
        assert self.store and thread and history and branch
        if self._open_copy(thread, step):
            done(None)
            return
        runner, graph = debugger.graphs.runnable()
        settings = debugger.runs.settings.complete()
        checkpoints, has_head = checkpoints_around(self.store, history, branch.row, step)
        failure = outcome_of(history, branch.row).failure if has_head else None
        request = Adopt(
            thread.id,
            debugger.secrecy.strict_mask.text(thread.title),
            checkpoints,
            branch.status if has_head else "stopped",
            branch.reason if has_head else "",
            failure.summary if failure else "",
            settings,
            debugger.runs.records.record(graph.name, thread.id, None, settings),
        )
        lock = debugger.workspace.locks.acquire(graph.name, thread.id)

        def on_event(event: Event) -> None:
            if isinstance(event, Reply):
                lock.close()
                self.is_copying = False
                refusal = event.failure if isinstance(event, Refused | Crashed) else None
                if refusal is None and cursor.history is history:
                    self._open_copy(thread, step)
                debugger.notify(Change.THREADS | Change.RUN)
                done(refusal)

        runner.request(graph, request, on_event)
        self.is_copying = True
        debugger.notify(Change.RUN)

    def answer(self, interrupt: Interrupt, value: Value, *, has_chosen_context: bool) -> LiveRun:
        """Runs the rest of the thread in the store itself, with a context that the user gave or has seen."""
        history = self._debugger.cursor.history
        assert self.store and history
        check_answer(interrupt, value)
        head = history.head(interrupt.branch)
        if head is None or interrupt.branch != history.newest_branch.row or interrupt.status != "waiting":
            raise UserError("Only an interrupt that waits at the store's own head can be answered there.")
        if (context := self.context) and not has_chosen_context:
            fields = f" ({', '.join(context.fields)})" if context.fields else ""
            raise UserError(
                f"{NOT_KEPT}{fields}, and another could write wrong values. Give it as a JSON object with"
                " --context, or accept the schema's defaults with --context '{}'."
            )
        place = self._target if "://" in self._target else self.store.target
        return self._debugger.runs.answer_in_store(AnswerInStore(place, head.id, interrupt.id, value))

    def _open_copy(self, thread: ThreadSummary, step: Step) -> bool:
        debugger = self._debugger
        for copy in debugger.workspace.threads(thread.graph, thread_id=thread.id):
            history = ThreadHistory(copy.row)
            debugger.workspace.refresh(history)
            if found := history.find(step.id):
                debugger.open_thread(copy, found.branch)
                debugger.go_to(debugger.cursor.path.position_of(step.id) if debugger.cursor.path else None)
                return True
        return False
