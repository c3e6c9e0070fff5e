"""How the code that will get an answer takes yes or no."""

import ast
from contextlib import suppress
from pathlib import Path

from inspector.debugger.graphs import Graphs, GraphState
from inspector.model.history import Interrupt
from inspector.model.interrupts.yes_or_no import Form, form_taken


class AnswerForms:
    """Each node's code is read once for each load of its graph."""

    def __init__(self, graphs: Graphs) -> None:
        self._graphs = graphs
        self._read_for: GraphState | None = None
        self._known: dict[str, Form | None] = {}

    def of(self, interrupt: Interrupt) -> Form | None:
        if self._read_for is not self._graphs.current:
            self._read_for, self._known = self._graphs.current, {}
        if interrupt.node not in self._known:
            self._known[interrupt.node] = self._read(interrupt.node)
        return self._known[interrupt.node]

    def _read(self, node: str) -> Form | None:
        if (description := self._graphs.description) is None:
            return None
        span = next((each.source for each in description.topology.nodes if each.id == node), None)
        if span and self._graphs.has_file(span.path):
            # A subgraph's keys are not those of the input.
            keys = {} if ":" in node else description.input_schema.get("properties", {})
            with suppress(OSError, SyntaxError, ValueError):
                module = ast.parse(Path(span.path).read_bytes())
                return form_taken(module, range(span.first_line, span.last_line + 1), keys)
        return None
