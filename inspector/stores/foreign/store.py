"""The history of the threads in an application's own store."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count

from inspector.model.errors import UserError
from inspector.model.history import Step, Task, ThreadSummary, WaitingInterrupt
from inspector.model.secrets import Mask
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Unreadable, Value
from inspector.probe.description import RecordedCode
from inspector.stores.foreign.contents import Contents
from inspector.stores.foreign.records import Blob, RawCheckpoint, Resolver
from inspector.stores.foreign.rows import Rows, Unreachable
from inspector.stores.foreign.stored_values import WHOLE_STATE, StoredValues
from inspector.stores.foreign.summaries import Summaries
from inspector.stores.foreign.thread_index import ThreadIndex
from inspector.stores.foreign.tree import Saved, Tree
from inspector.stores.recent import Recent

MOST_THREADS_IN_INBOX = 100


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
        self._values = StoredValues(self._contents, self._reading)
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
            return self._values.state(step, *self._locate(step.branch, step.id))
        except UserError as error:
            return dict.fromkeys(step.changed or [WHOLE_STATE], Unreadable(str(error)))

    def writes(self, task: Task) -> list[tuple[str, Value]]:
        try:
            if task.writes:
                stored, keys = self.raw_writes(task), set(task.keys)
                found = [(key, self._contents.value(blob)) for key, blob in stored if key in keys]
            else:
                found = self._noted_writes(task) if task.keys else []
        except UserError as error:
            return [(key, Unreadable(str(error))) for key in task.keys]
        return found or [(key, Unreadable("not stored")) for key in task.keys]

    def sizes(self, step: Step) -> dict[str, int]:
        """A delta channel takes no room between its snapshots."""
        with suppress(UserError):
            tree, saved = self._locate(step.branch, step.id)
            return self._values.sizes(tree.place(saved))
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
        return self._values.raw_checkpoint(*self._locate(step.branch, step.id))

    def raw_writes(self, task: Task) -> list[tuple[str, Blob]]:
        """All that is stored under a task, routes, answers and stale errors included."""
        return self._values.raw_writes(*self._locate(task.branch, task.checkpoint or task.id), task.id)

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
