from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from langgraph.types import Command

from inspector.model.secrets import Mask
from inspector.model.values import type_name
from inspector.stores.recordings.recording import open_recording
from tests.support.recordings import everything, history_of, save_recording
from tests.support.stored_threads import GIVEN, THREADS
from tests.support.stored_views import check_thread


def run(application, graph, *inputs, thread=None, **options):
    thread = thread or application.threads.create(graph_id=graph)["thread_id"]
    for given in inputs:
        how = (
            {"command": {"resume": given.resume}}
            if isinstance(given, Command)
            else {"input": deepcopy(given)}
        )
        application.runs.wait(thread, graph, raise_error=False, **how, **options)
    return thread


@pytest.fixture(scope="module")
def stored(application):
    """The id of each thread that the application has run."""

    def forked(how):
        thread = run(application, "stored straight", GIVEN)
        at = application.threads.get_history(thread)[1]["checkpoint_id"]
        if how != "replayed":
            values, node = ({"x": 10}, "first") if how == "edited" else (None, "__copy__")
            application.threads.update_state(thread, values, as_node=node, checkpoint_id=at)
        checkpoint = at if how == "replayed" else None
        return run(application, "stored straight", None, thread=thread, checkpoint_id=checkpoint)

    with ThreadPoolExecutor(20) as pool:
        made = {
            name: pool.submit(run, application, f"stored {name}", *each.inputs)
            for name, each in THREADS.items()
        }
        made |= {how: pool.submit(forked, how) for how in ("edited", "replayed", "copied")}
        made["long"] = pool.submit(run, application, "loop", {"n": 60})
        made["hidden"] = pool.submit(run, application, "hidden", {"n": 200})
    return {name: each.result() for name, each in made.items()}


@pytest.mark.parametrize("name", THREADS)
def test_a_thread_shows_what_every_store_must(stored, server, name):
    check_thread(server, stored[name], THREADS[name])


@pytest.mark.parametrize("name", [*THREADS, "edited", "replayed", "copied"])
def test_a_thread_is_recorded_as_it_shows(stored, server, tmp_path, name):
    (thread,) = server.threads(thread_id=stored[name])
    save_recording(server, history_of(server, thread), thread, None, {}, Mask(), tmp_path / "t.graphrec")
    recording = open_recording(tmp_path / "t.graphrec")
    assert everything(recording, recording.thread) == everything(server, thread)


@pytest.mark.parametrize(("how", "y"), [("edited", 11), ("replayed", 2), ("copied", 2)])
def test_the_applications_own_forks_are_branches(stored, thread, how, y):
    shown = thread("stored straight", stored[how]).open()
    assert shown.titles == ["input", "first", *(["edit"] if how == "edited" else []), "second"]
    assert (shown.state["y"], shown.cursor.path.shared, shown.cursor.thread.branches) == (y, 2, 2)
    assert shown.writers("x") == ["edit" if how == "edited" else "first"]


def test_messages_are_records_that_steps_share(stored, server, thread):
    shown = thread("stored chat", stored["chat"]).open()
    messages = shown.state["messages"]
    assert list(map(type_name, messages)) == ["HumanMessage", "AIMessage"] * 2
    assert server.state(shown.cursor.path.steps[0])["messages"][0] is messages[0]
    (task,) = shown.cursor.path.tasks(3)
    assert server.writes(task) == [("messages", [messages[-1]])]
    assert server.sizes(shown.cursor.step)["messages"] > 100


def test_a_subgraph_that_the_server_cannot_read_keeps_its_interrupt(stored, thread):
    shown = thread("hidden", stored["hidden"]).open()
    assert [(each.node, each.value) for each in shown.waiting] == [("call", "Inner?")]


def test_history_is_paged_and_then_only_extended(stored, application, connect, proxy, thread):
    server = connect(proxy.url)
    shown = thread("loop", stored["long"], server).open()
    before = list(shown.cursor.path.steps)
    assert [server.state(step)["n"] for step in before] == list(range(60, -1, -1))
    assert not server.has_changed()

    application.threads.update_state(shown.id, {"n": 5}, as_node="count")
    proxy.sent.clear()
    assert server.has_changed()
    shown.cursor.refresh()
    assert proxy.sent.count(b"/history") == 1
    assert shown.cursor.path.steps[:-1] == before and shown.writers("n") == ["edit"]


def test_threads_are_paged_filtered_and_searched(stored, application, server, monkeypatch):
    monkeypatch.setattr("inspector.stores.server.threads.PAGE", 1)
    everything = server.threads()
    assert set(stored.values()) <= {each.id for each in everything}
    assert [each.updated for each in everything] == sorted(
        (each.updated for each in everything), reverse=True
    )
    assert server.threads(limit=12) == everything[:12]
    assert [each.status for each in server.threads("stored failed")] == ["failed"]
    assert [each.title for each in server.threads(search="MY ORDER")] == ["Where is my order?"]
    assert server.threads(thread_id="../assistants") == []
    assert server.threads(thread_id=stored["nested"])[0].checkpoints == 8


def test_the_inbox_names_the_node_that_asks(stored, server):
    inbox = {each.thread.id: each.interrupt for each in server.inbox()}
    assert inbox[stored["asking inside"]].node == "inner:ask"
    assert inbox[stored["asking again"]].value == "Two?"
    assert stored["answered"] not in inbox and stored["failed after an answer"] not in inbox


def test_a_deleted_thread_closes(application, thread):
    shown = thread("chain", application.threads.create(graph_id="chain")["thread_id"]).open()
    assert shown.titles == []
    application.threads.delete(shown.id)
    shown.cursor.refresh()
    assert shown.cursor.thread is None


def test_without_blocking_a_stalled_or_lost_server_holds_nothing_up(stored, connect, proxy, thread, until):
    server, wakes = connect(proxy.url), []
    (summary,) = server.threads("stored routed")
    server.blocking, server.wake = False, lambda: wakes.append(1)
    shown = thread("stored routed", summary.id, server)

    proxy.flowing.clear()
    shown.cursor.open(summary)
    assert (server.inbox(), server.threads(), shown.titles, server.has_changed()) == ([], [], [], False)
    assert server.is_fetching and not wakes

    proxy.flowing.set()
    until(lambda: not server.is_fetching and wakes)
    assert server.has_changed() and server.inbox() and server.threads()
    shown.cursor.refresh()
    assert shown.titles == THREADS["routed"].titles

    proxy.drop()
    until(lambda: server.has_changed() and server.problem)
    assert "Cannot reach" in server.problem and server.threads()
    proxy.is_up = True
    until(lambda: server.has_changed() and not server.problem)
