"""Copies part of an application's thread into the workspace, where it can be forked like any other."""

import sqlite3
from typing import Any

from langgraph._internal._typing import MISSING
from langgraph.checkpoint.base import Checkpoint
from langgraph.pregel import Pregel

from . import names
from .anatomy import builder_of, graph_at, routers
from .branching import find_thread, moment_of, start_branch, start_thread
from .checkpoints import save_checkpoint, serialize, with_counted_versions
from .description import START, Failure, short_name
from .failures import Refusal
from .journal import Journal
from .loaded_graph import OpenGraph
from .notebook import TaskNotes
from .protocol import Adopt, Answer, ForkPoint, RunEnded, StoredCheckpoint, StoredDelta, StoredTask
from .sources import uses_goto
from .vetting import VettedSerializer

_TITLE = "from the store"
# A store keeps no time for an answer, which is taken to follow its checkpoint at once.
_INSTANT = 1e-6


def delta_value(delta: StoredDelta, graph: Pregel[Any], serde: VettedSerializer) -> Any:
    owner = graph_at(graph, delta.owner)
    spec: Any = owner.channels.get(delta.key) if owner else None
    if not hasattr(spec, "replay_writes"):
        raise Refusal(f"The reducer of {delta.key!r} is not in this graph, so its value cannot be rebuilt.")
    channel = spec.from_checkpoint(serde.loads_typed(delta.seed) if delta.seed else MISSING)
    channel.replay_writes([("", delta.key, serde.loads_typed(each)) for each in delta.writes])
    return channel.get()


def adopt(request: Adopt, opened: OpenGraph, database: sqlite3.Connection, graph: str, code: str) -> None:
    """What an earlier adoption brought is kept, and the rest becomes a branch of it."""
    serde = VettedSerializer(opened.serde, opened.graph)
    with database:
        journal, checkpoints = _destination(request, opened, database, graph)
        journal.begin_run(request.record, code, is_recorded=False)
        arrivals: dict[str | None, set[tuple[str, str]]] = {}
        for stored in checkpoints:
            checkpoint = _loaded(stored, opened.graph, serde)
            arrivals[stored.id] = _mend_joins(checkpoint, stored, arrivals.get(stored.parent), serde)
            if not journal.find(stored.id):
                save_checkpoint(
                    journal,
                    checkpoint,
                    stored.metadata,
                    namespace=stored.namespace,
                    parent=stored.parent,
                    host_task=stored.host_task,
                    edited=list(stored.edited) or None,
                )
            for task in stored.tasks:
                _add_task(journal, stored, task, opened.graph, serde)
        failure = request.error and Failure(request.error)
        journal.set_status(RunEnded(request.status, request.reason, failure or None))


def _destination(
    request: Adopt, opened: OpenGraph, database: sqlite3.Connection, graph: str
) -> tuple[Journal, tuple[StoredCheckpoint, ...]]:
    thread = find_thread(database, graph, request.thread)
    if thread is None:
        started = start_thread(database, graph, request.thread, request.title)
        return Journal(database, opened.serde, *started), request.checkpoints
    query = (
        "SELECT checkpoints.* FROM checkpoints JOIN branches ON branches.row = branch"
        " WHERE thread = ? AND checkpoints.id = ? AND namespace = '' AND copy_of IS NULL"
    )
    for index in reversed(range(len(request.checkpoints))):
        if common := database.execute(query, (thread, request.checkpoints[index].id)).fetchone():
            source = Journal(database, opened.serde, thread, common["branch"])
            journal, _ = start_branch(source, moment_of(source, ForkPoint(common["row"])), _TITLE)
            return journal, request.checkpoints[index:]
    raise Refusal(
        f"The workspace has a thread {request.thread} that shares no nearby step with the store's.",
        "Delete it there, then fork again.",
    )


