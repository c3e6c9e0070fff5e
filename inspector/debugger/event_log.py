"""The raw events of the runs that this app has started."""

import time
from collections import deque
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from inspector.debugger.changes import Change, Notify
from inspector.probe.protocol import Event, Printed

MOST_ENTRIES = 50_000
_MOST_PRINTED_CHARACTERS = 8 * 2**20


class LogEntry(NamedTuple):
    number: int
    time: float
    graph: str
    # None for what the import printed.
    thread: str | None
    event: Event


class EventLog:
    """Keeps the latest entries, so that memory levels off."""

    def __init__(self, notify: Notify) -> None:
        self.on_event: Callable[[Event], None] = lambda event: None
        self.count = 0
        self._entries: deque[LogEntry] = deque()
        self._printed = 0
        self._notify = notify

    def add(self, graph: str, thread: str | None, event: Event) -> None:
        self._entries.append(LogEntry(self.count, time.time(), graph, thread, event))
        self.count += 1
        self._printed += _printed_size(event)
        while len(self._entries) > MOST_ENTRIES or self._printed > _MOST_PRINTED_CHARACTERS:
            self._printed -= _printed_size(self._entries.popleft().event)
        self.on_event(event)
        self._notify(Change.LOG)

    def since(self, number: int, graph: str, thread: str | None) -> list[LogEntry]:
        """A thread's entries from that number on, with the output of its graph's import."""
        newest = list(islice(reversed(self._entries), self.count - number))
        return [each for each in reversed(newest) if each.graph == graph and each.thread in (None, thread)]


def _printed_size(event: Event) -> int:
    return len(event.text) if isinstance(event, Printed) else 0
