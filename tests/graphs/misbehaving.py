"""The middle node does what the input names. Each node notes in a file that it ran."""

import ctypes
import os
import subprocess
import sys
import threading
from pathlib import Path

from parts import State, chain


def flood():
    while True:
        print("flood " * 20)


DEEDS = {
    "exit": lambda: sys.exit(3),
    "input": input,
    "segfault": lambda: ctypes.string_at(0),
    "block": threading.Event().wait,
    "flood": flood,
    "spin": lambda: any(False for _ in iter(int, 1)),
    # One call into C, during which no other thread of the process runs.
    "seize": lambda: sum(range(10**12)),
}


def note(state, name, child=0):
    with Path(state["y"]).open("a") as file:
        file.write(f"{name} {os.getpid()} {child}\n")
    return {"log": [name]}


def before(state):
    return note(state, "before")


async def act(state):
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(120)"])
    update = note(state, "act", child.pid)
    DEEDS[state["x"]]()
    return update


graph = chain(State, before=before, act=act).compile()
