"""Writes a thread to each kind of store, with LangGraph alone."""

import runpy

from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver

from tests.benchmarks.timing import timed

_CONFIG = {"configurable": {"thread_id": "stored"}, "recursion_limit": 1_000_000}


def fill_sqlite(project, given):
    """Its run is the floor of ours."""
    with SqliteSaver.from_conn_string(str(project / "store.sqlite")) as saver:
        return _fill(project, given, saver)


def fill_postgres(project, given, url):
    with PostgresSaver.from_conn_string(url) as saver:
        saver.setup()
        return _fill(project, given, saver)


def _fill(project, given, saver):
    timings, graph = [], runpy.run_path(str(project / "sizes.py"))[given.graph].copy({"checkpointer": saver})
    with timed(timings):
        graph.invoke({"n": given.n}, _CONFIG)
    past = list(graph.get_state_history(_CONFIG, limit=given.branches - 1)) if given.branches > 1 else []
    for number in range(1, given.branches):
        origin = past[1 + number % (len(past) - 2)].config
        graph.invoke(None, graph.update_state(origin, {"count": number}))
    return timings[0]
