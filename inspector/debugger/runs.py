"""Starts runs on the cursor's thread, follows them, and steers them."""

import uuid
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from inspector.debugger.catalogue import Catalogue
from inspector.debugger.changes import Change, Notify
from inspector.debugger.cursor import Cursor
from inspector.debugger.event_log import EventLog
from inspector.debugger.forks import Preview, answer_differently
from inspector.debugger.graphs import Graphs
from inspector.debugger.live_run import LiveRun
from inspector.debugger.outside_graphs import ServerGraphs
from inspector.debugger.preferences import Preferences
from inspector.debugger.reading import labelled
from inspector.debugger.run_records import RememberedSettings, RunRecords
from inspector.debugger.secrecy import Secrecy
from inspector.debugger.watchpoints import Watchpoints
from inspector.model.errors import UserError
from inspector.model.history import Interrupt
from inspector.model.inputs import input_title
from inspector.model.interrupts import check_answer
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Value
from inspector.probe.description import Failure, GraphRef
from inspector.probe.protocol import (
    Answer,
    AnswerInStore,
    Breakpoint,
    CheckpointSaved,
    Crashed,
    Event,
    ForkPoint,
    ForkPreview,
    Input,
    Pause,
    PreviewFork,
    Refused,
    Reply,
    Run,
    RunEnded,
    RunSettings,
    RunStarted,
    SetBreakpoints,
    SetWatched,
    Steering,
    StepReached,
    Stop,
    Updated,
    Verdict,
)


