"""Where Graph Inspector keeps its data. Checkpoints hold secrets, so only the owner may enter."""

import hashlib
import os
import re
from pathlib import Path

from platformdirs import user_data_dir

from inspector.model.errors import UserError


def home() -> Path:
    folder = os.environ.get("GRAPH_INSPECTOR_HOME") or user_data_dir("graph-inspector", appauthor=False)
    return _private_folder(Path(os.path.abspath(os.path.expanduser(folder))))


def workspace_name(root: Path) -> str:
    root = Path(os.path.normcase(root.resolve()))
    readable = re.sub(r"\W+", "-", root.name)[:40].strip("-") or "project"
    return f"{readable}-{hashlib.sha256(os.fsencode(root)).hexdigest()[:12]}"


def workspace_folder(root: Path) -> Path:
    return _private_folder(_private_folder(home() / "workspaces") / workspace_name(root))


def _private_folder(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"Cannot create the folder {folder}: {error.strerror}. "
            "Set GRAPH_INSPECTOR_HOME to a folder that you can write to."
        ) from None
    return folder
