"""What one checkpoint or task of a store holds, read when it is asked for."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from operator import call

from inspector.model.decoding import can_decode
from inspector.model.errors import UserError
from inspector.model.history import Step
from inspector.model.values import Unreadable, Value
from inspector.stores.foreign.attempts import Attempt
from inspector.stores.foreign.contents import Body, Contents, pack
from inspector.stores.foreign.deltas import delta_at, rebuilt
from inspector.stores.foreign.records import Blob, Delta, Place, RawCheckpoint
from inspector.stores.foreign.rows import Unreachable
from inspector.stores.foreign.tree import Saved, Tree, read_metadata
from inspector.stores.recent import Recent
from inspector.stores.state import LazyState

# Holds the reason in a state that cannot be read and whose keys are unknown.
WHOLE_STATE = "(state)"
# Blobs up to this size are cheap to hold, and to read before they are needed.
_SMALL_BYTES = 4096

# By task id. None stands for a large value.
_SmallWrites = Mapping[str, list[tuple[str, Blob | None]]]


class StoredValues:
    """Its methods raise `Unreachable`. The values of a state turn `Unreadable` instead."""

    def __init__(self, contents: Contents, reading: Callable[[], AbstractContextManager[None]]) -> None:
        self._contents = contents
        self._reading = reading
        self._deltas: Recent[tuple[Delta, Value]] = Recent()
        # Each with the checkpoint's attempts at the time, which are replaced when its rows change.
        self._writes: Recent[tuple[Sequence[Attempt], _SmallWrites]] = Recent()

    def state(self, step: Step, tree: Tree, saved: Saved) -> Mapping[str, Value]:
        place = tree.place(saved)
        if isinstance(body := self._body(place), Unreadable):
            return dict.fromkeys(tree.keys_written(saved) or [WHOLE_STATE], body)
        loaders = {
            key: partial(self._contents.value, blob)
            if len(blob.data) <= _SMALL_BYTES
            else partial(self._large_value, place, key)
            for key, blob in body.state.items()
        }
        for key in _delta_keys(tree, saved, body):
            loaders[key] = partial(self._rebuilt, tree, saved, key)
        return LazyState(step, loaders, call)

    def sizes(self, place: Place) -> dict[str, int]:
        body = self._body(place)
        return {key: len(blob.data) for key, blob in body.state.items()} if isinstance(body, Body) else {}

    def raw_checkpoint(self, tree: Tree, saved: Saved) -> RawCheckpoint:
        place, rows = tree.place(saved), self._contents.rows
        with self._reading():
            body = self._contents.body(place)
            metadata = read_metadata(rows.metadata(place))
            if isinstance(body, Unreadable):
                for _, stored in rows.checkpoints([place]):
                    if not can_decode(stored.body.kind):
                        return RawCheckpoint(place, saved.parent_id, metadata, stored.body, {}, ())
                raise UserError(f"Cannot use the checkpoint {saved.id}: {body.reason}.")
            deltas = []
            for key in _delta_keys(tree, saved, body):
                if isinstance(delta := delta_at(tree, saved, key), Unreadable):
                    raise UserError(f"Cannot use the key {key!r}: {delta.reason}.")
                deltas.append(delta)
        rest = pack(body.rest, body.kind)
        return RawCheckpoint(place, saved.parent_id, metadata, rest, body.values, tuple(deltas))

    def raw_writes(self, tree: Tree, saved: Saved, task: str) -> list[tuple[str, Blob]]:
        # A step may have thousands of tasks, and a query for each would take seconds.
        found = self._small_writes(tree, saved).get(task, []) if len(saved.attempts) > 1 else []
        if found and len(small := [(channel, blob) for channel, blob in found if blob]) == len(found):
            return small
        with self._reading():
            stored = self._contents.rows.writes([tree.place(saved)], "task_id", task)
            return [(channel, blob) for _, _, channel, blob in stored]

    def _small_writes(self, tree: Tree, saved: Saved) -> _SmallWrites:
        known = self._writes.get(saved)
        if known and known[0] is saved.attempts:
            return known[1]
        with self._reading():
            rows = self._contents.rows.small_writes(tree.place(saved), _SMALL_BYTES)
        found: defaultdict[str, list[tuple[str, Blob | None]]] = defaultdict(list)
        for task, channel, kind, data in rows:
            found[task].append((channel, None if data is None else Blob(kind, data)))
        size = sum(300 + len(data or b"") for *_, data in rows)
        return self._writes.keep(saved, (saved.attempts, found), size)[1]

    def _body(self, place: Place) -> Body | Unreadable:
        if known := self._contents.recent_bodies.get(place):
            return known
        with self._reading():
            return self._contents.body(place)

    def _large_value(self, place: Place, key: str) -> Value:
        try:
            body = self._body(place)
        except Unreachable as error:
            return Unreadable(str(error))
        if isinstance(body, Unreadable):
            return body
        return self._contents.value(body.values[key]) if key in body.values else Unreadable("deleted")

    def _rebuilt(self, tree: Tree, saved: Saved, key: str) -> Value:
        if (known := self._deltas.get((saved, key))) is None:
            try:
                with self._reading():
                    delta = delta_at(tree, saved, key)
            except Unreachable as error:
                return Unreadable(str(error))
            if isinstance(delta, Unreadable):
                return delta
            size = sum(len(blob.data) for blob in (delta.seed, *delta.writes) if blob)
            known = self._deltas.keep((saved, key), (delta, rebuilt(delta, self._contents)), size)
        exact = resolve(known[0]) if (resolve := self._contents.resolve) else None
        return known[1] if exact is None else self._contents.value(Blob("msgpack", exact))


def _delta_keys(tree: Tree, saved: Saved, body: Body) -> list[str]:
    """Those that have been written by now."""
    return [key for key in tree.deltas.get(saved.owner, ()) if key in body.rest["channel_versions"]]