def _loaded(stored: StoredCheckpoint, graph: Pregel[Any], serde: VettedSerializer) -> Checkpoint:
    checkpoint = with_counted_versions(serde.loads_typed(stored.rest))
    values = checkpoint.setdefault("channel_values", {})
    values.update((key, serde.loads_typed(value)) for key, value in stored.values.items())
    values.update((delta.key, delta_value(delta, graph, serde)) for delta in stored.deltas)
    owner = graph_at(graph, names.owner_of(stored.namespace))
    if owner:
        owner._migrate_checkpoint(checkpoint)
    for node in names.scheduled(checkpoint["channel_values"]) if not stored.namespace else ():
        if node not in (*graph.nodes, START):
            raise Refusal(
                f"The thread ran a node {node!r}, which this graph lacks.", "Choose the graph that ran it."
            )
    return checkpoint


def _mend_joins(
    checkpoint: Checkpoint,
    stored: StoredCheckpoint,
    possible: set[tuple[str, str]] | None,
    serde: VettedSerializer,
) -> set[tuple[str, str]]:
    """Returns the arrivals at joins that are possible at its child.

    By default LangGraph saves in the background, so a join may be stored with arrivals of the next step.
    A replay would then never see the last of them come.
    """
    arrived: set[tuple[str, str]] = set()
    for channel, value in checkpoint["channel_values"].items():
        if names.is_join(channel):
            nodes = value if isinstance(value, set) else value[0]
            nodes -= {node for node in nodes if possible is not None and (channel, node) not in possible}
            arrived.update((channel, node) for node in nodes)
    writes = (write for task in stored.tasks for write in task.writes)
    return arrived | {
        (channel, serde.loads_typed(node)) for channel, node in writes if names.is_join(channel)
    }


def _add_task(
    journal: Journal, stored: StoredCheckpoint, task: StoredTask, graph: Pregel[Any], serde: VettedSerializer
) -> None:
    writes = [(channel, serde.loads_typed(value)) for channel, value in task.writes]
    notes = TaskNotes(task.node, task.caller, ended=task.ended, is_graph=task.is_graph)
    special, owner = dict(writes), names.owner_of(stored.namespace)
    output = [write for write in writes if names.is_state(write[0]) or names.is_routing(write[0])]
    routes = names.routes(owner, output)
    notes.gotos = _gotos(graph_at(graph, owner), task.node, [target for target, _ in routes])
    if task.status == "done":
        kept = [
            (channel, serialize(journal, channel, value))
            for channel, value in output or [(names.NO_WRITES, None)]
        ]
        journal.add_task(stored.id, task.id, notes, "done", path=task.path, writes=kept, routes=routes)
    else:
        failure = (
            Failure(str(special[names.ERROR])) if task.status == "failed" and names.ERROR in special else None
        )
        journal.add_task(stored.id, task.id, notes, task.status, path=task.path, failure=failure)
    asked = special.get(names.INTERRUPT) if task.asks else None
    if not asked:
        return
    question = asked[-1] if isinstance(asked, list | tuple) else asked
    for index, answer in enumerate(special.get(names.RESUME, ()), 1):
        row = journal.add_interrupt(stored.id, task.id, task.node, 0, question)
        journal.add_answer(Answer(row, answer), stored.time + index * _INSTANT)
    if task.status == "waiting":
        journal.add_interrupt(stored.id, task.id, task.node, 0, question)


def _gotos(graph: Pregel[Any] | None, node: str, targets: list[str]) -> int:
    """A store does not say who chose a route. One that the node could have chosen itself counts as a goto."""
    name, builder = short_name(node), graph and builder_of(graph)
    spec = builder.nodes.get(name) if builder else None
    if not (graph and builder and spec) or not (
        spec.ends or uses_goto(spec.runnable) or isinstance(spec.runnable, Pregel)
    ):
        return 0
    others = {target for source, target in builder.edges if source == name}
    others.update(
        target for router in routers(graph, name).values() for target in (router.ends or {}).values()
    )
    return next((index for index, each in enumerate(targets) if short_name(each) in others), len(targets))
