"""Opens threads that are kept outside the workspace."""

import os
import re
from typing import Protocol

from inspector.model.errors import UserError
from inspector.stores.foreign.opening import is_store, open_store
from inspector.stores.history import History
from inspector.stores.recordings.container import is_recording
from inspector.stores.server.opening import is_server, open_server

_POSTGRES_SCHEME = re.compile(r"\s*postgres(ql)?(\+\w+)?://", re.IGNORECASE)
_POSTGRES_FORM = "postgresql://user:password@host:port/database"
_REFUSED = (
    (r"(?i)^\s*sqlite(\+\w+)?://", "A SQLite URL cannot be opened. Give the path of the file."),
    (
        r"\w\w://|:[^/\\]+@",
        f"That kind of URL cannot be opened. Postgres is {_POSTGRES_FORM}, and an Agent Server http(s)://host.",
    ),
    (
        r"(?i)(^|[\s;])(host|hostaddr|port|dbname|user|password|service)\s*=",
        f"A connection string of keywords cannot be opened. Write it as {_POSTGRES_FORM}.",
    ),
)


class Outside(History, Protocol):
    """An application's checkpoint store, an Agent Server or a recording."""

    # Neither holds a password.
    name: str
    target: str

    @property
    def problem(self) -> str | None:
        """Why it cannot be read just now. It then answers with what it last knew."""

    def has_changed(self) -> bool: ...

    def close(self) -> None: ...


def vetted(target: str) -> str:
    """Without SQLAlchemy's driver. Other addresses are refused here, as a missing path would be quoted."""
    if scheme := _POSTGRES_SCHEME.match(target):
        return f"postgresql://{target[scheme.end() :]}"
    # A file may have an odd name, and an attribute after it.
    if is_server(target) or os.path.exists(re.sub(r":[\w.]+$", "", target)):
        return target
    for pattern, refusal in _REFUSED:
        if re.search(pattern, target):
            raise UserError(refusal)
    return target


def is_outside(target: str) -> bool:
    return is_server(target) or is_store(target)


def open_outside(target: str) -> Outside:
    if is_server(target):
        return open_server(target)
    if is_recording(target):
        from inspector.stores.recordings.recording import open_recording

        return open_recording(target)
    return open_store(target)
