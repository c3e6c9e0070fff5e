"""A graph that lives in a running program, served to the window like one that a probe has loaded."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import langsmith
from langgraph.pregel import Pregel

from . import tables
from .control import RunControl
from .engine import Engine
from .failures import Refusal
from .loaded_graph import LoadedGraph, OpenGraph
from .loop_tap import untapped
from .overlap import replying_here
from .protocol import Event, Load, Reply, Request, RunSettings
from .provenance import Provenance
from .session import Session

# The program's own run waits meanwhile.
_LONGEST_WAIT_MS = 5000


class ProgramGraph:
    def __init__(self, graph: Any, load: Load) -> None:
        self.name = load.graph.name
        self.load = load
        self.graph: Pregel[Any] = untapped(graph)
        self.provenance = Provenance(self.name, has_cells=True)
        self.description = self.provenance.describe(self.graph)

    def connect(self) -> sqlite3.Connection:
        database = tables.connect_by_name(self.load.database)
        database.execute(f"PRAGMA busy_timeout = {_LONGEST_WAIT_MS}")
        return database


def require_graph(value: object) -> None:
    if not isinstance(value, Pregel):
        raise Refusal(
            f"inspector.watch needs a compiled graph or an @entrypoint, and got a {type(value).__name__}."
        )


class ProgramSession(Session):
    """Serves one request at a time, on the workspace alone: never on the program's checkpointer or Store."""

    def __init__(
        self, program: ProgramGraph, send: Callable[[Event], None], controls: dict[int, RunControl]
    ) -> None:
        super().__init__(send, controls)
        self._loaded = _LiveGraph(program, self._engine)
        self._provenance = program.provenance

    def handle(self, request: Request) -> Reply:
        with langsmith.tracing_context(enabled=False):
            return super().handle(request)


class _LiveGraph(LoadedGraph):
    def __init__(self, program: ProgramGraph, engine: Engine) -> None:
        self._program = program
        super().__init__(program.load, engine)

    def _find(self, request: Load) -> Any:
        return self._program.graph

    @contextmanager
    def open(self, thread: str = "", settings: RunSettings | None = None) -> Iterator[OpenGraph]:
        with super().open(thread, settings) as opened:
            yield replace(opened, replying=replying_here)
