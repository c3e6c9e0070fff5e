"""Offers a thread's recorded replies to a later run of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any
from uuid import UUID

from langchain_core.messages import AIMessage

from .control import Stopped
from .journal import Journal
from .recorded_replies import Replies
from .tables import MESSAGE_ROW


class LiveCall(Stopped):
    """In the strict mode, a call that no recorded reply answers."""


class CallKeys:
    """What the tracer is to record of each model call, by its run's id."""

    def __init__(self, mode: str) -> None:
        self.of_run: dict[UUID | None, tuple[str, bool]] = {}
        self.on_held_back: Callable[[UUID], None] = lambda run: None
        self._is_strict = mode == "strict"

    def __call__(self, run: UUID | None, key: str, is_reused: bool) -> None:
        if self._is_strict and not is_reused:
            if run:
                self.on_held_back(run)
            raise LiveCall
        self.of_run[run] = key, is_reused


def replies_for(journal: Journal, mode: str, keys: CallKeys, after: float = 0) -> Replies:
    """Where a request was made more than once, the replies given `after` that moment come first."""
    return Replies({} if mode == "off" else _Recorded(journal, after), keys)


class _Recorded(Mapping[str, Sequence[AIMessage]]):
    def __init__(self, journal: Journal, after: float) -> None:
        self._journal = journal
        self._outputs: dict[str, list[int]] = {}
        query = (
            "SELECT request, output FROM calls JOIN branches ON branches.row = branch"
            " WHERE thread = :thread AND request IS NOT NULL AND output IS NOT NULL"
            " ORDER BY branch != coalesce((SELECT parent FROM branches WHERE row = :branch), :branch),"
            " reused, started < :after, started"
        )
        with journal.lock:
            rows = journal.database.execute(
                query, {"thread": journal.thread, "branch": journal.branch, "after": after}
            )
            for request, output in rows.fetchall():
                self._outputs.setdefault(request, []).append(output)

    def __getitem__(self, key: str) -> Sequence[AIMessage]:
        with self._journal.lock:
            outputs: list[Any] = [self._journal.blobs.load(row) for row in self._outputs[key]]
            # A call that asked for several choices has a list here, and is not reused.
            return [self._journal.blobs.load(each[MESSAGE_ROW]) for each in outputs if isinstance(each, dict)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._outputs)

    def __len__(self) -> int:
        return len(self._outputs)
