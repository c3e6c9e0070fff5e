import uuid

import pytest

from inspector.model.decoding import Decoder
from inspector.model.inputs import chat_input
from inspector.model.values import type_name
from inspector.probe.protocol import (
    Answer,
    CheckpointSaved,
    Crashed,
    Custom,
    EditMemory,
    Fields,
    Keep,
    Refused,
    Replace,
    ReplyEnded,
    RunSettings,
    RunStarted,
    SearchMemory,
    Stop,
    TaskEnded,
    TaskStarted,
    Tokens,
    Updated,
)

decode = Decoder().decode


@pytest.fixture
def gate(application):
    """The input that makes the graph "gated" wait, and the function that lets it go on."""
    name = str(uuid.uuid4())
    return {"text": name}, lambda: application.store.put_item(("gates",), name, {"open": True})


def test_runs_stream_their_events(thread):
    chat = thread("chat").start(chat_input("messages", "Hi"), title="Greeting")
    nested, functional = thread("nested").start({"n": 1}), thread("functional").start({"n": 3})

    assert chat.wait().ending == ("finished", "")
    assert chat.events[0] == RunStarted(chat.cursor.branch.row, request=chat.request_id)
    assert "".join(each.text for each in chat.of(Tokens)) == "Hello there, friend"
    assert [each.final_id for each in chat.of(ReplyEnded)] == [chat.state["messages"][-1]["id"]]
    assert [(each.node, decode(each.value)) for each in chat.of(Custom)] == [("reply", {"thinking": True})]
    assert type_name(decode(dict(chat.of(Updated)[0].writes)["messages"])[0]) == "AIMessage"
    assert chat.cursor.thread.title == "Greeting"

    started = [each.node for each in nested.wait().of(TaskStarted)]
    assert started == ["a", "outer", "outer:double", "outer:deep", "outer:deep:confirm", "c"]
    assert sorted(each.node for each in nested.of(TaskEnded)) == sorted(started)
    steps = nested.cursor.history.steps(nested.cursor.branch.row)
    assert [each.checkpoint for each in nested.of(CheckpointSaved)] == [step.id for step in steps]
    assert nested.writers("text") == ["outer:deep:confirm"]

    assert functional.wait().state == {"__end__": {"square": 9}}
    assert [each.caller for each in functional.of(TaskStarted)] == [None, "functional"]


def test_settings_failures_and_the_step_limit(thread):
    greeter = thread("settings").start({}, settings=RunSettings({"greeting": "Yo"}, {"name": "you"}))
    failing, endless = thread("failing").start({"n": 0}), thread("loop").start({"n": -1}, limit=5)
    assert greeter.wait().state["text"] == "Yo you"
    assert failing.wait().ending == ("failed", "") and "by zero" in failing.end.failure.summary
    assert endless.wait().ending == ("stopped", "limit") and endless.state["n"] <= -5


def test_answers_arrive_whatever_they_are(thread):
    answers = [None, False, {}]
    threads = [thread("asking").start({}) for _ in answers]
    both, nested = thread("both").start({}), thread("nested").start({"n": 200})
    for each, answer in zip([*threads, both, nested], [*answers, "left", "inner"], strict=True):
        assert each.wait().ending == ("paused", "interrupt")
        each.answer(answer)
    assert [each.wait().state["log"][1] for each in threads] == answers
    assert [each.cursor.history.interrupts[0].answer for each in threads] == answers
    assert [each.node for each in both.wait().waiting] == ["right"]
    assert nested.wait().state["text"] == "inner"

    again = threads[0].start(answers=(Answer(threads[0].cursor.history.interrupts[0].row, 1),)).wait()
    assert "no longer waits" in again.end.failure.summary


