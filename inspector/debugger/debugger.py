"""One open project, store, server or recording. The window and the commands work through it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Self, cast

from inspector.debugger.attached_store import AttachedStore
from inspector.debugger.catalogue import Catalogue
from inspector.debugger.changes import Change, Notify
from inspector.debugger.conversation import Conversation
from inspector.debugger.cursor import Cursor
from inspector.debugger.event_log import EventLog
from inspector.debugger.exact_values import ExactValues
from inspector.debugger.findings import Findings
from inspector.debugger.forks import fork_at
from inspector.debugger.live_run import LiveRun
from inspector.debugger.memory import Memory
from inspector.debugger.outside_graphs import ServerGraphs, graphs_of, root_of
from inspector.debugger.preferences import Preferences
from inspector.debugger.program_graphs import ProgramGraphs, ProjectAndWatchedGraphs
from inspector.debugger.program_runs import ProgramRuns
from inspector.debugger.run_records import RememberedSettings
from inspector.debugger.runs import Runs
from inspector.debugger.secrecy import Secrecy
from inspector.debugger.step_notes import StepNotes
from inspector.debugger.watched_projects import open_with_watched
from inspector.debugger.watchpoints import Watchpoints
from inspector.model.activity import Activity, NodeActivity
from inspector.model.errors import UserError
from inspector.model.history import ThreadSummary
from inspector.model.observed import Move, with_observed
from inspector.model.outcome import Outcome, outcome_of
from inspector.model.progress import activity_at
from inspector.model.secrets import Mask
from inspector.probe.description import StateKey, Topology
from inspector.probe.protocol import RunSettings
from inspector.project.program_link import Invitation
from inspector.stores.history import History
from inspector.stores.outside import Outside, is_outside, open_outside, vetted
from inspector.stores.settings import remember_project
from inspector.stores.workspace import Workspace


class Debugger:
    def __init__(
        self,
        target: str,
        *,
        python: str | None = None,
        store: str | None = None,
        interactive: bool = False,
        invitation: Invitation | None = None,
    ) -> None:
        """An `interactive` one remembers preferences, reloads on save, and never waits for a server.

        With an `invitation` it shows the graphs of the program that sent it.
        """
        target, store = vetted(target), store and vetted(store)
        outside = open_outside(target) if is_outside(target) else None
        project, watched = (None, None) if outside else open_with_watched(target, invitation)
        root = opened.root if (opened := project or watched) else root_of(cast(Outside, outside))
        self.observers: list[Notify] = []
        self.workspace = Workspace(root)
        self.catalogue = Catalogue(self.workspace, outside)
        self.secrecy = Secrecy(self.notify)
        self.log = EventLog(self.notify)
        self.preferences = Preferences(root, self.notify, remembered=interactive)
        # The graphs again, if they are a project's.
        self.code: ProjectAndWatchedGraphs | None = None
        self.exact_values: ExactValues | None = None
        if project:
            self.code = code = ProjectAndWatchedGraphs(
                project,
                self.workspace,
                self.secrecy,
                self.log,
                self.preferences,
                self.notify,
                python=python,
                interactive=interactive,
            )
            code.add_watched(watched)
            self.exact_values = ExactValues(self.code, self._on_exact_values)
            self.workspace.values.resolve = self.exact_values.of_workspace
        program = ProgramGraphs(watched, self.notify, invitation) if watched and not project else None
        self.graphs = self.code or program or graphs_of(cast(Outside, outside), self.notify)
        if isinstance(self.graphs, ServerGraphs):
            self.graphs.server.blocking = not interactive
        self.cursor = Cursor(self.workspace, self.notify)
        self.findings = Findings(self.cursor, self.graphs, self.preferences, self.notify)
        self.watchpoints = Watchpoints(self.workspace, self.graphs, self.preferences, self.notify)
        self.runs: Runs = (ProgramRuns if program else Runs)(
            self.graphs,
            self.catalogue,
            self.cursor,
            self.preferences,
            self.watchpoints,
            self.secrecy,
            self.log,
            self.notify,
        )
        if program and isinstance(self.runs, ProgramRuns):
            self.runs.follow(program, self.open_thread)
        self.conversation = Conversation(self.cursor)
        self.memory = Memory(self.graphs, self.workspace.values.decoder)
        self.notes = StepNotes(self.cursor, self.workspace.folder, self.notify)
        self.attached = AttachedStore(self)
        self._observed: tuple[object, Topology] = (None, Topology())
        self.observers.append(self._mask_titles)
        if store:
            self.attached.open(store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def mask(self) -> Mask:
        return self.secrecy.mask

    @property
    def store(self) -> History:
        """Where the cursor's thread is."""
        return self.cursor.store

    @property
    def is_decoding(self) -> bool:
        return bool(self.exact_values and self.exact_values.pending)

    @property
    def graph_name(self) -> str | None:
        return self.graphs.current_name or None

    @property
    def watched_run(self) -> LiveRun | None:
        """The latest run, if the cursor is at the head of its branch."""
        run, branch = self.runs.current, self.cursor.branch
        is_here = (
            run and self.cursor.at_head and (branch is None or run.branch == branch.row or run.is_outside)
        )
        return run if is_here else None

    def open_first_graph(self, name: str | None = None) -> None:
        """The one named, else the one that the target singled out, else the last used, else the first."""
        project, last = self.graphs.project, self.preferences.last_graph
        usable = next((ref for ref in project.graphs if not ref.problem), project.graphs[0])
        name = self.graphs.find(name).name if name else project.chosen
        self.open_graph(name or (last if last in self.graphs.states else None) or usable.name)
        if self.graphs.runner is None:
            self.open_thread(next(iter(self.catalogue.threads(self.graph_name, limit=1)), None))

    def open_graph(self, name: str) -> None:
        if name != self.graph_name:
            self.graphs.select(name)
            self.graphs.load()
            self.runs.use_settings(RememberedSettings(RunSettings()))
            self.open_thread(None)
            self.notify(Change.THREADS)

    def remember(self) -> None:
        remember_project(self.graphs.project)
        self.preferences.set("last_graph", self.graph_name)

    def reload(self) -> None:
        """The thread and the cursor stay."""
        self.graphs.reload()

    def open_thread(self, thread: ThreadSummary | None, branch: int | None = None) -> None:
        if thread and thread.graph != self.graph_name:
            self.open_graph(self.graphs.find(thread.graph).name)
        if thread and not thread.is_outside:
            self.secrecy.learn(self.workspace.secrets_in(thread.row))
        self.cursor.open(thread, branch, self.catalogue.store_of(thread))
        self.runs.recall_settings()
        if self.attached.holds_cursor:
            with suppress(UserError):
                self.runs.use_settings(RememberedSettings(self.attached.settings()))
        self._join()

    def go_to(self, position: int | None, branch: int | None = None) -> None:
        before = self.cursor.branch
        self.cursor.go_to(position, branch)
        if before and branch not in (None, before.row):
            self.runs.recall_settings()

    def rename_thread(self, thread: ThreadSummary, title: str) -> None:
        self.workspace.rename_thread(thread.row, title)
        self.refresh()

    def rename_branch(self, branch: int, title: str) -> None:
        self.workspace.rename_branch(branch, title)
        self.refresh()

    def delete_thread(self, thread: ThreadSummary) -> None:
        with self.workspace.locks.acquire(thread.graph, thread.id):
            self.runs.records.forget(thread.graph, thread.id, self.workspace.branch_rows(thread.row))
            self.workspace.delete_thread(thread.row)
            self.notes.forget(thread)
        self.refresh()

    def topology(self) -> Topology:
        """The graph's own, with what the selected thread has shown of it."""
        description, history, run = self.graphs.description, self.cursor.history, self.runs.current
        moves: Mapping[Move, None] = {**(history.moves if history else {}), **(run.moves if run else {})}
        declared = description.topology if description else Topology()
        if self._observed[0] != (key := (declared, moves)):
            self._observed = key, with_observed(declared, moves) if description else declared
        return self._observed[1]

    def activity(self) -> Activity:
        run, path = self.watched_run, self.cursor.path
        running = run.running if run else {}
        if path is None:
            return Activity({node: NodeActivity("running") for node in running})
        at_head = self.cursor.at_head
        position = len(path.steps) - 1 if at_head else self.cursor.position
        return activity_at(path, position, self.topology(), at_head=at_head, running=running)

    def outcome(self) -> Outcome | None:
        history, branch = self.cursor.history, self.cursor.branch
        return outcome_of(history, branch.row) if history and branch else None

    def replay(self, *, single_step: bool = False) -> None:
        """Runs a new branch from the cursor's step."""
        history, step = self.cursor.history, self.cursor.step
        if history and step:
            self.runs.fork(fork_at(self.store, history, step, {}, self.mask), single_step=single_step)

    def state_keys(self) -> tuple[StateKey, ...]:
        """As the cursor's step ran with them. A server names no reducers, though it may have some."""
        step, description = self.cursor.step, self.graphs.description
        if recorded := step and self.store.code(step.run):
            return recorded.description.keys
        return description.keys if description and not isinstance(self.graphs, ServerGraphs) else ()

    def on_wake(self, wake: Callable[[], None]) -> None:
        """It is called, from any thread, when `pump` has work."""
        if self.graphs.runner:
            self.graphs.runner.wake = wake
        if isinstance(self.graphs, ServerGraphs):
            self.graphs.server.wake = wake

    def pump(self, wait: float = 0) -> None:
        """Handles the runner's events."""
        self.graphs.pump(wait)
        self.runs.catch_up()
        if isinstance(self.graphs, ServerGraphs) and not self.graphs.server.blocking:
            self.poll()

    def wait_until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self.pump(wait=0.1)

    def poll(self) -> None:
        """Notices what other processes have written."""
        is_stale = self.workspace.has_changed() and not self.runs.active
        if self.catalogue.outside_has_changed() or is_stale:
            self.refresh()
            self._join()

    def refresh(self) -> None:
        self.cursor.refresh()
        if thread := self.cursor.thread:
            self.cursor.thread = self.catalogue.reread(thread)
        self.notify(Change.THREADS)

    def notify(self, change: Change) -> None:
        for observer in self.observers:
            observer(change)

    def close(self) -> None:
        self.observers.clear()
        for run in self.runs.active:
            run.is_stopping = True
        self.graphs.close()
        self.catalogue.close()

    def _join(self) -> None:
        """Follows a run that somebody else has started on a server."""
        if isinstance(self.graphs, ServerGraphs) and not self.graphs.server.blocking:
            self.runs.join(self.graphs.server.runner.join)

    def _mask_titles(self, change: Change) -> None:
        store = self.attached.store
        if store and change & (Change.MASK | Change.THREADS) and store.mask_titles(self.secrecy.strict_mask):
            self.notify(Change.THREADS)

    def _on_exact_values(self) -> None:
        if self.attached.store:
            self.attached.store.read_again()
        self.cursor.refresh()
