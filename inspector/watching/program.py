"""The graphs that this process watches in one workspace, and their window."""

import itertools
import os
import sys
import threading
from pathlib import Path
from types import FrameType
from typing import Any

from inspector.debugger.watched_projects import remember_watched
from inspector.probe.description import GraphRef
from inspector.probe.failures import Refusal
from inspector.probe.loop_tap import report, tapped
from inspector.probe.program_graph import ProgramGraph, require_graph
from inspector.probe.program_run import ProgramRun
from inspector.probe.protocol import Load
from inspector.project.program_link import NO_DISPLAY, has_display
from inspector.stores.workspace import Workspace
from inspector.watching.caller import Caller, caller_of
from inspector.watching.calls import Calls
from inspector.watching.host import Host
from inspector.watching.window_process import WindowProcess

_programs: dict[Path, "Program"] = {}
_watching = threading.Lock()


def watch_from(frame: FrameType, graph: Any, name: str | None, *, window: bool) -> Any:
    try:
        require_graph(graph)
    except Refusal as refusal:
        raise TypeError(str(refusal)) from None
    if not (name is None or isinstance(name, str)):
        raise TypeError(f"A graph's name must be text, not a {type(name).__name__}.")
    watched = graph
    try:
        with _watching:
            caller = caller_of(frame, graph)
            if caller.root not in _programs:
                _programs[caller.root] = Program(caller.root)
            program = _programs[caller.root]
            added = program.add(graph, name, caller)
            watched = tapped(graph, lambda: ProgramRun(added, program.calls.admit))
            if window and os.environ.get("GRAPH_INSPECTOR_WINDOW") != "0":
                program.show(added.name, may_reopen=caller.file is None)
    except Exception as error:
        report(error)
    return watched


class Program:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._workspace = Workspace(root)
        self.calls = Calls(root, self._workspace)
        self._host = Host(self.calls)
        self._window: WindowProcess | None = None
        self._was_shown = False
        self._owners: dict[str, object] = {}

    def add(self, graph: Any, name: str | None, caller: Caller) -> ProgramGraph:
        """Watching again under a name replaces the graph that the window runs."""
        name = name or self._free_name(caller.name_for(graph), caller.variable or tuple(graph.nodes))
        load = Load(GraphRef(name, ""), str(self._root), (), str(self._workspace.path), {}, {}, tracing=False)
        added = ProgramGraph(graph, load)
        remember_watched(self._root, added.description, caller.places)
        self._host.offer(added)
        return added

    def show(self, graph: str, *, may_reopen: bool) -> None:
        """A server may watch a graph for each request, and must not bring back a window that was closed."""
        if self._was_shown and not (may_reopen and self._window and not self._window.is_open):
            return
        self._was_shown = True
        if has_display():
            self._window = WindowProcess(self._root, graph, self._host.invitation, self._workspace.folder)
        else:
            print(f"Graph Inspector: {NO_DISPLAY} Runs are recorded for {self._root}.", file=sys.stderr)

    def _free_name(self, name: str, owner: object) -> str:
        candidates = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
        return next(each for each in candidates if self._owners.setdefault(each, owner) == owner)
