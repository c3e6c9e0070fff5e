"""Follows the runs that a watched program starts itself."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from inspector.debugger.changes import Change
from inspector.debugger.live_run import LiveRun
from inspector.debugger.program_graphs import ProgramGraphs
from inspector.debugger.run_records import RunRecords
from inspector.debugger.runs import Runs
from inspector.model.errors import UserError
from inspector.model.history import ThreadSummary
from inspector.probe.protocol import Crashed, Event, Run, RunEnded

_NOT_OURS = "Your program started this run, and only the program can stop or pause it."


class PassingRecords(RunRecords):
    """A program did not ask for its secrets to be kept, so they never reach the keychain."""

    def _keep(self, name: str, secret: str) -> None:
        self._secrets[name] = secret


class ProgramRuns(Runs):
    def follow(self, graphs: ProgramGraphs, show: Callable[[ThreadSummary, int | None], None]) -> None:
        """`show` moves the cursor to a thread and branch."""
        self.records = PassingRecords(graphs.project.root, self._workspace, self._secrecy)
        self._show = show
        graphs.on_end = self._show_latest
        if graphs.link:
            graphs.link.on_run = self._on_run

    def stop(self, run: LiveRun | None = None) -> None:
        _refuse_programs(run or self.current)
        super().stop(run)

    def pause(self) -> None:
        _refuse_programs(self.current)
        super().pause()

    def _on_run(self, graph: str, request: Run) -> Callable[[Event], None]:
        self._secrecy.learn(request.secrets)
        self.records.record(graph, request.thread, None, request.settings)
        # Of runs that overlap, the cursor stays with the first.
        follows = self._cursor.at_head and not (self.current and self.current.is_active)
        run = LiveRun(graph, request.thread, ExitStack(), request=request.id, branch=request.branch)
        for thread in self._workspace.threads(graph, thread_id=run.thread) if follows else ():
            self._show(thread, run.branch)
        self._add(run, None)
        self._notify(Change.THREADS)
        return partial(self._on_programs_event, run)

    def _on_programs_event(self, run: LiveRun, event: Event) -> None:
        self._on_event(run, RunEnded("stopped", "crash") if isinstance(event, Crashed) else event)

    def _show_latest(self) -> None:
        """A short script ends before it can tell of its runs."""
        if self._cursor.thread is None:
            threads = (each for each in self._workspace.threads() if each.graph in self._graphs.states)
            if latest := next(threads, None):
                self._show(latest, None)
        self._cursor.refresh()


def _refuse_programs(run: LiveRun | None) -> None:
    if run and run.is_active and run.is_programs:
        raise UserError(_NOT_OURS)
