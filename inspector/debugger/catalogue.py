"""All the threads within reach: the workspace's, and those of a store, a server or a recording."""

import time
from dataclasses import replace

from inspector.model.history import ThreadSummary, WaitingInterrupt
from inspector.stores.history import History
from inspector.stores.outside import Outside
from inspector.stores.workspace import Workspace

# A busy database changes all the time. Reading it may take this share of the time at most.
_READING_SHARE = 0.05


class Catalogue:
    def __init__(self, workspace: Workspace, outside: Outside | None) -> None:
        self.workspace = workspace
        self.outside = outside
        self._rest_until = 0.0

    @property
    def problem(self) -> str | None:
        return self.outside.problem if self.outside else None

    def store_of(self, thread: ThreadSummary | None) -> History:
        return self.outside if self.outside and thread and thread.is_outside else self.workspace

    def threads(
        self, graph: str | None, search: str = "", thread_id: str | None = None, limit: int | None = None
    ) -> list[ThreadSummary]:
        """The workspace's first. A store names no graph, so its threads are taken for those of `graph`."""
        found = self.workspace.threads(graph, search, thread_id, limit)
        if self.outside:
            started = time.monotonic()
            found += [_outside(each, graph) for each in self.outside.threads(graph, search, thread_id, limit)]
            self._rest_until = started + (time.monotonic() - started) / _READING_SHARE
        return found

    def reread(self, thread: ThreadSummary) -> ThreadSummary:
        found = self.store_of(thread).threads(thread.graph, thread_id=thread.id)
        return replace(found[0], graph=thread.graph, is_outside=thread.is_outside) if found else thread

    def inbox(self, graphs: list[str], selected: str | None) -> list[WaitingInterrupt]:
        found = [each for each in self.workspace.inbox() if each.thread.graph in graphs]
        outside = self.outside.inbox() if self.outside else []
        return found + [replace(each, thread=_outside(each.thread, selected)) for each in outside]

    def count_waiting(self, graphs: list[str]) -> int:
        return self.workspace.count_waiting(graphs) + (len(self.outside.inbox()) if self.outside else 0)

    def outside_has_changed(self) -> bool:
        return self.outside is not None and time.monotonic() > self._rest_until and self.outside.has_changed()

    def close(self) -> None:
        if self.outside:
            self.outside.close()
        self.workspace.close()


def _outside(thread: ThreadSummary, graph: str | None) -> ThreadSummary:
    if thread.is_outside and thread.graph:
        return thread
    return replace(thread, graph=thread.graph or graph or "", is_outside=True)
