"""Clears old threads from the workspace."""

from collections.abc import Iterator

from inspector.debugger.debugger import Debugger
from inspector.model.history import ThreadSummary


def old_threads(debugger: Debugger, before: float) -> list[ThreadSummary]:
    return [each for each in debugger.workspace.threads() if _is_old(each, before)]


def clear(debugger: Debugger, threads: list[ThreadSummary], before: float) -> Iterator[None]:
    for listed in threads:
        # Another window may have gone on with it since it was listed.
        for thread in debugger.workspace.threads(listed.graph, thread_id=listed.id):
            if _is_old(thread, before):
                debugger.delete_thread(thread)
        yield


def _is_old(thread: ThreadSummary, before: float) -> bool:
    return thread.updated < before and thread.status != "running" and not thread.waiting
