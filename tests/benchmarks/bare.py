"""Bare LangGraph with `SqliteSaver`: the floor of a run, and the writer of the stores that are opened."""

import runpy
from contextlib import contextmanager

from langgraph.checkpoint.sqlite import SqliteSaver

from tests.benchmarks.timing import given, stream_mode, timed


def first_event(project, repeats):
    timings = []
    with _compiled(project, "counter", "floor.sqlite") as compiled:
        for thread in range(repeats):
            with timed(timings):
                events = compiled.stream(given("counter", 1), _config(thread), stream_mode="updates")
                next(events)
            list(events)
    return timings


def run(project, repeats, graph, n):
    timings = []
    with _compiled(project, graph, "floor.sqlite") as compiled:
        for thread in range(repeats):
            with timed(timings):
                events = compiled.stream(given(graph, n), _config(thread), stream_mode=stream_mode(graph))
                assert sum(1 for _ in events) >= n
    return timings


def import_again(project, repeats):
    timings = []
    _import(project)
    for _ in range(repeats):
        with timed(timings):
            _import(project)
    return timings


def store_long_thread(project, graph, n):
    # The window opens the newest thread by itself, so that one is short.
    _store(project, graph, {"long": n, "short": 1})


def store_threads(project, n):
    _store(project, "counter", dict.fromkeys(range(n), 3))


def _store(project, graph, sizes):
    with _compiled(project, graph, "store.sqlite") as compiled:
        compiled.checkpointer.conn.execute("PRAGMA synchronous = OFF")
        for thread, n in sizes.items():
            compiled.invoke(given(graph, n), _config(thread), durability="sync")


@contextmanager
def _compiled(project, graph, file):
    with SqliteSaver.from_conn_string(str(project / file)) as saver:
        yield _import(project)[graph].copy({"checkpointer": saver})


def _import(project):
    return runpy.run_path(str(project / "work.py"))


def _config(thread):
    return {"configurable": {"thread_id": str(thread)}}
