import os
import sys
import venv
from pathlib import Path

import pytest

from inspector.model.errors import UserError
from inspector.project.bundled import SAMPLES
from inspector.project.interpreter import Interpreter, find_interpreter
from inspector.project.project import Project

OURS = Interpreter(Path(sys.executable), "Graph Inspector's own")


def environment(folder):
    venv.create(folder, symlinks=os.name != "nt")
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def find(root, chosen=None):
    return find_interpreter(Project(str(root), root.name, root, ()), chosen)


def test_the_nearest_environment_wins(tree, monkeypatch):
    root = tree({})
    assert find(root) == OURS
    for variable in ("CONDA_PREFIX", "VIRTUAL_ENV"):
        python = environment(root / variable)
        monkeypatch.setenv(variable, str(root / variable))
        assert find(root) == Interpreter(python, "active environment")
    assert find(SAMPLES) == OURS
    for name in ("venv", ".venv"):
        python = environment(root / name)
        assert find(root) == Interpreter(python, f"project's {name}")


def test_a_parents_environment_counts_only_within_a_repository(tree):
    top = tree({"apps/bot/a.py": ""})
    python = environment(top / ".venv")
    assert find(top / "apps/bot") == OURS
    tree({".git/HEAD": ""})
    assert find(top / "apps/bot").path == python
    tree({"apps/.git": ""})
    assert find(top / "apps/bot") == OURS


def test_every_way_to_choose(tree, monkeypatch):
    root = tree({})
    python = environment(root / "mine")
    monkeypatch.chdir(root)
    monkeypatch.setenv("PATH", str(python.parent))
    for chosen in (str(python), str(python.relative_to(root)), "mine", "python", f"~/{root.name}/mine"):
        assert find(SAMPLES, chosen) == Interpreter(python, "chosen")


@pytest.mark.parametrize("chosen", ["gone", "notes.txt", ""])
def test_choosing_something_else_is_an_error(tree, chosen):
    root = tree({"notes.txt": ""})
    with pytest.raises(UserError, match="not a Python interpreter"):
        find(root, str(root / chosen))
