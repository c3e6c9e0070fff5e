"""The last description of each graph, so that the window can draw it before the import has finished."""

import hashlib
from contextlib import suppress
from pathlib import Path

from inspector.model.errors import UserError
from inspector.probe import wire
from inspector.probe.description import GraphDescription
from inspector.stores.whole_file import write_whole


class DescriptionCache:
    """It can be made again, so one that cannot be read or written is no error."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "descriptions-1"

    def get(self, graph: str) -> GraphDescription | None:
        with suppress(OSError, ValueError, TypeError, KeyError):
            description = wire.loads(self._path(graph).read_bytes())
            return description if isinstance(description, GraphDescription) else None
        return None

    def put(self, description: GraphDescription) -> None:
        with suppress(OSError, UserError):
            self._folder.mkdir(exist_ok=True)
            write_whole(self._path(description.name), wire.dumps(description).encode())

    def _path(self, graph: str) -> Path:
        return self._folder / f"{hashlib.sha256(ascii(graph).encode()).hexdigest()[:24]}.json"
