"""Lists a server's threads and the interrupts that wait in them."""

import uuid
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from inspector.model.history import ThreadSummary, WaitingInterrupt
from inspector.model.inputs import input_title
from inspector.model.secrets import Mask
from inspector.probe.protocol import RunStatus, StopReason
from inspector.stores.history import matches
from inspector.stores.server.catalog import Catalog
from inspector.stores.server.connection import PAGE, Connection, Json, paged
from inspector.stores.server.mirror import Mirror
from inspector.stores.server.records import seconds
from inspector.stores.server.rows import Rows
from inspector.stores.server.timeline import Timeline

_STATUSES: dict[str, tuple[RunStatus, StopReason]] = {
    "busy": ("running", ""),
    "error": ("failed", ""),
    "interrupted": ("paused", "breakpoint"),
}
# Leaves out each thread's state, which may be large.
_LISTING = {
    "select": ["thread_id", "updated_at", "metadata", "status", "interrupts"],
    "extract": {"first": "values.messages[0]"},
    "sort_by": "updated_at",
    "sort_order": "desc",
}


class Threads:
    def __init__(self, connection: Connection, catalog: Catalog) -> None:
        self.rows = Rows()
        self._connection = connection
        self._catalog = catalog
        self._mirrors: dict[str, Mirror] = {}
        # As the latest search gave them.
        self._listed: dict[str, Json] = {}

    def mirror(self, thread: str) -> Mirror:
        if thread not in self._mirrors:
            self._mirrors.setdefault(thread, Mirror(self._connection, self._catalog, self.rows, thread))
        return self._mirrors[thread]

    def mirror_at(self, row: int) -> Mirror:
        """By the row of the thread, or of anything in it."""
        key = self.rows.key(row)
        return self.mirror(str(key[0] if isinstance(key, tuple) else key))

    def search(self, graph: str | None, text: str, limit: int | None) -> list[ThreadSummary]:
        """The server cannot search text, so pages are read until there are enough matches."""
        size = min(limit, 10 * PAGE) if limit and not text.strip() else 10 * PAGE
        with self._connection.client():
            found = map(self._summary, self._pages(size, metadata=graph and {"graph_id": graph}))
            return list(islice((each for each in found if matches(each, text)), limit))

    def load(self, thread: str) -> Timeline:
        return self.mirror(thread).sync() if is_thread_id(thread) else Timeline()

    def known(self, thread: str) -> ThreadSummary | None:
        """From what has been fetched so far."""
        mirror = self._mirrors.get(thread)
        record = mirror.record if mirror and mirror.timeline else self._listed.get(thread)
        return self._summary(record) if record else None

    def inbox(self) -> list[WaitingInterrupt]:
        found = []
        with self._connection.client():
            for record in [
                each for each in self._pages(10 * PAGE, status="interrupted") if each["interrupts"]
            ]:
                timeline = self.mirror(record["thread_id"]).sync(record)
                found += [
                    WaitingInterrupt(self._summary(record), timeline.branches[each.branch].title, each)
                    for each in timeline.interrupts
                    if each.status == "waiting" and each.branch == timeline.current
                ]
        return sorted(found, key=lambda each: each.interrupt.asked)

    def _pages(self, size: int, **filters: Json) -> Iterator[Json]:
        seen = set()
        with self._connection.client() as client:
            search = client.threads.search
        for record in paged(search, size, **_LISTING, **filters):
            # A thread that runs meanwhile goes to the front, and pushes another onto a second page.
            if record["thread_id"] not in seen:
                seen.add(record["thread_id"])
                self._listed[record["thread_id"]] = record
                yield record

    def _summary(self, record: Json) -> ThreadSummary:
        thread, metadata = record["thread_id"], record["metadata"]
        status, reason = _STATUSES.get(record["status"], ("finished", ""))
        waiting = sum(map(len, (record.get("interrupts") or {}).values())) if status == "paused" else 0
        first = (record.get("extracted") or {}).get("first")
        title = metadata.get("title") or metadata.get("thread_name")
        summary = ThreadSummary(
            self.rows.of(thread),
            metadata.get("graph_id", ""),
            thread,
            str(title or (input_title({"messages": [first]}, Mask()) if first else thread)),
            status,
            "interrupt" if waiting else reason,
            seconds(record["updated_at"]),
            branches=1,
            checkpoints=0,
            waiting=waiting,
        )
        mirror = self._mirrors.get(thread)
        timeline = mirror.timeline if mirror else None
        if not (timeline and timeline.branches):
            return summary
        steps = sum(step.copy_of is None for step in timeline.steps.values())
        summary = replace(summary, branches=len(timeline.branches), checkpoints=steps)
        current = timeline.branches[timeline.current]
        # Only the history tells a cancelled run from one at a breakpoint.
        is_fresh = current.updated == summary.updated
        return replace(summary, status=current.status, reason=current.reason) if is_fresh else summary


def is_thread_id(text: str) -> bool:
    try:
        return str(uuid.UUID(text)) == text
    except ValueError:
        return False
