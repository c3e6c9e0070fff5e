"""Asks the project's probe for values that only its code can read: encrypted, pickled or reduced ones."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from inspector.debugger.project_graphs import ProjectGraphs
from inspector.model.errors import UserError
from inspector.probe.protocol import Decode, Decoded, Event, Reply, Stored, StoredDelta

if TYPE_CHECKING:
    from inspector.stores.foreign.records import Blob, Delta


class ExactValues:
    def __init__(self, graphs: ProjectGraphs, on_answers: Callable[[], None]) -> None:
        self.pending = 0
        self._graphs = graphs
        self._on_answers = on_answers
        # None while it is on its way, or if the probe could not read it either.
        self._answers: dict[tuple[str, Stored | StoredDelta], bytes | None] = {}

    def of_workspace(self, kind: str, data: bytes) -> bytes | None:
        return self._ask((kind, data), is_foreign=False)

    def of_store(self, value: "Blob | Delta") -> bytes | None:
        return self._ask(
            (value.kind, value.data) if isinstance(value, tuple) else stored_delta(value), is_foreign=True
        )

    def _ask(self, value: Stored | StoredDelta, *, is_foreign: bool) -> bytes | None:
        key = self._graphs.current_name, value

        def on_event(event: Event) -> None:
            if isinstance(event, Reply):
                self._answers[key] = event.data if isinstance(event, Decoded) else None
                self.pending -= 1
                if not self.pending:
                    self._on_answers()

        if key not in self._answers:
            with suppress(UserError):
                self._graphs.ensure_started()
                runner, graph = self._graphs.runnable()
                runner.request(graph, Decode(value, is_foreign), on_event)
                self._answers[key] = None
                self.pending += 1
        return self._answers.get(key)


def stored_delta(delta: "Delta") -> StoredDelta:
    seed = (delta.seed.kind, delta.seed.data) if delta.seed else None
    return StoredDelta(delta.owner, delta.key, seed, tuple((each.kind, each.data) for each in delta.writes))
