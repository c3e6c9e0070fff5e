"""The notes on the steps of the cursor's thread."""

from pathlib import Path

from inspector.debugger.changes import Change, Notify
from inspector.debugger.cursor import Cursor
from inspector.model.errors import UserError
from inspector.model.history import ThreadSummary
from inspector.stores.notes import Notes
from inspector.stores.recordings.recording import Recording


class StepNotes:
    """A recording's own notes show through. Changes to them are kept here, and never in its file."""

    def __init__(self, cursor: Cursor, folder: Path, notify: Notify) -> None:
        self._cursor = cursor
        self._notes = Notes(folder)
        self._notify = notify

    def of_thread(self) -> dict[str, str]:
        """By checkpoint id."""
        thread = self._cursor.thread
        notes = {**self._recorded(), **self._notes.get(thread.graph, thread.id)} if thread else {}
        return {checkpoint: text for checkpoint, text in notes.items() if text}

    def set(self, checkpoint: str, text: str) -> None:
        """A blank text removes the note."""
        thread = self._cursor.thread
        if thread is None:
            raise UserError("A note belongs to a step. Open a thread first.")
        blank = "" if checkpoint in self._recorded() else None
        self._notes.set(thread.graph, thread.id, checkpoint, text.strip() or blank)
        self._notify(Change.CURSOR)

    def forget(self, thread: ThreadSummary) -> None:
        self._notes.forget(thread.graph, thread.id)

    def _recorded(self) -> dict[str, str]:
        store = self._cursor.store
        return store.notes if isinstance(store, Recording) else {}
