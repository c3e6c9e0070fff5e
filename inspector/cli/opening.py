"""Opens the graph and the thread that a subcommand means."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from inspector.cli.printing import failure_text
from inspector.debugger.debugger import Debugger
from inspector.model.errors import UserError
from inspector.model.history import ThreadSummary
from inspector.probe.description import GraphDescription
from inspector.probe.protocol import Event, Printed


@contextmanager
def opened(target: str, python: str | None, *, reveal: bool = False) -> Iterator[Debugger]:
    with Debugger(target, python=python) as debugger:
        debugger.secrecy.reveal(reveal)

        def show_prints(event: Event) -> None:
            # Stdout belongs to the result.
            if isinstance(event, Printed):
                sys.stderr.write(debugger.mask.text(event.text))

        debugger.log.on_event = show_prints
        yield debugger


def named_graph(debugger: Debugger, name: str | None) -> str | None:
    """None if the project has several and none was singled out."""
    project = debugger.graphs.project
    if name:
        return debugger.graphs.find(name).name
    return project.graphs[0].name if len(project.graphs) == 1 else project.chosen


def threads_of(debugger: Debugger, graph: str | None, thread_id: str | None = None) -> list[ThreadSummary]:
    """A workspace may also hold the threads of graphs that lie outside the target."""
    found = debugger.workspace.threads(graph and debugger.graphs.find(graph).name, thread_id=thread_id)
    return [thread for thread in found if thread.graph in debugger.graphs.states]


def find_thread(debugger: Debugger, graph: str | None, thread_id: str) -> ThreadSummary | None:
    found = threads_of(debugger, graph, thread_id)
    if len(found) > 1:
        graphs = ", ".join(thread.graph for thread in found)
        raise UserError(f"Several graphs have a thread {thread_id!r}. Choose one with --graph: {graphs}.")
    return found[0] if found else None


def open_thread(debugger: Debugger, graph: str | None, thread_id: str, branch: str | None) -> None:
    """Runs none of the user's code."""
    thread = find_thread(debugger, graph, thread_id)
    if thread is None:
        raise UserError(f"There is no thread {thread_id!r}. `graph-inspector threads` lists them.")
    debugger.graphs.select(thread.graph)
    debugger.open_thread(thread)
    debugger.go_to(None, debugger.cursor.find_branch(branch).row)


def load_graph(debugger: Debugger, name: str | None) -> GraphDescription:
    name = named_graph(debugger, name)
    if name is None:
        raise UserError(
            f"The project has several graphs. Choose one with --graph: {', '.join(debugger.graphs.states)}."
        )
    graphs = debugger.graphs
    graphs.select(name)
    graphs.load()
    debugger.wait_until(lambda: not graphs.states[name].is_loading)
    state = graphs.states[name]
    if state.failure:
        raise UserError(f"Cannot load {name}. {failure_text(state.failure, debugger.mask)}")
    assert state.description is not None
    return state.description
