"""What the debugger needs of any place that holds threads."""

from collections.abc import Mapping
from typing import Protocol

from inspector.model.history import Step, Task, ThreadSummary, WaitingInterrupt
from inspector.model.outcome import status_label
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Value
from inspector.probe.description import RecordedCode


class History(Protocol):
    @property
    def can_edit(self) -> bool:
        """Whether threads can be renamed and deleted."""

    @property
    def has_journal(self) -> bool:
        """Whether it holds what only a recording shows: calls, routers' answers, gotos, dropped keys."""

    def threads(
        self,
        graph: str | None = None,
        search: str = "",
        thread_id: str | None = None,
        limit: int | None = None,
    ) -> list[ThreadSummary]:
        """The most recently active first."""

    def inbox(self) -> list[WaitingInterrupt]:
        """Oldest first."""

    def refresh(self, history: ThreadHistory) -> None:
        """Adds what is new."""

    def state(self, step: Step) -> Mapping[str, Value]:
        """Each value is decoded when it is first asked for. Equal values are usually the same object."""

    def writes(self, task: Task) -> list[tuple[str, Value]]:
        """What a task gave to the reducers, in order."""

    def sizes(self, step: Step) -> dict[str, int]:
        """The bytes that each key takes, serialized."""

    def call_value(self, reference: int) -> Value:
        """A call's input or output."""

    def code(self, run: int) -> RecordedCode | None:
        """The description and the files that a run ran with, if they are known."""

    def text(self, digest: str) -> str:
        """Of a file in a `RecordedCode`."""


def matches(thread: ThreadSummary, search: str) -> bool:
    text = f"{thread.title}\n{thread.id}\n{thread.status}\n{status_label(thread.status, thread.reason)}"
    return search.strip().casefold() in text.casefold()
