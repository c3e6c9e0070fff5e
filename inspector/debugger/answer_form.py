"""How the code that will get an answer takes yes or no."""

import ast
from contextlib import suppress
from pathlib import Path

from inspector.debugger.graphs import Graphs
from inspector.model.history import Interrupt
from inspector.model.interrupts.yes_or_no import Form, form_taken


def answer_form(graphs: Graphs, interrupt: Interrupt) -> Form | None:
    if (description := graphs.description) is None:
        return None
    span = next((each.source for each in description.topology.nodes if each.id == interrupt.node), None)
    if span and graphs.has_file(span.path):
        # A subgraph's keys are not those of the input.
        keys = {} if ":" in interrupt.node else description.input_schema.get("properties", {})
        with suppress(OSError, SyntaxError, ValueError):
            module = ast.parse(Path(span.path).read_bytes())
            return form_taken(module, range(span.first_line, span.last_line + 1), keys)
    return None
