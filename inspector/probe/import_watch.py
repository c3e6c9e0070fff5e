"""Notes what importing the project does, which decides how it can be reloaded."""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from importlib.machinery import SourceFileLoader
from typing import Any

from .failures import is_users_file
from .recorded_replies import Replies, replying


@dataclass
class ImportNotes:
    files: tuple[str, ...] = ()
    # What a spare probe may import ahead of time.
    libraries: tuple[str, ...] = ()
    # It called a model or opened a connection, which each reload would do again.
    calls_out: bool = False


def skip_users_bytecode() -> None:
    """Python would take a file that is saved twice in one second, at the same size, for unchanged."""
    original = SourceFileLoader.set_data

    def set_data(loader: SourceFileLoader, *arguments: Any, **options: Any) -> None:
        if not is_users_file(loader.path):
            original(loader, *arguments, **options)

    SourceFileLoader.set_data = set_data  # type: ignore[method-assign, assignment]


def import_libraries(names: tuple[str, ...]) -> None:
    for name in names:
        with suppress(Exception):
            import_module(name)


@contextmanager
def watching_import(known: frozenset[str]) -> Iterator[ImportNotes]:
    """`known` are the modules that every probe has."""
    notes, environment = ImportNotes(), dict(os.environ)
    # The project may put a class of its own in this one's place, as proxy libraries do.
    watched, connect = socket.socket, socket.socket.connect

    def note_call(*_: Any) -> None:
        notes.calls_out = True

    def noting_connect(self: socket.socket, address: Any) -> None:
        note_call()
        connect(self, address)

    watched.connect = noting_connect  # type: ignore[method-assign, assignment]
    try:
        with replying(Replies({}, note_call)):
            yield notes
    finally:
        del watched.connect
        paths = {
            name: vars(module).get("__file__")
            for name, module in list(sys.modules.items())
            if name not in known and hasattr(module, "__dict__")
        }
        notes.files = tuple(path for path in paths.values() if path and is_users_file(path))
        # A library may read, as it is imported, a variable that the project sets first.
        if dict(os.environ) == environment:
            notes.libraries = tuple(name for name, path in paths.items() if path and not is_users_file(path))
