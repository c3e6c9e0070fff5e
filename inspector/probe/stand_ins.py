"""A program without a checkpointer may hold anything in its state. What cannot be stored is kept as text."""

import json
import sqlite3
from typing import Any

from langgraph.checkpoint.serde.base import SerializerProtocol

from .display import storable
from .failures import Refusal

_MARK = "has_stand_ins"


class LenientSerializer:
    def __init__(self, serde: SerializerProtocol) -> None:
        self._serde = serde
        # How many values it has stored as text.
        self.stand_ins = 0

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        try:
            return self._serde.dumps_typed(obj)
        except Exception:
            self.stand_ins += 1
            return self._serde.dumps_typed(storable(obj))

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return self._serde.loads_typed(data)


def mark_stand_ins(database: sqlite3.Connection, row: int) -> None:
    query = f"UPDATE checkpoints SET metadata = json_set(metadata, '$.{_MARK}', 1) WHERE row = ?"
    database.execute(query, (row,))


def refuse_stand_ins(*checkpoints: sqlite3.Row | None) -> None:
    """Nodes would get the text in place of the object."""
    if any(_MARK in json.loads(row["metadata"]) for row in checkpoints if row):
        raise Refusal(
            "This step's state held a value that cannot be checkpointed, so only its text was kept.",
            "Replay from a step before it was written, or keep such objects in the run's context.",
        )
