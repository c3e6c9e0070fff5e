"""The last description of each graph, so that the window can draw it before the import has finished."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from inspector.probe import wire
from inspector.probe.description import GraphDescription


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
        path = self._path(description.name)
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_text(wire.dumps(description), encoding="utf-8")
            draft.replace(path)

    def _path(self, graph: str) -> Path:
        return self._folder / f"{hashlib.sha256(ascii(graph).encode()).hexdigest()[:24]}.json"
