"""Pauses a run when a value changes or a condition holds."""

from inspector.debugger.changes import Notify
from inspector.debugger.graphs import Graphs
from inspector.debugger.preferences import Preferences
from inspector.stores.workspace import Workspace


class Watchpoints:
    def __init__(
        self, workspace: Workspace, graphs: Graphs, preferences: Preferences, notify: Notify
    ) -> None:
        self._graphs = graphs

    def break_on_write(self, key: str) -> None:
        pass
