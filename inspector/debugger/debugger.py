"""One open project. The window and the command line both work through it, from one thread."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Self

from inspector.debugger.changes import Change, Notify
from inspector.debugger.conversation import Conversation
from inspector.debugger.cursor import Cursor
from inspector.debugger.event_log import EventLog
from inspector.debugger.findings import Findings
from inspector.debugger.forks import fork_at
from inspector.debugger.graphs import Graphs
from inspector.debugger.live_run import LiveRun
from inspector.debugger.memory import Memory
from inspector.debugger.preferences import Preferences
from inspector.debugger.run_records import RememberedSettings
from inspector.debugger.runs import Runs
from inspector.debugger.secrecy import Secrecy
from inspector.debugger.watchpoints import Watchpoints
from inspector.model.activity import Activity, NodeActivity
from inspector.model.errors import UserError
from inspector.model.history import ThreadSummary
from inspector.model.observed import Move, with_observed
from inspector.model.outcome import Outcome, outcome_of
from inspector.model.progress import activity_at
from inspector.model.secrets import Mask
from inspector.probe.description import Topology
from inspector.probe.protocol import Decode, Decoded, Event, Reply, RunSettings
from inspector.project.targets import open_target
from inspector.stores.history import History
from inspector.stores.settings import remember_project
from inspector.stores.workspace import Workspace


class Debugger:
    def __init__(self, target: str, *, python: str | None = None, interactive: bool = False) -> None:
        """An `interactive` one remembers preferences, and keeps a spare probe warm."""
        project = open_target(target)
        self.observers: list[Notify] = []
        self.workspace = Workspace(project.root)
        self.secrecy = Secrecy(self._notify)
        self.log = EventLog(self._notify)
        self.preferences = Preferences(project.root, self._notify, remembered=interactive)
        self.graphs = Graphs(
            project,
            self.workspace,
            self.secrecy,
            self.log,
            self._notify,
            python=python,
            keep_spare=interactive,
        )
        self.cursor = Cursor(self.workspace, self._notify)
        self.findings = Findings(self.cursor, self.graphs, self.preferences, self._notify)
        self.watchpoints = Watchpoints(self.workspace, self.graphs, self.preferences, self._notify)
        self.runs = Runs(
            self.graphs,
            self.workspace,
            self.cursor,
            self.preferences,
            self.watchpoints,
            self.secrecy,
            self.log,
            self._notify,
        )
        self.conversation = Conversation(self.workspace)
        self.memory = Memory(self.graphs, self.workspace.values.decoder)
        self.workspace.values.on_foreign = self._decode_in_probe
        self._asked_to_decode: set[bytes] = set()
        self.pending_decodes = 0
        self._observed: tuple[object, Topology] = (None, Topology())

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
    def graph_name(self) -> str | None:
        return self.graphs.current.ref.name if self.graphs.current else None

    @property
    def watched_run(self) -> LiveRun | None:
        """The latest run, if the cursor is at the head of its branch."""
        run, branch = self.runs.current, self.cursor.branch
        is_here = run and self.cursor.at_head and (branch is None or run.branch == branch.row)
        return run if is_here else None

    def open_first_graph(self, name: str | None = None) -> None:
        """The one named, else the one that the target singled out, else the last used, else the first."""
        project, last = self.graphs.project, self.preferences.last_graph
        usable = next((ref for ref in project.graphs if not ref.problem), project.graphs[0])
        name = self.graphs.find(name).name if name else project.chosen
        self.open_graph(name or (last if last in self.graphs.states else None) or usable.name)

    def open_graph(self, name: str) -> None:
        if name != self.graph_name:
            self.graphs.select(name)
            self.graphs.load()
            self.runs.use_settings(RememberedSettings(RunSettings()))
            self.open_thread(None)
            self._notify(Change.THREADS)

    def remember(self) -> None:
        remember_project(self.graphs.project)
        self.preferences.set("last_graph", self.graph_name)

    def reload(self) -> None:
        """Reads the project and imports the graph again. The thread and the cursor stay."""
        self.graphs.use_project(open_target(self.graphs.project.target))
        self._asked_to_decode.clear()
        if self.graphs.current:
            self.graphs.load()
        else:
            self.open_first_graph()

    def open_thread(self, thread: ThreadSummary | None, branch: int | None = None) -> None:
        if thread and thread.graph != self.graph_name:
            self.open_graph(self.graphs.find(thread.graph).name)
        self.secrecy.learn(self.workspace.secrets_in(thread.row) if thread else ())
        self.cursor.open(thread, branch)
        self.runs.recall_settings()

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

    def pump(self, wait: float = 0) -> None:
        """Handles the probes' events."""
        self.graphs.pool.pump(wait)
        self.runs.catch_up()

    def wait_until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self.pump(wait=0.1)

    def poll(self) -> None:
        """Notices what other processes have written to the workspace."""
        if self.workspace.has_changed() and not self.runs.active:
            self.refresh()

    def refresh(self) -> None:
        self.cursor.refresh()
        if thread := self.cursor.thread:
            self.cursor.thread = next(iter(self.workspace.threads(thread.graph, thread_id=thread.id)), thread)
        self._notify(Change.THREADS)

    def close(self) -> None:
        self.observers.clear()
        for run in self.runs.active:
            run.is_stopping = True
        self.graphs.pool.close()
        self.workspace.close()

    def _decode_in_probe(self, kind: str, data: bytes) -> None:
        graph = self.graphs.current
        if graph is None or graph.failure or data in self._asked_to_decode:
            return

        def on_event(event: Event) -> None:
            self.pending_decodes -= isinstance(event, Reply)
            if isinstance(event, Decoded):
                self.workspace.values.translate(data, event.data)
                self.cursor.refresh()

        self._asked_to_decode.add(data)
        with suppress(UserError):
            self.graphs.ensure_started()
            self.graphs.pool.request(graph.ref, Decode(kind, data), on_event)
            self.pending_decodes += 1

    def _notify(self, change: Change) -> None:
        for observer in self.observers:
            observer(change)
