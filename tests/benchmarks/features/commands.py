"""Each subcommand as a new process, from its start to its exit."""

import json
import subprocess
import sys

from tests.benchmarks.timing import timed

_THREAD = ("--thread", "measured")


def commands(project, given):
    """On the thread that the window has run."""
    arguments = {
        "run": ("--input", json.dumps({"n": given.n}), "--limit", "1000000"),
        "threads": (),
        "history": _THREAD,
        "state": _THREAD,
        "blame": ("value", *_THREAD),
        "check": _THREAD,
        "export": (*_THREAD, "-o", "command.graphrec"),
        "keep": (*_THREAD, "--branch", "main"),
        "draw": ("-o", "command.svg"),
    }
    return {
        f"`{name}`": _time(project, name, "--graph", given.graph, *rest) for name, rest in arguments.items()
    }


def _time(project, name, *arguments):
    timings, command = [], [sys.executable, "-m", "inspector", name, ".", *arguments]
    with timed(timings):
        ended = subprocess.run(
            command, cwd=project, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
    assert ended.returncode == 0, f"{name}: {ended.stderr[-2000:]}"
    return timings[0]
