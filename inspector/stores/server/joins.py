"""Puts back the tasks of joins, which a server's history leaves out.

It reads a join's set of arrivals as a list, and so never finds the join complete.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from inspector.probe import names
from inspector.probe.description import END, Topology, short_name
from inspector.stores.server.asked import forgotten_questions
from inspector.stores.server.records import Question, ServerRun, ServerTask, Snapshot

# For each node with several plain edges to it, the sources that have finished without its running.
_Arrivals = dict[str, frozenset[str]]


def with_joins(
    snapshots: Mapping[str, Snapshot],
    topology: Topology,
    unlisted: Mapping[str, tuple[Question, ...]],
    runs: list[ServerRun],
) -> Mapping[str, Snapshot]:
    """`unlisted` holds, by checkpoint, the questions that none of its tasks asked."""
    sources = _sources(topology)
    if not sources:
        return snapshots
    deferred = {node.id for node in topology.nodes if node.deferred}
    went_on = {each.parent for each in snapshots.values() if each.source == "loop"} | unlisted.keys()
    forgotten = forgotten_questions(snapshots.values(), runs)
    mended: dict[str, Snapshot] = {}
    arrivals: dict[str, _Arrivals] = {}
    for snapshot in snapshots.values():
        parent = mended.get(snapshot.parent or "")
        arrived = _arrivals(snapshot, parent, arrivals[parent.id], sources) if parent else {}
        arrivals[snapshot.id] = arrived
        ready = [node for node, some in arrived.items() if some == sources[node]]
        ready = [node for node in ready if node not in deferred] or ([] if snapshot.tasks else ready)
        if not (ready or snapshot.tasks) and snapshot.id in went_on:
            # Something ran, so some of the edges that it seems to wait for are not part of its join.
            ready = list(arrived)
        asked = unlisted.get(snapshot.id, ())
        if not asked and len(ready) == 1 and snapshot.id in forgotten:
            # The server keeps a join's question only while it waits.
            asked = (forgotten[snapshot.id],)
        added = tuple(_task(snapshot, short_name(node), asked) for node in ready)
        mended[snapshot.id] = replace(snapshot, tasks=snapshot.tasks + added) if added else snapshot
    return mended


def _sources(topology: Topology) -> dict[str, set[str]]:
    sources: defaultdict[str, set[str]] = defaultdict(set)
    for edge in topology.edges:
        if not (edge.conditional or edge.target.endswith(END)):
            sources[edge.target].add(edge.source)
    return {node: some for node, some in sources.items() if len(some) > 1}


def _arrivals(
    snapshot: Snapshot, parent: Snapshot, before: _Arrivals, sources: dict[str, set[str]]
) -> _Arrivals:
    # A copy is stored beside its original, and numbered after it.
    if not (snapshot.source == "loop" or snapshot.number > parent.number + 1):
        return {} if snapshot.source == "input" else before
    owner = names.owner_of(snapshot.namespace)
    ran, listed = ({names.node_id(owner, name) for name in each.next} for each in (parent, snapshot))
    arrived = (
        (node, frozenset(ran & some).union(() if node in ran else before.get(node, ())))
        for node, some in sources.items()
        if node not in listed
    )
    return {node: some for node, some in arrived if some}


def _task(snapshot: Snapshot, name: str, questions: tuple[Question, ...]) -> ServerTask:
    path = names.pulled_path(name)
    return ServerTask(f"{snapshot.id} {name}", name, path, None, None, questions, None, is_inferred=True)
