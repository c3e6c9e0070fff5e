"""An Agent Server's graphs and threads."""

import threading
from collections.abc import Callable, Mapping

from inspector.model.history import Branch, Step, Task, ThreadSummary, WaitingInterrupt
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Unreadable, Value
from inspector.probe.description import GraphRef, RecordedCode
from inspector.stores.server.catalog import Catalog
from inspector.stores.server.connection import Connection
from inspector.stores.server.fetcher import Fetcher
from inspector.stores.server.lineage import MAIN
from inspector.stores.server.mirror import Mirror
from inspector.stores.server.runner import ServerRunner
from inspector.stores.server.threads import Threads
from inspector.stores.server.timeline import Timeline
from inspector.stores.server.values import size_of


class AgentServer:
    """A history. With `blocking` off, its methods give what is cached and fetch in the background."""

    can_edit = False
    has_journal = False

    def __init__(self, url: str) -> None:
        # Says, from any thread, that `has_changed` is true.
        self.wake: Callable[[], None] = lambda: None
        self._connection = Connection(url)
        self.name = self._connection.name
        self.target = self._connection.target
        try:
            self._catalog = Catalog(self._connection)
        except BaseException:
            self._connection.close()
            raise
        self._threads = Threads(self._connection, self._catalog)
        self._changed = threading.Event()
        self._fetcher = Fetcher(self._on_change)
        self._connection.on_problem = self._on_change
        self.runner = ServerRunner(self._connection, self._catalog, self._threads, self._fetcher.expire)

    def close(self) -> None:
        self.wake = lambda: None
        self.runner.close()
        self._connection.close()

    @property
    def blocking(self) -> bool:
        return self._fetcher.blocking

    @blocking.setter
    def blocking(self, blocking: bool) -> None:
        self._fetcher.blocking = blocking

    @property
    def is_fetching(self) -> bool:
        """Something that was asked for has yet to arrive for the first time."""
        return not self.blocking and self._fetcher.is_fetching

    @property
    def problem(self) -> str | None:
        return self._connection.problem or self._fetcher.problem

    def has_changed(self) -> bool:
        """Since this was last asked. Asking is also what makes it look at the server again."""
        self._fetcher.poll()
        if changed := self._changed.is_set():
            self._changed.clear()
        return changed

    def graphs(self) -> tuple[GraphRef, ...]:
        return tuple(self._catalog.graphs.values())

    def threads(
        self,
        graph: str | None = None,
        search: str = "",
        thread_id: str | None = None,
        limit: int | None = None,
    ) -> list[ThreadSummary]:
        """Branches and checkpoints are counted only in threads that were opened or asked for by id."""
        if thread_id is None:
            key = graph, search, limit
            return self._fetcher.get(key, lambda: self._threads.search(*key), [])
        self._watch(thread_id)
        found = self._threads.known(thread_id)
        return [found] if found and graph in (None, found.graph) else []

    def inbox(self) -> list[WaitingInterrupt]:
        return self._fetcher.get("inbox", self._threads.inbox, [])

    def refresh(self, history: ThreadHistory) -> None:
        mirror = self._threads.mirror_at(history.row)
        self._watch(mirror.id)
        timeline = mirror.timeline
        if timeline is None:
            history.branches = self._while_fetching(mirror)
            return
        mirror.seen_head = timeline.head
        unsettled = set(history.unsettled.values())
        history.branches = dict(timeline.branches)
        history.add_tasks(
            timeline.tasks[row] for row in sorted(timeline.tasks) if row > history.last_task_row
        )
        rows = [row for row in timeline.steps if row > history.last_step_row or row in unsettled]
        history.add_steps(timeline.steps[row] for row in sorted(rows))
        history.interrupts = list(timeline.interrupts)

    def state(self, step: Step) -> Mapping[str, Value]:
        place = self._timeline(step.branch).places.get(step.row)
        return place.snapshot.values if place else {}

    def writes(self, task: Task) -> list[tuple[str, Value]]:
        return self._timeline(task.branch).writes.get((task.checkpoint, task.id), [])

    def sizes(self, step: Step) -> dict[str, int]:
        return {key: size_of(value) for key, value in self.state(step).items()}

    def call_value(self, reference: int) -> Value:
        return Unreadable("a server does not record calls")

    def code(self, run: int) -> RecordedCode | None:
        return None

    def text(self, digest: str) -> str:
        raise LookupError(digest)

    def _watch(self, thread: str) -> None:
        self._fetcher.get(("thread", thread), lambda: self._threads.load(thread), None)

    def _timeline(self, row: int) -> Timeline:
        return self._threads.mirror_at(row).timeline or Timeline()

    def _while_fetching(self, mirror: Mirror) -> dict[int, Branch]:
        """A history without branches would stand for a thread that was deleted."""
        row, thread = self._threads.rows.of((mirror.id, "branch", MAIN)), self._threads.known(mirror.id)
        if thread is None:
            return {}
        return {row: Branch(row, MAIN, MAIN, None, None, thread.status, thread.reason, None, thread.updated)}

    def _on_change(self) -> None:
        self._changed.set()
        self.wake()
