"""Where `watch` was called, which decides the workspace and the graph's name."""

import dis
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

from inspector.probe.description import GraphRef
from inspector.project.folders import root_of_file, root_of_folder
from inspector.project.manifest import manifest_of
from inspector.project.naming import named

_UNNAMED = "LangGraph"


@dataclass(frozen=True)
class Caller:
    root: Path
    # None in a notebook or at a prompt.
    file: Path | None
    # The one that holds the graph, if any does.
    variable: str | None

    @property
    def places(self) -> set[Path]:
        """The targets that should list the graph."""
        return {self.file or Path.cwd().resolve(), *filter(None, [_file(vars(sys.modules["__main__"]))])}

    def name_for(self, graph: Any) -> str:
        """Without a name of its own it gets the one that opening its file would give it."""
        if graph.name and graph.name != _UNNAMED:
            return str(graph.name)
        variable = self.variable or "graph"
        if self.file is None:
            return variable
        return named(GraphRef("", variable, path=str(self.file)), manifest_of(self.root)).name


def caller_of(frame: FrameType, graph: object) -> Caller:
    file = _file(frame.f_globals)
    root = root_of_file(file) if file else root_of_folder(Path.cwd().resolve())
    holders = (name for name, value in frame.f_locals.items() if value is graph and name[0] != "_")
    return Caller(root, file, _assigned_to(frame) or next(holders, None))


def _file(namespace: dict[str, Any]) -> Path | None:
    path = namespace.get("__file__")
    return Path(path).resolve() if path and os.path.isfile(path) else None


def _assigned_to(frame: FrameType) -> str | None:
    following = next(each for each in dis.get_instructions(frame.f_code) if each.offset > frame.f_lasti)
    if not following.opname.startswith(("STORE_NAME", "STORE_GLOBAL", "STORE_FAST", "STORE_DEREF")):
        return None
    # Newer Pythons join a store with the instruction after it.
    return str(following.argval[0] if isinstance(following.argval, tuple) else following.argval)
