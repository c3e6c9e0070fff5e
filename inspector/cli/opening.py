"""Opens the graph and the thread that a subcommand means."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from inspector.cli.options import given_store
from inspector.cli.printing import failure_text
from inspector.debugger.debugger import Debugger
from inspector.model.errors import UserError
from inspector.model.history import Step, ThreadSummary
from inspector.probe.description import GraphDescription
from inspector.probe.protocol import Event, Printed

T = TypeVar("T")


@contextmanager
def opened(target: str, python: str | None, *, reveal: bool = False) -> Iterator[Debugger]:
    with Debugger(target, python=python, store=given_store()) as debugger:
        debugger.secrecy.reveal(reveal)

        def show_prints(event: Event) -> None:
            # Stdout belongs to the result.
            if isinstance(event, Printed):
                sys.stderr.write(debugger.mask.text(event.text))

        debugger.log.on_event = show_prints
        yield debugger


def exactly(debugger: Debugger, read: Callable[[], T]) -> T:
    """Reading asks the probe for values that only the graph's code can read, so it is then done again."""
    while True:
        found = read()
        if not debugger.is_decoding:
            return found
        debugger.wait_until(lambda: not debugger.is_decoding)


def named_graph(debugger: Debugger, name: str | None) -> str | None:
    """None if the project has several and none was singled out."""
    project = debugger.graphs.project
    if name:
        return debugger.graphs.find(name).name
    return project.graphs[0].name if len(project.graphs) == 1 else project.chosen


def threads_of(debugger: Debugger, graph: str | None, thread_id: str | None = None) -> list[ThreadSummary]:
    """A workspace may also hold the threads of graphs that lie outside the target."""
    name = named_graph(debugger, graph) if graph or debugger.catalogue.outside else None
    found = debugger.catalogue.threads(name, thread_id=thread_id)
    if debugger.catalogue.problem:
        raise UserError(debugger.catalogue.problem)
    return [thread for thread in found if thread.is_outside or thread.graph in debugger.graphs.states]


def find_thread(
    debugger: Debugger, graph: str | None, thread_id: str, *, stored: bool = False
) -> ThreadSummary | None:
    """Of a store's thread and its copy in the workspace, the copy, unless the `stored` one is wanted."""
    found = threads_of(debugger, graph, thread_id)
    found = [thread for thread in found if thread.is_outside == stored] or found
    if len(found) > 1:
        graphs = ", ".join(thread.graph for thread in found)
        raise UserError(f"Several graphs have a thread {thread_id!r}. Choose one with --graph: {graphs}.")
    return found[0] if found else None


def open_thread(
    debugger: Debugger, graph: str | None, thread_id: str, branch: str | None, *, stored: bool = False
) -> None:
    """Runs none of the user's code."""
    thread = find_thread(debugger, graph, thread_id, stored=stored)
    if thread is None:
        raise UserError(f"There is no thread {thread_id!r}. `graph-inspector threads` lists them.")
    if not thread.graph:
        raise UserError(_choose_a_graph(debugger))
    debugger.graphs.select(thread.graph)
    debugger.open_thread(thread)
    if debugger.cursor.history is None or debugger.catalogue.problem:
        raise UserError(debugger.catalogue.problem or f"The thread {thread_id!r} has no checkpoint.")
    if not (thread.is_outside or branch) and _store_has_moved_on(debugger, thread):
        open_thread(debugger, graph, thread_id, None, stored=True)
    else:
        debugger.go_to(None, debugger.cursor.find_branch(branch).row)


def find_step(debugger: Debugger, checkpoint: str) -> Step:
    """A copy of a store's thread may not reach that far, and then the cursor goes to the store's."""
    thread, history = debugger.cursor.thread, debugger.cursor.history
    if thread and history and debugger.attached.store and not history.find(checkpoint):
        open_thread(debugger, thread.graph, thread.id, None, stored=True)
    return debugger.cursor.find_step(checkpoint)


def _store_has_moved_on(debugger: Debugger, copy: ThreadSummary) -> bool:
    """Since the copy was last worked on."""
    store = debugger.attached.store
    return store is not None and any(each.updated > copy.updated for each in store.threads(thread_id=copy.id))


def _choose_a_graph(debugger: Debugger) -> str:
    return f"The project has several graphs. Choose one with --graph: {', '.join(debugger.graphs.states)}."


def load_graph(debugger: Debugger, name: str | None) -> GraphDescription:
    name = named_graph(debugger, name)
    if name is None:
        raise UserError(_choose_a_graph(debugger))
    graphs = debugger.graphs
    graphs.select(name)
    graphs.load()
    debugger.wait_until(lambda: not graphs.states[name].is_loading)
    state = graphs.states[name]
    if state.failure:
        raise UserError(f"Cannot load {name}. {failure_text(state.failure, debugger.mask)}")
    assert state.description is not None
    return state.description
