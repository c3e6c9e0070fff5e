"""The notes that users attach to steps."""

import json
from pathlib import Path

from inspector.model.values import Value
from inspector.stores.settings import Settings


class Notes:
    def __init__(self, folder: Path) -> None:
        self._settings = Settings(folder / "notes.json")

    def get(self, graph: str, thread: str) -> dict[str, str]:
        """By checkpoint id."""
        return self._checked(self._settings.get(_key(graph, thread)))

    def set(self, graph: str, thread: str, checkpoint: str, text: str | None) -> None:
        """None removes the note."""

        def change(stored: Value) -> Value:
            notes = {**self._checked(stored), checkpoint: text}
            return {step: note for step, note in notes.items() if note is not None}

        self._settings.update(_key(graph, thread), change)

    def forget(self, graph: str, thread: str) -> None:
        if self.get(graph, thread):
            self._settings.set(_key(graph, thread), None)

    def _checked(self, stored: Value) -> dict[str, str]:
        notes = stored or {}
        if not (isinstance(notes, dict) and all(isinstance(each, str) for each in notes.values())):
            raise self._settings.damaged()
        return notes


def _key(graph: str, thread: str) -> str:
    return json.dumps([graph, thread])
