"""The history of the threads in an application's own store."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from operator import call

from inspector.model.decoding import can_decode
from inspector.model.errors import UserError
from inspector.model.history import Step, Task, ThreadSummary, WaitingInterrupt
from inspector.model.secrets import Mask
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Unreadable, Value
from inspector.probe.description import RecordedCode
from inspector.stores.foreign.contents import Body, Contents, pack
from inspector.stores.foreign.deltas import delta_at, rebuilt
from inspector.stores.foreign.records import Blob, Delta, Place, RawCheckpoint, Resolver
from inspector.stores.foreign.rows import Rows, Unreachable
from inspector.stores.foreign.summaries import Summaries
from inspector.stores.foreign.thread_index import ThreadIndex
from inspector.stores.foreign.tree import Saved, Tree, read_metadata
from inspector.stores.recent import Recent
from inspector.stores.state import LazyState

MOST_THREADS_IN_INBOX = 100
# Holds the reason in a state that cannot be read and whose keys are unknown.
WHOLE_STATE = "(state)"
# A state holds blobs up to this size itself. Larger ones are read again once they have left the cache.
_SMALL_BYTES = 4096


class CheckpointStore:
    """While it has a `problem`, it answers with what it last knew, or with `Unreadable` values."""

    can_edit = False
    has_journal = False

    def __init__(self, rows: Rows) -> None:
        self.name, self.target = rows.name, rows.target
        self.problem: str | None = None
        self._rows = rows
        self._contents = Contents(rows)
        self._summaries = Summaries(self._contents, self._thread_row, Mask())
        self._deltas: Recent[tuple[Delta, Value]] = Recent()
        self._new_rows = count(1)
        self._thread_rows: dict[str, int] = {}
        self._thread_ids: dict[int, str] = {}
        self._indexes: dict[str, ThreadIndex] = {}
        self._by_branch: dict[int, ThreadIndex] = {}
        self._pages: Recent[list[ThreadSummary]] = Recent()
        self._inbox: list[WaitingInterrupt] = []
        self._stamp = rows.stamp()

    @property
    def resolve(self) -> Resolver | None:
        """Asked for each value that needs the project's code, each time, until it has an answer."""
        return self._contents.resolve

    @resolve.setter
    def resolve(self, resolver: Resolver | None) -> None:
        self._contents.resolve = resolver

    def read_again(self) -> None:
        """Makes the next calls start afresh, so that they show what `resolve` has learned."""
        self._summaries = Summaries(self._contents, self._thread_row, self._summaries.mask)
        for index in self._indexes.values():
            index.is_stale = True

    def mask_titles(self, mask: Mask) -> bool:
        """Whether that is news. A title is masked before it is cut short, which could halve a secret."""
        is_new = mask != self._summaries.mask
        if is_new:
            self._summaries = Summaries(self._contents, self._thread_row, mask)
        return is_new

    def close(self) -> None:
        self._rows.close()

    def has_changed(self) -> bool:
        """Whether the store, or its `problem`, may have changed since this was last asked."""
        before = self._stamp
        with suppress(Unreachable), self._reading():
            self._stamp = self._rows.stamp()
        if self.problem:
            self._stamp = self.problem
        return self._stamp != before

    def threads(
        self,
        graph: str | None = None,
        search: str = "",
        thread_id: str | None = None,
        limit: int | None = None,
    ) -> list[ThreadSummary]:
        """A store does not say which graph ran a thread, so each is taken for one of `graph`."""
        asked, only = (search.strip(), thread_id, limit, graph), [] if thread_id is None else [thread_id]
        # No store can hold these, and no driver would send them.
        if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in search + (thread_id or "")):
            return []
        with suppress(Unreachable), self._reading():
            page = self._summaries.of(self._rows.threads(asked[0], only, limit), graph or "")
            self._pages.keep(asked, page, 500 * len(page))
        return list(self._pages.get(asked) or ())

    def inbox(self) -> list[WaitingInterrupt]:
        with suppress(Unreachable), self._reading():
            asking = self._rows.asking(MOST_THREADS_IN_INBOX)
            threads = self._summaries.of(self._rows.threads("", asking, None)) if asking else []
            waiting = [each for thread in threads if thread.waiting for each in self._waiting(thread)]
            self._inbox = sorted(waiting, key=lambda each: each.interrupt.asked)
        return list(self._inbox)

    def refresh(self, history: ThreadHistory) -> None:
        with suppress(Unreachable), self._reading():
            self._updated(self._thread_ids[history.row]).fill(history)

    def state(self, step: Step) -> Mapping[str, Value]:
        try:
            tree, saved = self._locate(step.branch, step.id)
            body = self._body(tree.place(saved))
        except UserError as error:
            return dict.fromkeys(step.changed or [WHOLE_STATE], Unreadable(str(error)))
        if isinstance(body, Unreadable):
            return dict.fromkeys(tree.keys_written(saved) or [WHOLE_STATE], body)
        place = tree.place(saved)
        loaders = {
            key: partial(self._contents.value, blob)
            if len(blob.data) <= _SMALL_BYTES
            else partial(self._large_value, place, key)
            for key, blob in body.state.items()
        }
        for key in _delta_keys(tree, saved, body):
            loaders[key] = partial(self._rebuilt, tree, saved, key)
        return LazyState(step, loaders, call)

    def writes(self, task: Task) -> list[tuple[str, Value]]:
        try:
            if task.writes:
                stored = self.raw_writes(task)
                found = [(key, self._contents.value(blob)) for key, blob in stored if key in task.keys]
            else:
                found = self._noted_writes(task) if task.keys else []
        except UserError as error:
            return [(key, Unreadable(str(error))) for key in task.keys]
        return found or [(key, Unreadable("not stored")) for key in task.keys]

    def sizes(self, step: Step) -> dict[str, int]:
        """A delta channel takes no room between its snapshots."""
        with suppress(UserError):
            tree, saved = self._locate(step.branch, step.id)
            if isinstance(body := self._body(tree.place(saved)), Body):
                return {key: len(blob.data) for key, blob in body.state.items()}
        return {}

    def is_known_damaged(self, step: Step) -> bool:
        """It decodes nothing more than listing the steps did."""
        tree, saved = self._locate(step.branch, step.id)
        return saved.is_damaged or saved.id in tree.damaged

    def call_value(self, reference: int) -> Value:
        raise LookupError("A checkpoint store holds no calls.")

    def code(self, run: int) -> RecordedCode | None:
        return None

    def text(self, digest: str) -> str:
        raise LookupError("A checkpoint store holds no code.")

    def raw_checkpoint(self, step: Step) -> RawCheckpoint:
        """Raises `UserError` rather than leave anything out."""
        tree, saved = self._locate(step.branch, step.id)
        place = tree.place(saved)
        with self._reading():
            body = self._contents.body(place)
            metadata = read_metadata(self._rows.metadata(place))
            if isinstance(body, Unreadable):
                for _, stored in self._rows.checkpoints([place]):
                    if not can_decode(stored.body.kind):
                        return RawCheckpoint(place, step.parent, metadata, stored.body, {}, ())
                raise UserError(f"Cannot use the checkpoint {step.id}: {body.reason}.")
            deltas = []
            for key in _delta_keys(tree, saved, body):
                if isinstance(delta := delta_at(tree, saved, key), Unreadable):
                    raise UserError(f"Cannot use the key {key!r}: {delta.reason}.")
                deltas.append(delta)
        return RawCheckpoint(
            place, step.parent, metadata, pack(body.rest, body.kind), body.values, tuple(deltas)
        )

    def raw_writes(self, task: Task) -> list[tuple[str, Blob]]:
        """All that is stored under a task, routes, answers and stale errors included."""
        tree, saved = self._locate(task.branch, task.checkpoint or task.id)
        with self._reading():
            stored = self._rows.writes([tree.place(saved)], "task_id", task.id)
            return [(channel, blob) for _, _, channel, blob in stored]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with self._rows.reading():
                yield
        except Unreachable as error:
            self.problem = str(error)
            raise
        if self.problem:
            # What was shown as unreadable in the meantime may be held by whoever asked.
            self.problem = None
            for index in self._indexes.values():
                index.tell_again()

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

    def _noted_writes(self, task: Task) -> list[tuple[str, Value]]:
        tree, saved = self._locate(task.branch, task.id.partition("/")[0])
        with self._reading():
            return tree.noted_writes(saved).get(task.id, ("", []))[1]

    def _thread_row(self, thread: str) -> int:
        if thread not in self._thread_rows:
            row = self._thread_rows[thread] = next(self._new_rows)
            self._thread_ids[row] = thread
        return self._thread_rows[thread]

    def _updated(self, thread: str) -> ThreadIndex:
        if thread not in self._indexes:
            self._indexes[thread] = ThreadIndex(thread, self._contents, self._new_rows)
        index = self._indexes[thread]
        index.update()
        self._by_branch.update(dict.fromkeys(index.branches, index))
        return index

    def _waiting(self, thread: ThreadSummary) -> list[WaitingInterrupt]:
        index = self._indexes.get(thread.id)
        if index is None or index.seen_as != self._summaries.marks[thread.id]:
            index = self._updated(thread.id)
            index.seen_as = self._summaries.marks[thread.id]
        return [
            WaitingInterrupt(thread, index.branches[each.branch].title, each)
            for each in index.interrupts
            if each.status == "waiting"
        ]

    def _locate(self, branch: int, checkpoint: str) -> tuple[Tree, Saved]:
        tree = self._by_branch[branch].tree
        if checkpoint not in tree.saved:
            raise UserError(self.problem or "The checkpoint is no longer in the store.")
        return tree, tree.saved[checkpoint]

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
        exact = self.resolve(known[0]) if self.resolve else None
        return known[1] if exact is None else self._contents.value(Blob("msgpack", exact))


def _delta_keys(tree: Tree, saved: Saved, body: Body) -> list[str]:
    """Those that have been written by now."""
    return [key for key in tree.deltas.get(saved.owner, ()) if key in body.rest["channel_versions"]]
