"""What every measurement returns."""

import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).parent / "project"


@dataclass
class Timing:
    seconds: float = 0.0
    # The longest that the window's event loop was held up, where that is known.
    stall: float | None = None


@contextmanager
def timed(timings):
    started = time.perf_counter()
    yield
    timings.append(Timing(time.perf_counter() - started))


def given(graph, n):
    return {"n": n, "messages": ["Hello"]} if graph in ("chat", "tokens") else {"n": n}


def stream_mode(graph):
    """The least that shows the run. More modes would slow the peer and the floor."""
    return "messages" if graph == "tokens" else "updates"


def save_new_topology(project, node):
    with (project / "work.py").open("a") as source:
        source.write(f"counter = StateGraph(Counting).add_node({node!r}, lambda state: None)\n")
        source.write(f"counter = counter.add_edge(START, {node!r}).compile()\n")
