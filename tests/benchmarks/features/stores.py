"""Writes a thread to each kind of store, with LangGraph alone."""

import runpy

import httpx
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph_sdk.client import SyncLangGraphClient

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


def fill_server(project, given, url):
    with httpx.Client(base_url=url, trust_env=False, timeout=None) as http:
        client = SyncLangGraphClient(http)
        thread = client.threads.create()["thread_id"]
        client.runs.wait(thread, given.graph, input={"n": given.n}, config={"recursion_limit": 1_000_000})
        past = client.threads.get_history(thread, limit=given.branches)
        # Its queue would take most of a second over each fork's run, so these are only edits.
        for number in range(1, given.branches):
            origin = past[1 + number % (len(past) - 2)]["checkpoint"]
            client.threads.update_state(thread, {"count": number}, checkpoint=origin)


def _fill(project, given, saver):
    timings, graph = [], runpy.run_path(str(project / "sizes.py"))[given.graph].copy({"checkpointer": saver})
    with timed(timings):
        graph.invoke({"n": given.n}, _CONFIG)
    past = list(graph.get_state_history(_CONFIG, limit=given.branches - 1)) if given.branches > 1 else []
    for number in range(1, given.branches):
        origin = past[1 + number % (len(past) - 2)].config
        graph.invoke(None, graph.update_state(origin, {"count": number}))
    return timings[0]
