"""Searches all branches of a thread for a text, a change or a condition, a step at a time."""

from bisect import insort
from collections.abc import Iterator
from typing import NamedTuple

from inspector.debugger.ledger import Ledger
from inspector.debugger.reading import label_of
from inspector.debugger.triggers import Trigger
from inspector.model.diff import ValuePath
from inspector.model.errors import UserError
from inspector.model.secrets import Mask
from inspector.model.text_search import appearance
from inspector.model.thread_history import ThreadHistory
from inspector.stores.history import History


class Hit(NamedTuple):
    # The step's, which sorts hits by time.
    row: int
    branch: int
    position: int
    # The value that matched, or () for a condition.
    path: ValuePath


class Search:
    def __init__(self, store: History, history: ThreadHistory, query: str | Trigger, mask: Mask) -> None:
        self.history = history
        self.mask = mask
        self.hits: list[Hit] = []
        self.searched = 0
        # The steps at which a condition could not be checked, and why not at the first.
        self.failures, self.error = 0, ""
        self._store = store
        self._query = query
        self._next: dict[int, int] = {}

    @property
    def total(self) -> int:
        paths = map(self.history.path, self.history.branches)
        return sum(len(path.steps) - path.shared for path in paths)

    @property
    def doubt(self) -> str:
        """Why a condition may have found nothing."""
        if isinstance(self._query, str) or self.hits:
            return ""
        paths = map(self.history.path, self.history.branches)
        return self._query.doubt({label_of(key) for path in paths for key in path.key_writers()})

    def run(self) -> Iterator[None]:
        """Yields after each step. Run again, it goes on with the steps that are new."""
        for branch in list(self.history.branches):
            ledger = Ledger(self._store, self.history.path(branch))
            for position in range(self._next.get(branch, ledger.path.shared), len(ledger.path.steps)):
                if (path := self._match(ledger, position)) is not None:
                    insort(self.hits, Hit(ledger.path.steps[position].row, branch, position, path))
                self._next[branch] = position + 1
                self.searched += 1
                yield

    def neighbour(self, row: int, direction: int) -> Hit | None:
        """The hit after the step with that row, or the one before it. It wraps around."""
        hits = self.hits[::direction]
        return next((each for each in hits if (each.row - row) * direction > 0), hits[0] if hits else None)

    def _match(self, ledger: Ledger, position: int) -> ValuePath | None:
        if isinstance(query := self._query, str):
            keys = ledger.path.steps[position].changed
            found = (
                appearance(query, label_of(key), *ledger.values(position, key), self.mask) for key in keys
            )
            return next(filter(None, found), None)
        try:
            return query.path if query.fires(ledger, position, self.mask) else None
        except UserError as error:
            self.failures += 1
            self.error = self.error or f"At step {position}: {error}"
            return None
