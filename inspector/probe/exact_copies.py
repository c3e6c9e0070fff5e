"""Beside a checkpoint or a task's writes, keeps the values that the serializer changed as they were.

A pause of ours must not change them. The app reads only the serializer's own form.
"""

import json
from collections.abc import Iterable
from typing import Any

from langgraph.checkpoint.serde.base import SerializerProtocol

from .blobs import Blobs, Serialized
from .surrogates import ExactSerializer, escaped_copy


class ExactCopies:
    """The caller holds the lock and the transaction. An `owner` is a checkpoint's id or a blob's row."""

    def __init__(self, blobs: Blobs, serde: SerializerProtocol) -> None:
        self._blobs = blobs
        self._serde = serde
        # Until there is one, only the values that enter the state need a look.
        self.has_any = False
        # Where the run is a new call outside too, nodes get what LangGraph would have loaded.
        self.is_restoring = True

    def keep(self, owner: str | int, values: Iterable[tuple[str | int, Any, Serialized]]) -> list[Any]:
        """Each value comes with its place in the owner and its stored form. Returns the places kept."""
        rows = [
            (place, self._blobs.add_state(f"exact {place}", copy))
            for place, value, stored in values
            if (copy := escaped_copy(self._serde, value, stored))
        ]
        if rows:
            self.has_any = True
            self._blobs.add_labelled(f"exact {owner}", ("json", json.dumps(rows).encode()))
        return [place for place, _ in rows]

    def restore(self, owner: str | int, values: Any) -> None:
        for _, rows in self._blobs.labelled(f"exact {owner}") if self.is_restoring else ():
            self.has_any = True
            for place, row in json.loads(rows):
                values[place] = ExactSerializer(self._serde).loads_typed(self._blobs.read(row))
