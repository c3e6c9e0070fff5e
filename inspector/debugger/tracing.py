"""The trace at the cursor."""

import time
from collections.abc import Hashable
from functools import partial

from inspector.debugger.debugger import Debugger
from inspector.debugger.live_tasks import LiveTasks
from inspector.model.trace import Outline, Trace
from inspector.probe.description import Topology
from inspector.stores.history import History


class Tracing:
    def __init__(self, debugger: Debugger) -> None:
        self.trace: Trace | None = None
        # The rows that the user has folded or unfolded.
        self.unfolded: dict[Hashable, bool] = {}
        self._debugger = debugger
        self._live = LiveTasks(debugger.log)

    def outline(self, *, whole_turn: bool) -> Outline | None:
        """None without a thread, or where its calls were not recorded."""
        debugger = self._debugger
        cursor, path, run = debugger.cursor, debugger.cursor.path, debugger.runs.current
        if path is None or not debugger.store.has_journal:
            self.trace = None
            return None
        if self.trace is None or self.trace.path is not path:
            self.trace, self.unfolded = Trace(path, partial(_topology, debugger.store)), {}
        return self.trace.outline(
            cursor.position,
            whole_turn=whole_turn,
            at_head=cursor.at_head,
            unfolded=self.unfolded,
            live=self._live.of(run) if run and run.branch == path.branch else {},
            now=time.time(),
        )


def _topology(store: History, run: int) -> Topology:
    code = store.code(run)
    return code.description.topology if code else Topology()
