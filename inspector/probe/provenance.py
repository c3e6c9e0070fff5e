"""Keeps the description and the source that each run ran with, so that its thread needs no code."""

import hashlib
import linecache
import sqlite3
from typing import Any

from langgraph.pregel import Pregel

from . import wire
from .describe import describe
from .description import GraphDescription, Node, RecordedCode, SourceSpan
from .failures import is_users_file


class Provenance:
    def __init__(self, name: str, *, has_cells: bool = False) -> None:
        """IPython in a terminal names its cells as Python names code that has no source."""
        self._name = name
        self._has_cells = has_cells
        self._graph: Pregel[Any] | None = None
        self._description: GraphDescription | None = None
        self._texts: dict[str, str] = {}
        self._digest: str | None = None

    def describe(self, graph: Pregel[Any]) -> GraphDescription:
        """A factory makes a new graph for each run, and it may differ."""
        if graph is not self._graph or self._description is None:
            self._graph, self._description = graph, describe(self._name, graph)
            for path in (span.path for node in self._description.topology.nodes for span in _spans(node)):
                # Read once, when it has just been imported: the file may be edited afterwards.
                if path not in self._texts and (is_users_file(path) or (self._has_cells and path[0] == "<")):
                    self._texts[path] = "".join(linecache.getlines(path))
            self._digest = None
        return self._description

    def fingerprints(self) -> dict[str, str]:
        """Of each node's own lines and those of its routers and tools, wherever in their file they stand."""
        lines = {path: text.split("\n") for path, text in self._texts.items()}
        found = {}
        for node in self._description.topology.nodes if self._description else ():
            code = [lines.get(span.path, [])[span.first_line - 1 : span.last_line] for span in _spans(node)]
            found[node.id] = hashlib.sha256(ascii(code).encode()).hexdigest()[:16]
        return found

    def save(self, graph: Pregel[Any], database: sqlite3.Connection) -> str:
        """Returns the digest under which `texts` holds the `RecordedCode`."""
        description = self.describe(graph)
        if self._digest is None:
            with database:
                files = {path: _add_text(database, text) for path, text in self._texts.items()}
                self._digest = _add_text(database, wire.dumps(RecordedCode(description, files)))
        return self._digest


def _spans(node: Node) -> list[SourceSpan]:
    return [span for span in (node.source, *(span for _, span in node.related)) if span]


def _add_text(database: sqlite3.Connection, text: str) -> str:
    digest = hashlib.sha256(text.encode()).hexdigest()
    database.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", (digest, text))
    return digest