class Runs:
    def __init__(
        self,
        graphs: Graphs,
        catalogue: Catalogue,
        cursor: Cursor,
        preferences: Preferences,
        watchpoints: Watchpoints,
        secrecy: Secrecy,
        log: EventLog,
        notify: Notify,
    ) -> None:
        self.records = RunRecords(graphs.project.root, catalogue.workspace, secrecy)
        # What the next run is given. Opening a branch brings back those that it ran with.
        self.settings = RememberedSettings(RunSettings())
        self._graphs = graphs
        self._catalogue = catalogue
        self._workspace = catalogue.workspace
        self._cursor = cursor
        self._preferences = preferences
        self._watchpoints = watchpoints
        self._secrecy = secrecy
        self._log = log
        self._notify = notify
        self._latest: dict[tuple[str, str, bool], LiveRun] = {}
        # The run that is to make the next thread.
        self._opening: LiveRun | None = None
        self._saved_more = False
        watchpoints.on_change = self._tell_of_watchpoints

    @property
    def current(self) -> LiveRun | None:
        """The latest run on the cursor's thread, which may have ended."""
        thread = self._cursor.thread
        return self._latest.get((thread.graph, thread.id, thread.is_outside)) if thread else self._opening

    @property
    def active(self) -> list[LiveRun]:
        return [run for run in self._latest.values() if run.is_active]

    def send_input(
        self, value: Value, *, new_thread: str | None = None, single_step: bool = False
    ) -> LiveRun:
        """To the cursor's branch. With no thread selected it starts one, whose id may be given."""
        title = input_title(value, self._secrecy.strict_mask)
        return self._start(new_thread, input=Input(value), title=title, single_step=single_step)

    def start_aside(self, value: Value, settings: RememberedSettings) -> LiveRun:
        """In a new thread, leaving the cursor where it is. It meets no breakpoint and no watchpoint."""
        return self._start(
            aside=settings, input=Input(value), title=input_title(value, self._secrecy.strict_mask)
        )

    def answer_in_store(self, answer: AnswerInStore) -> LiveRun:
        return self._start(in_store=answer)

    def join(self, join: Callable[[GraphRef, str, Callable[[Event], None]], int | None]) -> None:
        """Follows the run on the cursor's thread, if a server's `join` finds one."""
        thread, graph = self._cursor.thread, self._graphs.current
        if thread and graph and not (self.current and self.current.is_active):
            run = LiveRun(thread.graph, thread.id, ExitStack(), is_outside=True)
            if request := join(graph.ref, thread.id, lambda event: self._on_event(run, event)):
                run.request = request
                self._add(run, None)

    def go_on(self, *, single_step: bool = False) -> LiveRun:
        """After a pause, a stop or a failure."""
        return self._start(single_step=single_step)

    def answer(self, interrupt: Interrupt, value: Value) -> LiveRun:
        check_answer(interrupt, value)
        return self._start(answers=(Answer(interrupt.row, value),))

    def answer_differently(self, interrupt: Interrupt, value: Value) -> LiveRun:
        assert self._cursor.history is not None
        check_answer(interrupt, value)
        point = answer_differently(
            self._cursor.history, replace(interrupt, answer=value), self._secrecy.strict_mask
        )
        return self._start(fork=point, answers=(Answer(interrupt.row, value),))

    def fork(self, point: ForkPoint, *, single_step: bool = False) -> LiveRun:
        return self._start(fork=point, single_step=single_step)

    def preview(self, point: ForkPoint, done: Callable[[Preview | Failure], None]) -> None:
        """Runs the routers that the edit affects, and writes nothing."""
        assert self._cursor.thread is not None

        def on_event(event: Event) -> None:
            if isinstance(event, ForkPreview):
                state = {
                    key: self._workspace.values.decoder.decode(data) for key, data in event.values.items()
                }
                done(Preview(labelled(state), event.next, event.notes))
            elif isinstance(event, Refused | Crashed):
                done(event.failure)

        request = PreviewFork(self._cursor.thread.id, point, self.settings.complete())
        runner, graph = self._graphs.runnable()
        runner.request(graph, request, on_event)

    def stop(self, run: LiveRun | None = None) -> None:
        if (run := run or self.current) and run.is_active and not run.is_stopping:
            run.is_stopping = True
            self._steer(Stop(id=run.request))
            self._notify(Change.RUN)

    def pause(self) -> None:
        if (run := self.current) and run.is_active:
            self._steer(Pause(id=run.request))

    def set_breakpoints(self, breakpoints: frozenset[Breakpoint]) -> None:
        """They also hold for the runs that are under way."""
        if graph := self._graphs.current:
            self._preferences.set_breakpoints(graph.ref.name, breakpoints)
            for run in self.active:
                if run.graph == graph.ref.name:
                    self._steer(SetBreakpoints(tuple(breakpoints), id=run.request))

    def use_settings(self, settings: RememberedSettings) -> None:
        self.settings = settings
        self._notify(Change.PREFERENCES)

    def recall_settings(self) -> None:
        """Called when the cursor has moved to another thread or branch."""
        self._opening = None
        thread, branch = self._cursor.thread, self._cursor.branch
        if thread and branch and not thread.is_outside:
            self.use_settings(self.records.settings(thread.graph, thread.id, branch.row))

    def catch_up(self) -> None:
        """Reads what the runs have saved, once for a whole batch of events."""
        if self._saved_more:
            self._saved_more = False
            self._cursor.refresh()

    def _steer(self, steering: Steering) -> None:
        if self._graphs.runner:
            self._graphs.runner.steer(steering)

    def _start(
        self, new_thread: str | None = None, *, aside: RememberedSettings | None = None, **options: Any
    ) -> LiveRun:
        """A run `aside` has those settings and a thread of its own, whatever the cursor is on."""
        (runner, graph), settings = self._graphs.runnable(), (aside or self.settings).complete()
        selected, branch = (None, None) if aside else (self._cursor.thread, self._cursor.branch)
        thread = selected.id if selected else new_thread or str(uuid.uuid4())
        is_outside = isinstance(self._graphs, ServerGraphs) or "in_store" in options
        if selected and selected.is_outside and not is_outside:
            raise UserError(
                "This thread is in your application's store. Copy it into the workspace to run it."
            )
        run = LiveRun(graph.name, thread, self._workspace.locks.acquire(graph.name, thread), is_outside)
        try:
            goes_on_here = branch and "fork" not in options and not is_outside
            if branch and goes_on_here and self._workspace.branch_updated(branch.row) != branch.updated:
                self._cursor.refresh()
                raise UserError(
                    "Another process has run this thread in the meantime. Look at it again first."
                )
            record = self.records.record(graph.name, thread, options.get("input"), settings)
            request = Run(
                thread,
                branch=branch.row if branch else None,
                settings=settings,
                limit=self._preferences.step_limit,
                breakpoints=()
                if aside or "in_store" in options
                else tuple(self._preferences.breakpoints(graph.name)),
                is_watched=self._watchpoints.watches(graph.name) and not aside and "in_store" not in options,
                stream_tokens=self._preferences.stream_tokens and not aside,
                # A new input is a new question, even in the same words.
                reuse="off" if "input" in options else self._preferences.reuse,
                record=record,
                secrets=tuple(self._secrecy.mask.known),
                **options,
            )
            if is_outside and request.reuse != "off":
                raise UserError("Recorded replies can be reused only in runs of the workspace.")
            run.request = runner.request(graph, request, lambda event: self._on_event(run, event))
        except BaseException:
            run.lock.close()
            raise
        self._add(run, None if aside else self._cursor.history)
        if not aside:
            self._opening = None if branch else run
        return run

    def _add(self, run: LiveRun, history: ThreadHistory | None) -> None:
        shown = self.current
        self._latest = {key: each for key, each in self._latest.items() if each.is_active or each is shown}
        self._latest[run.graph, run.thread, run.is_outside] = run
        if not run.is_outside:
            self._watchpoints.follow(run, history)
        self._notify(Change.RUN | Change.TOKENS)

    def _tell_of_watchpoints(self, graph: str) -> None:
        for run in self.active:
            if run.graph == graph:
                self._steer(SetWatched(self._watchpoints.watches(graph), id=run.request))

    def _give_verdict(self, run: LiveRun, checkpoint: str) -> None:
        fired = "the step could not be read"
        try:
            fired = self._watchpoints.check(run, checkpoint, self._secrecy.mask)
        finally:
            # The run waits for this.
            self._steer(Verdict(self._secrecy.strict_mask.text(fired), id=run.request))

    def _on_event(self, run: LiveRun, event: Event) -> None:
        if isinstance(event, StepReached):
            self._give_verdict(run, event.checkpoint)
            return
        is_watched = run is self.current
        if isinstance(event, RunStarted):
            run.branch = event.branch
            if is_watched:
                for thread in self._catalogue.threads(run.graph, thread_id=run.thread):
                    if thread.is_outside == run.is_outside:
                        self._cursor.open(thread, run.branch, self._catalogue.store_of(thread))
            self._notify(Change.THREADS | Change.RUN)
        elif isinstance(event, Reply):
            event = self._end(run, event)
        elif is_watched and isinstance(event, CheckpointSaved | Updated):
            self._saved_more = True
        change = run.take(event)
        if is_watched:
            self._notify(change)
        self._log.add(run.graph, run.thread, event)

    def _end(self, run: LiveRun, reply: Reply) -> Reply:
        if isinstance(reply, Refused | Crashed):
            if run.is_stopping:
                reply = RunEnded("stopped", "user")
            elif run.branch is None:
                run.refusal = reply.failure
            else:
                reply = RunEnded("failed", "crash" if isinstance(reply, Crashed) else "", reply.failure)
            if run.branch is not None and isinstance(reply, RunEnded) and not run.is_outside:
                try:
                    self._workspace.end_run(run.branch, reply)
                except UserError as error:
                    run.refusal = Failure(f"The run has ended, but that could not be saved. {error}")
        if isinstance(reply, RunEnded):
            run.finish(reply)
        run.lock.close()
        if run is self.current:
            self._cursor.refresh()
        self._notify(Change.THREADS | Change.RUN | Change.TOKENS)
        if not run.is_outside:
            self._watchpoints.finish(run, self._secrecy.mask)
        return reply
