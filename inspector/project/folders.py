"""Which folder is a project's root, and which files under a folder are worth a look."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from inspector.model.errors import UserError
from inspector.project.manifest import MANIFEST, manifest_of

_ROOT_MARKERS = (MANIFEST, "pyproject.toml", "setup.py")
_SKIPPED = {"node_modules", "site-packages", "__pycache__", "tests", "test"}
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
MAX_ENTRIES = 20_000


def enclosing(folder: Path) -> Iterator[Path]:
    """The folder and its parents, up to the top of its repository and short of the home directory."""
    home = Path.home().resolve()
    for each in (folder, *folder.parents):
        if each == home and each != folder:
            return
        yield each
        if each == home or is_repository(each):
            return


def is_repository(folder: Path) -> bool:
    return _holds(folder, ".git")


def root_of_folder(folder: Path) -> Path:
    for each in enclosing(folder):
        if _holds(each, *_ROOT_MARKERS):
            return each
    for each in enclosing(folder):
        if not _holds(each, "__init__.py"):
            return each
    return each.parent


def root_of_file(file: Path) -> Path:
    # A manifest may list a graph of a nested package that has a pyproject.toml of its own.
    for each in enclosing(file.parent):
        # A damaged manifest matters only if it is the root's, and is reported when that is read.
        with suppress(UserError):
            if manifest_of(each).graphs_in(file):
                return each
    return root_of_folder(file.parent)


def project_files(folder: Path) -> list[Path]:
    """Manifests and Python files, shallowest first, among the first MAX_ENTRIES entries under the folder."""
    files: list[Path] = []
    waiting, seen = deque([folder]), 0
    while waiting and seen < MAX_ENTRIES:
        with suppress(OSError), os.scandir(waiting.popleft()) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                seen += 1
                if entry.name.startswith("."):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    if entry.name not in _SKIPPED and not _holds(Path(entry), *_ENVIRONMENT_MARKERS):
                        waiting.append(Path(entry))
                elif (entry.name == MANIFEST or _is_source(entry.name)) and entry.is_file():
                    files.append(Path(entry))
    return files


def _is_source(name: str) -> bool:
    is_test = name.startswith("test_") or name.endswith("_test.py") or name == "conftest.py"
    return name.endswith(".py") and not is_test


def _holds(folder: Path, *names: str) -> bool:
    return any(os.path.exists(folder / name) for name in names)
