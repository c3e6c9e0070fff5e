"""What the debugger needs of any place that holds threads."""

from collections.abc import Mapping
from typing import Protocol

from inspector.model.history import Step, Task, ThreadSummary, WaitingInterrupt
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Value


class History(Protocol):
    @property
    def can_edit(self) -> bool:
        """Whether threads can be renamed and deleted."""

    def threads(
        self, graph: str | None = None, search: str = "", thread_id: str | None = None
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
