from inspector.model.decoding import Decoder
from inspector.model.inputs import chat_input
from inspector.model.values import type_name
from inspector.probe.protocol import PreviewFork, Refused, RunSettings


def test_edits_replace_whatever_the_reducer_and_leave_the_past(thread, connect, application):
    edited, merged, replayed = threads = [thread("chain").start({"n": 1}) for _ in range(3)]
    for each in threads:
        each.wait()
    past = application.threads.get_history(edited.id)
    edited.fork("a", n=7, log=["z"]), merged.fork("a", ["log"], log=["z"]), replayed.fork("a")

    assert edited.wait().state == {"n": 7, "log": ["z", "b", "c"]}
    assert edited.titles == ["input", "a", "edit", "b", "c"] and edited.writers("n") == ["edit"]
    assert application.threads.get_history(edited.id, limit=99)[-len(past) :] == past
    assert merged.wait().state["log"] == ["a", "z", "b", "c"]
    assert (replayed.wait().titles, replayed.cursor.path.shared) == (["input", "a", "b", "c"], 2)

    later = thread("chain", edited.id, connect()).open()
    assert [each.title for each in later.cursor.history.branches.values()] == ["main", 'n = 7, log[0] = "z"']
    assert later.titles == edited.titles


def test_an_edit_asks_routers_again_and_keeps_gotos(thread):
    routed, jumping, fan = threads = [thread(name).start({"n": 1}) for name in ("routed", "jumping", "fan")]
    for each, title, n in zip(threads, ("look", "jump", "input"), (20, 20, 3), strict=True):
        each.wait().fork(title, n=n)
    assert routed.wait().state["log"] == ["look", "big"]
    assert fan.wait().state["log"] == [0, 1, 2]
    assert jumping.wait().state["log"] == ["jump", "land 20"]
    assert jumping.titles == ["input", "jump", "edit", "land"]
    assert jumping.fork("edit").wait().state["log"] == ["jump", "land 20"]


def test_messages_stay_messages_and_hidden_reducers_are_found(thread):
    chat, highest = thread("chat").start(chat_input("messages", "Hi")), thread("highest").start({"n": 5})
    first = chat.wait().state["messages"][0]
    chat.fork("input", messages=[{**first, "content": "Bye"}, {"role": "user", "content": "Now"}])
    highest.wait().fork("input", n=2)
    assert [(type_name(each), each["content"]) for each in chat.wait().state["messages"][:2]] == [
        ("HumanMessage", "Bye"),
        ("HumanMessage", "Now"),
    ]
    assert highest.wait().state == {"n": 2, "text": "2"}


def test_answering_differently_uses_the_new_answer(thread):
    asking, twice, nested = threads = [
        thread(name).start({"n": 200}) for name in ("asking", "twice", "nested")
    ]
    for each in threads:
        each.wait().answer("old")
    twice.wait().answer("older")
    assert asking.wait().answer_differently(None).wait().state["log"] == ["a", None, "c"]
    assert [each.answer for each in asking.cursor.history.interrupts] == ["old", None]
    assert "something else first" in twice.wait().answer_differently("new").wait().end.failure.summary
    assert "inside a subgraph" in nested.wait().answer_differently("new").wait().end.failure.summary


def test_a_join_that_the_history_omits_still_asks_and_writes(thread):
    shown = thread("joining").start({}).wait()
    assert (shown.ending, shown.next) == (("paused", "interrupt"), ("merge",))
    assert shown.answer("old").wait().titles == ["input", "long, short", "longer", "merge"]
    assert shown.answer_differently("new").wait().state["text"] == "new"
    assert shown.writers("text") == ["merge"]


def test_a_join_that_was_answered_unseen_can_be_answered_differently(thread, connect, application):
    ours, theirs = thread("joining").start({}), thread("joining").start({})
    ours.wait().answer("old").wait()
    application.runs.wait(theirs.wait().id, "joining", command={"resume": "old"})
    for each in (ours, theirs):
        later = thread("joining", each.id, connect()).open()
        assert [(each.node, each.answer) for each in later.cursor.history.interrupts] == [("merge", "old")]
        assert later.answer_differently("new").wait().state["text"] == "new"


def test_an_older_branch_goes_on_as_a_fork(thread):
    asking, chain = threads = [thread(name).start({"n": 1}) for name in ("asking", "chain")]
    for each in threads:
        each.wait().fork("a", log=["forked"])
    for each in threads:
        each.wait().cursor.go_to(None, min(each.cursor.history.branches))
    asking.answer("yes"), chain.start({"n": 10})
    assert asking.wait().state["log"] == ["a", "yes", "c"]
    assert chain.wait().state == {"n": 11, "log": ["a", "b", "c"] * 2}
    assert chain.cursor.branch.title == "main, continued"


def test_previews_and_refusals_write_nothing(thread, application):
    routed, typed = thread("routed").start({"n": 1}), thread("typed").start({})
    before = [application.threads.get_history(each.wait().id) for each in (routed, typed)]

    preview = routed.request(PreviewFork(routed.id, routed.point("look", n=20), RunSettings())).wait().end
    assert {key: Decoder().decode(data) for key, data in preview.values.items()} == {"n": 20, "log": ["look"]}
    assert preview.next == ("small",) and "decides again" in preview.notes[0]
    assert "no key 'm'" in routed.fork("look", m=1).wait().end.failure.summary
    assert isinstance(typed.fork("make", order={"price": 4}).wait().end, Refused)
    assert "only JSON" in typed.end.failure.summary
    assert [application.threads.get_history(each.id) for each in (routed, typed)] == before

    assert routed.fork("look", n="many").wait().ending == ("failed", "")
    assert application.threads.get_state(routed.id)["values"] == {"n": 1, "log": ["look"]}
