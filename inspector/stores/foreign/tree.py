"""A thread's checkpoints by their parents and hosts, and the branches that this makes."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from inspector.model.values import Unreadable, Value
from inspector.probe import names
from inspector.stores.branching import starts_branch
from inspector.stores.foreign.attempts import Attempt
from inspector.stores.foreign.channels import time_of
from inspector.stores.foreign.contents import DAMAGED, Contents
from inspector.stores.foreign.outline import Outline, outline_of
from inspector.stores.foreign.records import Blob, Place

_read_json = json.JSONDecoder().raw_decode


@dataclass(eq=False)
class Line:
    """A branch."""

    row: int
    title: str
    origin: "Saved | None"
    # Outside subgraphs.
    head: "Saved | None" = None


class Saved:
    """A checkpoint, as far as its small columns describe it."""

    __slots__ = (
        *("id", "namespace", "parent_id", "parent", "number", "source", "time", "follows", "deltas"),
        *("owner", "host_id", "host", "children", "attempts", "has_marks", "is_damaged", "is_copy"),
        *("written", "line", "row"),
    )
    line: Line
    row: int

    def __init__(
        self, checkpoint: str, namespace: str, parent_id: str | None, parent: "Saved | None", stored: bytes
    ) -> None:
        self.id, self.namespace, self.parent = checkpoint, namespace, parent
        self.parent_id: str | None = parent.id if parent else parent_id
        self.time = time_of(checkpoint)
        metadata = read_metadata(stored)
        number: Value = metadata.get("step")
        source: Value = metadata.get("source")
        self.is_damaged = type(number) is not int or type(source) is not str
        if self.is_damaged:
            number, source = (parent.number + 1, "loop") if parent else (-1, "input")
        self.number: int = number
        self.source: str = source
        # It is the result of one step from its parent.
        self.follows: bool = source == "loop" and parent is not None and number == parent.number + 1
        # Written by a version in which nodes leave their names among their writes.
        self.has_marks = "writes" in metadata
        # The delta channels whose values it leaves out.
        counters = metadata.get(names.DELTA_COUNTERS)
        self.deltas: tuple[str, ...] = tuple(counters) if type(counters) is dict else ()
        self.children: list[Saved] = []
        self.attempts: Sequence[Attempt] = ()
        # The keys that were written to make it, once `Changes` has seen it.
        self.written: tuple[str, ...] = ()
        self.is_copy = False
        self.owner = ""
        self.host: Saved | None = None
        self.host_id: str | None = None
        if namespace:
            self.owner = names.owner_of(namespace)
            around = metadata.get("parents")
            # Postgres does not keep the order of keys.
            outer = sorted(set(around) - {namespace}, key=len) if type(around) is dict else []
            if outer and around:
                self.host_id = str(around[outer[-1]])
            elif parent:
                self.host_id = parent.host_id

    def producers(self) -> list[Attempt]:
        attempts = self.parent.attempts if self.parent and self.follows else ()
        return [each for each in attempts if each.status == "done" and each.name]

    def keys_of(self, attempt: Attempt) -> tuple[str, ...]:
        if self.has_marks:
            return tuple(key for key in attempt.shape.keys if key != attempt.name)
        return attempt.shape.keys

    @property
    def top(self) -> "Saved":
        return self.host.top if self.host else self

    @property
    def was_edited(self) -> bool:
        return any(child.source == "update" for child in self.children)

    @property
    def went_on(self) -> bool:
        return any(child.source == "loop" for child in self.children)


class Tree:
    def __init__(self, thread: str, contents: Contents, row_of: Callable[[object], int]) -> None:
        self.thread = thread
        self.contents = contents
        # Oldest first.
        self.saved: dict[str, Saved] = {}
        self.lines: list[Line] = []
        # The keys of delta channels, by owner.
        self.deltas: dict[str, dict[str, None]] = {}
        self.row_of = row_of
        # Of the checkpoints whose outlines were asked for.
        self.damaged: set[str] = set()
        self._outlines: dict[str, Outline | None] = {}

    @property
    def head(self) -> Saved | None:
        return self.lines[-1].head if self.lines else None

    def place(self, saved: Saved) -> Place:
        return Place(self.thread, saved.namespace, saved.id)

    def add(self, checkpoint: str, namespace: str, parent_id: str | None, metadata: bytes) -> Saved:
        saved = Saved(checkpoint, namespace, parent_id, self.saved.get(parent_id or ""), metadata)
        line = self.lines[-1] if self.lines else None
        if namespace:
            saved.host = self.saved.get(saved.host_id or "")
            line = saved.host.line if saved.host else line
        elif starts_branch(parent_id, saved.parent, self.head):
            line = None
        if saved.source == "fork":
            self._follow_original(saved)
        if line is None:
            title = f"fork-{len(self.lines)}" if self.lines else "main"
            line = Line(self.row_of(("branch", checkpoint)), title, saved.parent)
            self.lines.append(line)
        saved.line = line
        if not namespace:
            line.head = saved
        if saved.parent:
            saved.parent.children.append(saved)
        if saved.deltas:
            self.deltas.setdefault(saved.owner, {}).update(dict.fromkeys(saved.deltas))
        self.saved[checkpoint] = saved
        return saved

    def keys_written(self, saved: Saved) -> list[str]:
        """The keys that a checkpoint must hold, judging by the writes before it."""
        keys: dict[str, None] = {}
        while saved.parent:
            saved = saved.parent
            keys.update((key, None) for each in saved.attempts for key in saved.keys_of(each))
        return sorted(keys)

    def noted_writes(self, saved: Saved) -> dict[str, tuple[str, list[tuple[str, Value]]]]:
        """The node and the writes of each task that old metadata tells of, by an id made from the step's."""
        if not saved.has_marks:
            return {}
        metadata = self.contents.value(Blob("json", self.contents.rows.metadata(self.place(saved))))
        noted = metadata.get("writes") if isinstance(metadata, dict) else None
        updates = [
            (node, list(update.items()) if isinstance(update, dict) else [])
            for node, given in (noted.items() if isinstance(noted, dict) else ())
            for update in (given if isinstance(given, list) else [given])
        ]
        return {f"{saved.id}/{number}": update for number, update in enumerate(updates)}

    def outline(self, saved: Saved) -> Outline | None:
        """None if it cannot be read."""
        if saved.id not in self._outlines:
            self.read_outlines([saved])
        return self._outlines[saved.id]

    def read_outlines(self, wanted: Iterable[Saved]) -> None:
        places = list({self.place(each): None for each in wanted if each.id not in self._outlines})
        found = {}
        for place, body in self.contents.bodies(places, digested=True):
            if not isinstance(body, Unreadable):
                found[place] = outline_of(body, self.contents)
            elif body is DAMAGED:
                self.damaged.add(place.id)
        self._outlines.update((place.id, found.get(place)) for place in places)

    def _follow_original(self, copy: Saved) -> None:
        """A copy is stored beside its original, but is easier to read as the step after it."""
        others = copy.parent.children if copy.parent else ()
        for other in others:
            if other.number + 1 == copy.number:
                ours, theirs = self.outline(copy), self.outline(other)
                if ours and theirs and ours.versions == theirs.versions:
                    copy.parent, copy.parent_id, copy.is_copy = other, other.id, True
                    return


def read_metadata(stored: bytes) -> dict[str, Value]:
    try:
        metadata = _read_json(stored.decode())[0]
    except (ValueError, RecursionError):
        return {}
    return metadata if type(metadata) is dict else {}
