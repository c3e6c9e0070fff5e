import ast
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from inspector.debugger.debugger import Debugger
from inspector.project.program_link import Invitation

PROGRAMS = Path(__file__).parent / "programs"
# A window in this process joins as one that the program had started would.
INVITE = (
    "[each._host.invitation.to_line() for each in"
    " __import__('sys').modules['inspector.watching.program']._programs.values()][0]"
)


class Console:
    def __init__(self, folder):
        self.process = subprocess.Popen(
            [sys.executable, folder / "console.py"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, "GRAPH_INSPECTOR_WINDOW": "0"},
        )

    def __call__(self, line):
        print(line, file=self.process.stdin, flush=True)
        return ast.literal_eval(self.process.stdout.readline())

    def end(self):
        self.process.communicate(timeout=30)
        return self.process.returncode


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(PROGRAMS, tmp_path / "shop")


@pytest.fixture
def console(folder):
    program = Console(folder)
    yield program
    program.process.kill()
    program.process.wait()


@pytest.fixture
def join(user):
    def join(folder, evaluate):
        debugger = Debugger(str(folder), interactive=True, invitation=Invitation.from_line(evaluate(INVITE)))
        debugger.open_first_graph()
        user.window.show_project(debugger)

    return join


@pytest.fixture
def windows():
    """Finds the windows that a program has started, and ends them after the test."""
    found = set()

    def of(pid):
        mine = [each for each in psutil.Process(pid).children() if "--invited" in each.cmdline()]
        found.update(mine)
        return mine

    yield of
    for window in found:
        with suppress(psutil.NoSuchProcess):
            window.kill()
