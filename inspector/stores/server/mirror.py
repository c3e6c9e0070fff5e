"""Keeps a copy of one of the server's threads, fetching only what is new."""

import threading
from collections.abc import Iterator
from contextlib import suppress

from inspector.model.errors import UserError
from inspector.probe import names
from inspector.probe.description import END, GraphDescription, Topology
from inspector.stores.server.catalog import Catalog
from inspector.stores.server.connection import Connection, Json, Missing, Unreachable, paged
from inspector.stores.server.joins import with_joins
from inspector.stores.server.records import (
    Question,
    ServerRun,
    Snapshot,
    read_questions,
    read_run,
    read_snapshot,
    seconds,
)
from inspector.stores.server.rows import Rows
from inspector.stores.server.timeline import Fetched, Timeline, build_timeline
from inspector.stores.server.values import ValuePool, size_of

_SMALLEST_PAGE, _LARGEST_PAGE = 8, 1000
# Parsing a page holds up the window's thread too.
_PAGE_BYTES = 2 * 2**20


class Mirror:
    def __init__(self, connection: Connection, catalog: Catalog, rows: Rows, thread: str) -> None:
        self.id = thread
        self.row = rows.of(thread)
        # Replaced as a whole, so that any thread may read it. None until the first fetch.
        self.timeline: Timeline | None = None
        # The head as the user last saw it.
        self.seen_head: str | None = None
        # Held while fetching, and while making a fork, whose half-made state must not show.
        self.lock = threading.RLock()
        self.record: Json = {}
        self.runs: dict[str, ServerRun] = {}
        self.stopped_at_limit: set[str] = set()
        self.pool = ValuePool()
        self._connection = connection
        self._catalog = catalog
        self._rows = rows
        self._snapshots: dict[str, Snapshot] = {}
        self._unlisted: dict[str, tuple[Question, ...]] = {}
        self._head: str | None = None
        self._finished_subgraphs: set[str] = set()

    def sync(self, listed: Json = None, *, force: bool = False) -> Timeline:
        """`listed` is the thread as a search has just given it. A deleted thread has no branches."""
        with self.lock:
            if self.timeline and listed and self._is_current(listed):
                return self.timeline
            try:
                with self._connection.client() as client:
                    record: Json = client.threads.get(self.id)
                    if self.timeline and not force and self._is_current(record):
                        return self.timeline
                    description = self._description(record["metadata"].get("graph_id"))
                    self._fetch_checkpoints(description)
                    self._fetch_runs()
                    self._note_unlisted(record)
            except Missing:
                self.record, timeline = {}, Timeline()
            else:
                self.record = _as_listed(record)
                runs = sorted(self.runs.values(), key=lambda run: run.created)
                snapshots = with_joins(self._snapshots, description.topology, self._unlisted, runs)
                fetched = Fetched(self.record, snapshots, self._head, runs, self.stopped_at_limit)
                timeline = build_timeline(fetched, description.topology, self._rows, self.timeline)
            if timeline != self.timeline:
                self.timeline = timeline
            return self.timeline or timeline

    def read(self, checkpoint: str) -> Snapshot:
        with self._connection.client() as client:
            return read_snapshot(client.threads.get_state(self.id, checkpoint_id=checkpoint), self.pool, None)

    def _is_current(self, record: Json) -> bool:
        is_same = all(record[field] == self.record.get(field) for field in ("updated_at", "status"))
        return is_same and record["status"] != "busy"

    def _note_unlisted(self, record: Json) -> None:
        """The thread's own record has the interrupts of a join too, while they wait."""
        head = self._snapshots.get(self._head or "")
        if head and record["status"] == "interrupted" and head.time <= seconds(record["updated_at"]):
            listed = {task.id for task in head.tasks}
            for task, interrupts in record["interrupts"].items():
                if task not in listed:
                    self._unlisted[head.id] = read_questions(interrupts, self.pool)

    def _description(self, graph: str) -> GraphDescription:
        """A graph that cannot be drawn still has its history."""
        try:
            return self._catalog.get(graph).description
        except Unreachable:
            raise
        except UserError:
            return GraphDescription(graph, Topology())

    def _fetch_checkpoints(self, description: GraphDescription) -> None:
        """Nothing is kept unless all arrives, so that a lost connection leaves no gap."""
        found: dict[str, Snapshot] = {}
        finished: set[str] = set()
        pending = [""]
        while pending:
            for snapshot in self._newer(pending.pop(), description):
                found[snapshot.id] = snapshot
                for task in snapshot.tasks:
                    if task.namespace and task.namespace not in self._finished_subgraphs:
                        pending.append(task.namespace)
                        finished.update([task.namespace] if task.writes is not None else [])
        self._finished_subgraphs |= finished
        self._snapshots.update(sorted(found.items()))
        self._head = max((each.id for each in found.values() if not each.namespace), default=None)

    def _newer(self, namespace: str, description: GraphDescription) -> Iterator[Snapshot]:
        """The new checkpoints, and the known ones that they follow, whose tasks have run since."""
        keys = [key.name for key in description.keys if key.owner == names.owner_of(namespace)]
        whole_key = keys[0] if keys in ([END], [names.ROOT]) else None
        oldest_needed = None
        for state in self._history(namespace):
            snapshot = read_snapshot(state, self.pool, whole_key)
            yield snapshot
            needed = snapshot.id if snapshot.id in self._snapshots else snapshot.parent or ""
            oldest_needed = needed if oldest_needed is None else min(oldest_needed, needed)
            if snapshot.id <= oldest_needed:
                return

    def _history(self, namespace: str) -> Iterator[Json]:
        """Newest first."""
        limit, before = _SMALLEST_PAGE, None
        place: Json = {"checkpoint_ns": namespace}
        while True:
            with self._connection.client() as client:
                page = client.threads.get_history(self.id, limit=limit, before=before, checkpoint=place)
            yield from page
            if len(page) < limit:
                return
            # Servers refuse both of the forms that the SDK's types allow.
            older: Json = {"configurable": page[-1]["checkpoint"]}
            limit, before = max(_SMALLEST_PAGE, min(_LARGEST_PAGE, _PAGE_BYTES // size_of(page[-1]))), older

    def _fetch_runs(self) -> None:
        """They hold the answers that were given, which checkpoints do not show."""
        found = {}
        unsettled = {run.id for run in self.runs.values() if run.is_active}
        size = _SMALLEST_PAGE if self.runs else _LARGEST_PAGE
        with suppress(Missing), self._connection.client() as client:
            for run in map(read_run, paged(client.runs.list, size, thread_id=self.id)):
                found[run.id] = run
                unsettled.discard(run.id)
                if run.id in self.runs and not unsettled:
                    break
        # A run that was rolled back is deleted.
        self.runs = {key: run for key, run in self.runs.items() if key not in unsettled} | found


def _as_listed(record: Json) -> Json:
    """Without its state, but for the message that names it."""
    values = record.get("values")
    messages = values.get("messages") if isinstance(values, dict) else None
    first = messages[0] if isinstance(messages, list) and messages else None
    return {**record, "values": None, "extracted": {"first": first}}