def test_breakpoints_and_single_steps(thread):
    stepped = thread("chain").start({"n": 0}, single_step=True)
    held = thread("chain").start({"n": 0}, breakpoints=(("b", "after"),))
    assert (stepped.wait().ending, stepped.next) == (("paused", "step"), ("a",))
    assert (held.wait().ending, held.next) == (("paused", "breakpoint"), ("c",))
    stepped.start(single_step=True), held.start()
    assert stepped.wait().next == ("b",)
    assert held.wait().state["log"] == ["a", "b", "c"]


def test_what_a_server_cannot_do_is_refused_before_anything_is_written(thread, server):
    refused = {
        "inside a subgraph": thread("nested").start({}, breakpoints=(("outer:double", "before"),)),
        "watchpoint": thread("chain").start({}, is_watched=True),
        "UUID": thread("chain", "my-thread").start({}),
        "Give it an input": thread("chain").start(),
        "one value as context": thread("settings").start({}, settings=RunSettings({"a": 1}, {"a": 2})),
    }
    for cause, each in refused.items():
        assert isinstance(each.wait().end, Refused) and cause in each.end.failure.summary
        assert each.cursor.thread is None


def test_a_stopped_run_goes_on_unless_the_thread_has_moved(thread, server, application, gate):
    given, release = gate
    shown = thread("gated").start(given)
    shown.wait_for(Custom)
    assert shown.open().cursor.branch.status == "running"
    assert server.runner.join(shown.graph, shown.id, print) is None
    server.runner.steer(Stop(id=shown.request_id))
    assert (shown.wait().ending, shown.next) == (("stopped", "user"), ("wait",))

    release()
    application.threads.update_state(shown.id, {"n": 1}, as_node="a")
    assert "moved on" in shown.start().wait().end.failure.summary
    assert shown.start().wait().state["log"] == ["a", "wait", "c"]


def test_a_run_is_followed_through_a_lost_connection(thread, connect, proxy, gate, until):
    given, release = gate
    shown = thread("gated", on=connect(proxy.url)).start(given)
    shown.wait_for(Custom)
    proxy.drop()
    release()
    until(lambda: shown.server.problem, shown.server)
    proxy.is_up = True
    assert shown.wait().ending == ("finished", "") and shown.server.problem is None
    assert [each.node for each in shown.of(TaskEnded)] == ["a", "wait", "c"]


def test_a_run_outlives_its_window_and_can_be_joined(thread, connect, server, application, gate):
    given, release = gate
    left = thread("gated", on=connect()).start(given)
    plain = application.runs.create(str(uuid.uuid4()), "gated", input=given, if_not_exists="create")
    left.wait_for(Custom)
    left.server.close()
    assert isinstance(left.events[-1], Crashed)

    joined = [thread("gated", each).open() for each in (left.id, plain["thread_id"])]
    for each in joined:
        assert server.runner.join(each.graph, each.id, each.events.append)
        each.wait_for(RunStarted)
    joined[0].wait_for(Custom)
    release()
    for each in joined:
        assert each.wait().ending == ("finished", "")
        assert each.of(CheckpointSaved)[-1].checkpoint == each.cursor.step.id
        assert server.runner.join(each.graph, each.id, print) is None


def test_the_store_is_searched_and_edited(thread):
    shown, namespace = thread("chain"), ("users", "tea drinkers")

    def found(text, limit=5):
        reply = shown.request(SearchMemory(text, limit)).wait().end
        return [decode(item.value) for item in reply.items], reply.more

    for key in ("one", "two"):
        shown.request(EditMemory(namespace, key, Replace({"likes": "tea", "cups": 1}))).wait()
    shown.request(EditMemory(namespace, "one", Fields({"likes": Replace("Oolong"), "cups": Keep()}))).wait()
    assert found("oolong") == ([{"likes": "Oolong", "cups": 1}], False)
    assert found("drinkers", limit=1)[1]
    shown.request(EditMemory(namespace, "one", None)).wait()
    assert found("oolong") == ([], False)
    assert "JSON object" in shown.request(EditMemory(namespace, "one", Replace(1))).wait().end.failure.summary
