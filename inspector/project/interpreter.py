"""Which Python runs the user's code."""

import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from inspector.model.errors import UserError
from inspector.project.bundled import SAMPLES
from inspector.project.folders import enclosing, is_repository
from inspector.project.project import Project

# In a virtual environment on Windows, in a conda environment there, and everywhere else.
_EXECUTABLES = ("Scripts/python.exe", "python.exe") if os.name == "nt" else ("bin/python", "bin/python3")


@dataclass(frozen=True)
class Interpreter:
    # Never resolved: a virtual environment's python is a link, and its target knows nothing of the packages.
    path: Path
    origin: str


def find_interpreter(project: Project, chosen: str | None) -> Interpreter:
    if chosen:
        return Interpreter(_chosen(chosen), "chosen")
    if not project.root.is_relative_to(SAMPLES):
        for environment, origin in _environments(project.root):
            if python := _python_in(environment):
                return Interpreter(python, origin)
    return Interpreter(Path(sys.executable), "Graph Inspector's own")


def _chosen(chosen: str) -> Path:
    expanded = os.path.expanduser(chosen)
    if executable := shutil.which(expanded):
        return Path(os.path.abspath(executable))
    if python := _python_in(Path(expanded)):
        return python
    raise UserError(
        f"{chosen} is not a Python interpreter. Give the path of a python executable, "
        "its name on PATH, or the folder of an environment."
    )


def _environments(root: Path) -> Iterator[tuple[Path, str]]:
    folders = list(enclosing(root))
    # Outside a repository nothing says that a parent's environment has to do with the project.
    for folder in folders if is_repository(folders[-1]) else [root]:
        for name in (".venv", "venv"):
            yield folder / name, f"project's {name}"
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if active := os.environ.get(variable):
            yield Path(active), "active environment"


def _python_in(environment: Path) -> Path | None:
    candidates = (Path(os.path.abspath(environment / name)) for name in _EXECUTABLES)
    return next((each for each in candidates if shutil.which(each)), None)
