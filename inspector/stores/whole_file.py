"""Writes a file completely or not at all."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from inspector.model.errors import UserError


def write_whole(path: Path, data: bytes, mode: int = 0o666) -> None:
    """If this fails, an earlier file of that name stays as it was."""
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None
