"""What goes into an export of the cursor's thread."""

from collections.abc import Mapping
from dataclasses import replace

from inspector.debugger.debugger import Debugger
from inspector.model.activity import Activity
from inspector.model.errors import UserError
from inspector.model.work import WAIT_SECONDS, Work
from inspector.probe.description import Topology
from inspector.stores.recordings.records import Json
from inspector.stores.recordings.saving import content_of

NO_THREAD = "There is no thread to export. Run the graph, or open a thread."


def recorded_thread(debugger: Debugger, notes: Mapping[str, str]) -> Work[Json]:
    """The content of its recording. The cursor may move on once the work has started."""
    history, thread = debugger.cursor.history, debugger.cursor.thread
    if history is None or thread is None:
        raise UserError(NO_THREAD)
    given = debugger.store, history, thread, debugger.graphs.description, notes, debugger.mask
    work, has_asked_probe = content_of(*given), False
    try:
        while True:
            if not history.branches:
                raise UserError("The thread was deleted before it had been exported.")
            next(work)
            has_asked_probe |= debugger.is_decoding
            yield
    except StopIteration as end:
        if not has_asked_probe:
            return end.value
    # That reading asked for the values that only the graph's own serializer can read.
    while debugger.is_decoding:
        debugger.pump(WAIT_SECONDS)
        yield
    return (yield from content_of(*given))


def shown_canvas(debugger: Debugger, *, with_path: bool) -> tuple[Topology, Activity | None]:
    """At the cursor, with secrets masked: a node that appears at run time can be named after anything."""
    topology, hide = debugger.topology(), debugger.secrecy.strict_mask.text
    if not topology.nodes:
        raise UserError("There is no graph to export yet.")
    masked = Topology(
        tuple(replace(node, id=hide(node.id)) for node in topology.nodes),
        tuple(
            replace(edge, source=hide(edge.source), target=hide(edge.target), label=hide(edge.label))
            for edge in topology.edges
        ),
    )
    if not with_path:
        return masked, None
    activity = debugger.activity()
    return masked, Activity(
        {hide(node): each for node, each in activity.nodes.items()},
        {(hide(source), hide(target)): each for (source, target), each in activity.edges.items()},
    )
