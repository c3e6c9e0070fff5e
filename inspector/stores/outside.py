"""Opens threads that are kept outside the workspace."""

from pathlib import Path
from typing import Protocol

from inspector.model.history import ThreadSummary
from inspector.stores.foreign.opening import is_store, open_store
from inspector.stores.history import History
from inspector.stores.server.opening import is_server, open_server

RECORDING_SUFFIX = ".graphrec"


class Outside(History, Protocol):
    """An application's checkpoint store, an Agent Server or a recording."""

    # Neither holds a password.
    name: str
    target: str

    @property
    def problem(self) -> str | None:
        """Why it cannot be read just now. It then answers with what it last knew."""

    def threads(
        self,
        graph: str | None = None,
        search: str = "",
        thread_id: str | None = None,
        limit: int | None = None,
    ) -> list[ThreadSummary]: ...

    def has_changed(self) -> bool: ...

    def close(self) -> None: ...


def is_outside(target: str) -> bool:
    return is_server(target) or is_store(target)


def open_outside(target: str) -> Outside:
    if is_server(target):
        return open_server(target)
    if target.lower().endswith(RECORDING_SUFFIX):
        from inspector.stores.recordings.recording import open_recording

        return open_recording(Path(target).expanduser())
    return open_store(target)
