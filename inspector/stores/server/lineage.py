"""Lays a thread's tree of checkpoints out as branches, in the form that the workspace gives its own."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from inspector.stores.branching import starts_branch
from inspector.stores.server.records import ForkNote, ServerTask, Snapshot

MAIN = "main"


@dataclass(eq=False)
class Place:
    """A checkpoint on one branch."""

    snapshot: Snapshot
    line: "Line"
    # A copy goes by the id of its original.
    id: str
    parent: "Place | None"
    host: "Place | None" = None
    host_task: ServerTask | None = None
    copy_of: "Place | None" = None
    edited: tuple[str, ...] = ()
    child: "Place | None" = None
    # Its tasks are also those of another branch, and the server has one result for both.
    shares_tasks: bool = False

    @property
    def top(self) -> "Place":
        return self.host.top if self.host else self

    @property
    def result(self) -> "Place | None":
        """The step that its tasks made."""
        return self.child if self.child and self.child.snapshot.source == "loop" else None


@dataclass(eq=False)
class Line:
    """A branch."""

    # The id of its first checkpoint, or `MAIN`.
    key: str
    title: str
    origin: Place | None = None
    tip: Place | None = None


@dataclass
class Lineage:
    # Each in the order in which it became known.
    lines: list[Line] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    # Where the tasks of each checkpoint start from.
    by_id: dict[str, Place] = field(default_factory=dict)


def changed_keys(old: Mapping[str, object], new: Mapping[str, object]) -> tuple[str, ...]:
    """Pooled values are equal only if they are the same object."""
    return tuple(
        key for key in {**new, **old} if key not in old or key not in new or old[key] is not new[key]
    )


def lay_out(snapshots: Iterable[Snapshot], notes: Iterable[ForkNote]) -> Lineage:
    lineage = Lineage([Line(MAIN, MAIN)])
    note_of = {note.start: note for note in notes}
    hidden = {each for note in note_of.values() for each in note.scaffolding}
    for snapshot in snapshots:
        if snapshot.namespace:
            _add_inner(lineage, snapshot)
        elif snapshot.id not in hidden:
            _add_top(lineage, snapshot, note_of.get(snapshot.id))
    return lineage


def _add_top(lineage: Lineage, snapshot: Snapshot, note: ForkNote | None) -> None:
    parent = lineage.by_id.get(snapshot.parent or "")
    origin = lineage.by_id.get(note.origin) if note else _copied(lineage, snapshot, parent)
    if origin:
        edited = tuple(note.edited) if note else changed_keys(origin.snapshot.values, snapshot.values)
        title = note.title if note else _title(edited)
        if not edited:
            lineage.by_id[snapshot.id] = _branch_off(lineage, origin, snapshot.id, title, snapshot)
            return
        parent = _branch_off(lineage, origin, snapshot.id, title, replace(origin.snapshot, tasks=()))
        snapshot = replace(snapshot, source="update", number=origin.snapshot.number + 1)
    else:
        edited = _edited(snapshot, parent)
        is_new = starts_branch(snapshot.parent, parent, lineage.lines[-1].tip)
        if is_new and parent is None:
            lineage.lines.append(Line(snapshot.id, "new start"))
        elif is_new and parent:
            # Before LangGraph 1.3, a replay has no checkpoint of its own, and shares its first tasks.
            tasks = parent.snapshot.tasks if snapshot.source == "loop" else ()
            is_shared = bool(tasks and parent.result)
            title = "new input" if snapshot.source == "input" else _title(edited)
            parent = _branch_off(lineage, parent, snapshot.id, title, replace(parent.snapshot, tasks=tasks))
            parent.shares_tasks = is_shared
    line = lineage.lines[-1]
    line.tip = _add(lineage, Place(snapshot, line, snapshot.id, parent, edited=edited))


def _copied(lineage: Lineage, snapshot: Snapshot, parent: Place | None) -> Place | None:
    """A replay is a child of its original, and `__copy__` makes a sibling. Each is one step later."""
    if snapshot.source != "fork":
        return None
    if parent and parent.snapshot.number == snapshot.number - 1:
        return parent
    siblings = [
        place
        for place in lineage.by_id.values()
        if (place.snapshot.parent, place.snapshot.number) == (snapshot.parent, snapshot.number - 1)
        and not place.host
    ]
    return min(
        siblings, key=lambda place: len(changed_keys(place.snapshot.values, snapshot.values)), default=parent
    )


def _branch_off(lineage: Lineage, origin: Place, key: str, title: str, snapshot: Snapshot) -> Place:
    line = Line(key, title, origin)
    line.tip = Place(snapshot, line, origin.id, origin.parent, copy_of=origin.copy_of or origin)
    lineage.lines.append(line)
    lineage.places.append(line.tip)
    return line.tip


def _add_inner(lineage: Lineage, snapshot: Snapshot) -> None:
    if host := lineage.by_id.get(snapshot.host or ""):
        # The namespace of a subgraph compiled with `checkpointer=True` has no task's id.
        name, _, task_id = snapshot.namespace.rpartition("|")[2].partition(":")
        tasks = (task for task in host.snapshot.tasks if task.name == name and task_id in ("", task.id))
        parent = lineage.by_id.get(snapshot.parent or "")
        edited = _edited(snapshot, parent)
        _add(lineage, Place(snapshot, host.line, snapshot.id, parent, host, next(tasks, None), edited=edited))


def _add(lineage: Lineage, place: Place) -> Place:
    if place.parent and place.parent.line is place.line:
        place.parent.child = place.parent.child or place
    lineage.places.append(place)
    lineage.by_id[place.snapshot.id] = place
    return place


def _edited(snapshot: Snapshot, parent: Place | None) -> tuple[str, ...]:
    return (
        changed_keys(parent.snapshot.values, snapshot.values)
        if parent and snapshot.source == "update"
        else ()
    )


def _title(edited: tuple[str, ...]) -> str:
    return f"{', '.join(edited)} edited" if edited else "replay"
