"""The same work on `langgraph dev`, until its SDK client has the answer."""

import time
from contextlib import ExitStack, contextmanager, suppress

import httpx
from langgraph_sdk.client import SyncLangGraphClient

from tests.benchmarks.timing import given, save_new_topology, stream_mode, timed
from tests.support.agent_server import agent_server

_PATIENCE_SECONDS = 600
# The most that the server gives at once.
_PAGE = 1000


def first_event(project, repeats):
    timings = []
    with _serving(project) as (client, _):
        for repeat in range(repeats):
            thread = _new_thread(client)
            # It polls its queue, so the requests are spread over a second.
            time.sleep(repeat / repeats)
            with timed(timings):
                events = _events(client, thread, "counter", 1)
                next(events)
            list(events)
    return timings


def run(project, repeats, graph, n):
    timings = []
    with _serving(project) as (client, _):
        for repeat in range(repeats):
            thread = _new_thread(client)
            time.sleep(repeat / repeats)
            with timed(timings):
                events = sum(1 for _ in _events(client, thread, graph, n))
            assert events >= n
    return timings


def save(project, repeats):
    timings = []
    with _serving(project, reload=True) as (client, server):
        for node in (f"saved_{n}" for n in range(repeats)):
            # Its file watcher starts after it has begun to answer.
            time.sleep(1)
            with timed(timings):
                save_new_topology(server.folder, node)
                _wait_for_node(client, node)
    return timings


def launch(project, repeats):
    timings = []
    for _ in range(repeats):
        with ExitStack() as stack, timed(timings):
            client, _ = stack.enter_context(_serving(project))
            _wait_for_node(client, "step")
    return timings


def open_thread(project, repeats, graph, n):
    timings = []
    with _serving(project) as (client, _):
        thread = _new_thread(client)
        list(_events(client, thread, graph, n))
        for _ in range(repeats):
            with timed(timings):
                assert len(_history(client, thread, n)) == n
    return timings


def list_threads(project, repeats, n):
    timings, step = [], {"updates": [{"values": {"n": 1, "count": 1}, "as_node": "step"}]}
    with _serving(project) as (client, _):
        for _ in range(n):
            client.threads.create(graph_id="counter", supersteps=[step])
        for _ in range(repeats):
            with timed(timings):
                pages = [client.threads.search(limit=_PAGE, offset=at) for at in range(0, n, _PAGE)]
            assert sum(map(len, pages)) == n
    return timings


@contextmanager
def _serving(project, **options):
    with (
        agent_server(project, **options) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=_PATIENCE_SECONDS) as http,
    ):
        yield SyncLangGraphClient(http), server


def _new_thread(client):
    return client.threads.create()["thread_id"]


def _events(client, thread, graph, n):
    # The server's "messages" mode would send the whole message again with each token.
    mode = stream_mode(graph).replace("messages", "messages-tuple")
    config = {"recursion_limit": 1_000_000}
    for part in client.runs.stream(thread, graph, input=given(graph, n), stream_mode=mode, config=config):
        assert part.event != "error", part.data
        if part.event != "metadata":
            yield part.event


def _history(client, thread, n):
    states = []
    for _ in range(0, n, _PAGE):
        before = {"configurable": states[-1]["checkpoint"]} if states else None
        states += client.threads.get_history(thread, limit=_PAGE, before=before)
    assert len({each["checkpoint"]["checkpoint_id"] for each in states}) == len(states)
    return states


def _wait_for_node(client, node):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(httpx.HTTPError):
            if any(each["id"] == node for each in client.assistants.get_graph("counter")["nodes"]):
                return
        time.sleep(0.02)
    raise TimeoutError(f"The server never drew the node {node}.")
