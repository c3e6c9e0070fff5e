import textwrap
import threading

import psutil
import pytest

from tests.support.window import User


@pytest.fixture
def user(qtbot):
    """Fails the test if the window leaves a process or a thread behind."""
    processes, threads = set(psutil.Process().children(recursive=True)), set(threading.enumerate())
    person = User(qtbot)
    yield person
    person.quit()
    qtbot.waitUntil(lambda: set(psutil.Process().children(recursive=True)) <= processes)
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= threads)


@pytest.fixture
def project(tmp_path):
    def write(source, name="bot.py"):
        folder = tmp_path / "project"
        folder.mkdir(exist_ok=True)
        header = (
            "from typing import *\nfrom typing_extensions import TypedDict\n"
            "from langgraph.graph import *\nfrom langgraph.types import *\n"
        )
        (folder / name).write_text(header + textwrap.dedent(source), encoding="utf-8")
        return folder / name

    return write
