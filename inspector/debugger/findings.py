"""The findings of the cursor's branch."""

from inspector.debugger.changes import Notify
from inspector.debugger.cursor import Cursor
from inspector.debugger.graphs import Graphs
from inspector.debugger.preferences import Preferences
from inspector.model.finding import Finding


class Findings:
    def __init__(self, cursor: Cursor, graphs: Graphs, preferences: Preferences, notify: Notify) -> None:
        self.shown: list[Finding] = []
