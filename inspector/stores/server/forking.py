"""Starts a branch on a server, in the only ways that leave the past alone.

A fork begins with a copy of its checkpoint, which gets fresh tasks and asks its interrupts again. An edit is
written and read back before any node runs.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from inspector.model.errors import UserError
from inspector.model.values import Value
from inspector.probe.description import START
from inspector.probe.names import KEY_LABELS
from inspector.probe.protocol import ForkPoint, ForkPreview
from inspector.stores.server.catalog import ServedGraph
from inspector.stores.server.connection import Connection
from inspector.stores.server.edits import Edited, apply_edits, has_arrived, ways_to_replace
from inspector.stores.server.lineage import Place, changed_keys
from inspector.stores.server.mirror import Mirror
from inspector.stores.server.records import ForkNote, Snapshot
from inspector.stores.server.timeline import Timeline
from inspector.stores.server.values import packed

_COPY = "__copy__"


@dataclass(frozen=True)
class ForkPlan:
    origin: Place
    edited: Edited
    title: str


def plan_fork(timeline: Timeline, point: ForkPoint, graph: ServedGraph) -> ForkPlan:
    """Writes nothing."""
    origin = timeline.places.get(point.checkpoint)
    if origin is None:
        raise UserError("That step no longer exists. Its thread may have been deleted.")
    if origin.host:
        raise UserError(
            "A server cannot fork inside a subgraph: it would run the subgraph again from its start."
            " Fork at the step before the subgraph."
        )
    if point.edits and not _producers(origin):
        raise UserError("This step holds an input that has not been applied. Edit the step after it.")
    return ForkPlan(origin, apply_edits(origin.snapshot.values, point.edits, graph.state_schema), point.title)


def preview(plan: ForkPlan, graph: ServedGraph) -> ForkPreview:
    notes = [
        f"The reducer of {key} runs on the server, so its result is not shown." for key in plan.edited.merged
    ]
    producers = _producers(plan.origin)
    if plan.edited.keys and len(producers) > 1:
        notes.append("Parallel nodes made this step, so their routers are not asked again.")
    elif plan.edited.keys and any(
        edge.conditional and edge.source in producers for edge in graph.description.topology.edges
    ):
        name = KEY_LABELS.get(producers[0], producers[0])
        notes.append(f"A router after {name} decides again on the server, so other nodes may come next.")
    values = {key: packed(value) for key, value in plan.edited.values.items()}
    return ForkPreview(values, tuple(plan.origin.snapshot.next), tuple(notes))


class Fork:
    def __init__(self, connection: Connection, mirror: Mirror, plan: ForkPlan) -> None:
        self._connection = connection
        self._mirror = mirror
        self._plan = plan
        self._origin = plan.origin.snapshot
        self.written: list[str] = []

    def write(self) -> tuple[ForkNote, dict[str, Value]]:
        """Makes the thread's new head. Returns the update, if any, with which its run must start."""
        start = self._copy()
        update: dict[str, Value] = {}
        wanted = self._plan.edited.values
        # A copy also lacks the edit that its original got at the start of a run.
        keys = [key for key in changed_keys(start.values, wanted) if key in wanted]
        if keys or self._plan.edited.merged:
            try:
                start, update = self._edit(start, keys)
            except UserError:
                # The application goes on from the newest checkpoint, which must not be a failed attempt.
                with suppress(UserError):
                    self._copy()
                raise
        title, edited = self._plan.title or "replay", self._plan.edited.keys
        return ForkNote(start.id, self._origin.id, title, edited, self.written[:-1]), update

    def _edit(self, copy: Snapshot, keys: list[str]) -> tuple[Snapshot, dict[str, Value]]:
        producer, *others = _producers(self._plan.origin) or [START]
        # An update as a node runs that node's routers again, but drops what it chose with `Command(goto)`.
        unedited = self._update(copy.id, None, producer)
        listed = Counter(task.name for task in self._origin.tasks if not task.is_inferred)
        can_reroute = not others and Counter(unedited.next) == listed
        edited, update = self._replace(unedited, keys, producer)
        return (edited, {}) if can_reroute else (self._copy(), update)

    def _replace(self, base: Snapshot, keys: list[str], node: str) -> tuple[Snapshot, dict[str, Value]]:
        wanted, merged = self._plan.edited.values, self._plan.edited.merged
        first = self._plan.origin
        while first.parent:
            first = first.parent
        # Only a key with a reducer has a value before the thread's first input.
        ways = {
            key: ways_to_replace(base.values.get(key), wanted[key], key in first.snapshot.values)
            for key in keys
            if key not in merged
        }
        while True:
            update = {key: each[0] for key, each in ways.items()} | merged
            edited = self._update(base.id, update, node)
            wrong = [key for key in ways if not has_arrived(wanted[key], edited.values.get(key))]
            if not wrong:
                return edited, update
            for key in wrong:
                del ways[key][0]
                if not ways[key]:
                    raise UserError(f"The server would not replace {key}, so the fork was not run.")

    def _copy(self) -> Snapshot:
        return self._update(self._origin.id, None, _COPY)

    def _update(self, checkpoint: str, values: dict[str, Value] | None, node: str) -> Snapshot:
        with self._connection.client() as client:
            reply = client.threads.update_state(
                self._mirror.id, values, as_node=node, checkpoint_id=checkpoint
            )
            self.written.append(str(reply["checkpoint"]["checkpoint_id"]))
        return self._mirror.read(self.written[-1])


def _producers(place: Place) -> list[str]:
    """The nodes that chose what runs next. Edits in between chose nothing."""
    shown = place.copy_of or place
    if shown.parent is None or shown.snapshot.source == "input":
        return []
    if shown.snapshot.source == "loop":
        return list(dict.fromkeys(shown.parent.snapshot.next))
    return _producers(shown.parent)
