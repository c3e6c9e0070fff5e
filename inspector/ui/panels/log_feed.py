"""Hands a panel the log's new entries for the selected thread."""

from inspector.debugger.debugger import Debugger
from inspector.debugger.event_log import LogEntry


class LogFeed:
    def __init__(self, debugger: Debugger) -> None:
        self._debugger = debugger
        self._subject: object = None
        self._read = 0

    def restart(self) -> None:
        self._subject = None

    def take(self) -> tuple[bool, list[LogEntry]]:
        """Whether what was taken before no longer applies, and the entries since."""
        debugger = self._debugger
        thread, run = debugger.cursor.thread, debugger.runs.current
        thread_id = thread.id if thread else run.thread if run else None
        subject = (debugger.graph_name, thread_id, debugger.mask)
        is_new, self._subject = subject != self._subject, subject
        entries = debugger.log.since(0 if is_new else self._read, debugger.graph_name or "", thread_id)
        self._read = debugger.log.count
        return is_new, entries
