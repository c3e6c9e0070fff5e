"""Fixtures that tests of any layer may use."""

import json
import textwrap
import threading

import psutil
import pytest
from click.testing import CliRunner

from inspector.cli.main import commands
from tests.support.window import User


@pytest.fixture
def cli():
    """Returns the JSON that a command prints, or with `status=2` its complaint."""

    def call(*arguments, status=0, as_json=True):
        words = [json.dumps(each) if isinstance(each, dict) else str(each) for each in arguments]
        result = CliRunner().invoke(
            commands, [*words, *(["--json"] if as_json else [])], catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        if status == 2:
            assert result.stdout == ""
            return result.stderr
        return json.loads(result.stdout) if as_json else result.output

    return call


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
