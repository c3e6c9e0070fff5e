"""Stores that change while they are open, and graphs that only the newest LangGraph can run."""

import operator
import threading
from contextlib import closing, suppress
from typing import Annotated, TypedDict

import ormsgpack
import pytest
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.channels import DeltaChannel, EphemeralValue
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer
from langgraph.errors import InvalidUpdateError
from langgraph.func import entrypoint, task
from langgraph.graph import START, add_messages
from langgraph.types import Command, Overwrite, interrupt

from inspector.model.errors import UserError
from inspector.model.secrets import MASK, Mask
from inspector.model.values import REBUILT, Unreadable, type_name
from inspector.stores.foreign.opening import open_store
from inspector.stores.foreign.records import Blob, Delta
from inspector.stores.recordings.recording import open_recording
from tests.support.recordings import everything, save_recording
from tests.support.stored_threads import (
    GIVEN,
    THREADS,
    ask,
    ask_twice,
    chain,
    config_of,
    fail,
    first,
    joined,
    logs,
    nested,
    second,
)
from tests.support.stored_views import View


def all_of(view):
    paths = [view.history.path(branch) for branch in view.history.branches]
    return [
        [
            (step[2:], [task[2:12] + task[13:] for task in path.tasks(position)], path.changes("y"))
            for position, step in enumerate(path.steps)
        ]
        for path in paths
    ], [(each.id, each.status) for each in view.history.interrupts]


def test_new_checkpoints_appear_and_rows_stay(app):
    graph = app.run(chain(first, ask, second))
    assert app.store.has_changed()
    view = View(app.store, "t")
    path, steps = view.path, list(view.path.steps)
    assert len(app.store.inbox()) == 1
    app.run(graph, Command(resume="yes"))
    assert app.store.has_changed()
    view.refresh()
    assert view.path is path
    assert path.steps[:2] == steps
    assert (view.titles[2:], view.branch.status, app.store.inbox()) == (["ask", "second"], "finished", [])

    graph.update_state(
        {"configurable": {"thread_id": "t", "checkpoint_ns": "", "checkpoint_id": steps[0].id}}, {"x": 3}
    )
    view.refresh()
    assert (len(view.history.branches), view.path.steps[:2]) == (2, steps)
    app.saver.delete_thread("t")
    view.refresh()
    assert (view.history, app.store.threads()) == (None, [])


@pytest.mark.parametrize("name", ["fanned", "nested", "joined", "asking again", "failed after an answer"])
def test_following_a_run_ends_as_reading_it_afresh_does(app, name):
    views = []

    def then_refresh(save):
        def saving(*arguments, **options):
            with turn:
                result = save(*arguments, **options)
                views.extend(View(app.store, "t") for _ in app.store.threads() if not views)
                for view in views:
                    view.refresh()
                    all_of(view)
            return result

        return saving

    turn = threading.Lock()
    app.saver.put, app.saver.put_writes = then_refresh(app.saver.put), then_refresh(app.saver.put_writes)
    with suppress(ValueError):
        app.run(THREADS[name].build(), *THREADS[name].inputs)
    with closing(open_store(app.target)) as fresh:
        assert all_of(views[0]) == all_of(View(fresh, "t"))
    assert views[0].titles == THREADS[name].titles


def test_going_on_from_an_old_branch_makes_the_newest_one(app):
    graph = app.run(chain(first, second))
    head, middle, *_ = graph.get_state_history(config_of("t"))
    graph.invoke(None, middle.config)
    graph.invoke({"x": 7}, head.config)
    view = View(app.store, "t")
    assert view.step.id == graph.get_state(config_of("t")).config["configurable"]["checkpoint_id"]
    assert (view.branch.id, view.thread.branches) == ("fork-2", 3)
    assert view.titles == ["input", "first", "second"] * 2


def test_an_edit_at_the_head_is_not_taken_for_the_next_node(app):
    graph = app.run(chain(first, second), GIVEN, interrupt_before=["second"])
    graph.update_state(config_of("t"), {"x": 5})
    app.run(graph, None)
    view = View(app.store, "t")
    assert (view.titles, view.writers["x"]) == (["input", "first", "edit", "second"], ["edit"])
    assert view.history.tasks_from(view.path.steps[1]) == []


def test_an_update_that_comes_with_an_answer_is_an_edit(app):
    app.run(chain(first, ask), GIVEN, Command(resume="yes", update={"x": 9}))
    view = View(app.store, "t")
    assert (view.state["x"], view.writers["x"], view.writers["y"]) == (9, ["edit"], ["ask"])


def test_interrupts_have_langgraphs_ids_and_their_answers(app):
    graph = app.run(chain(first, ask_twice).add_node(ask).add_edge("first", "ask"))
    for answer in ("one", "two", "yes"):
        waiting = {
            each.interrupt.value == "Two?" or str(each.interrupt.value): each for each in app.store.inbox()
        }
        assert {each.interrupt.id for each in waiting.values()} == {
            each.id for each in graph.get_state(config_of("t")).interrupts
        }
        asker = "ask" if answer == "yes" else "ask_twice"
        (entry,) = [each for each in waiting.values() if each.interrupt.node == asker]
        with suppress(InvalidUpdateError):
            app.run(graph, Command(resume={entry.interrupt.id: answer}))
    answers = {each.answer for each in View(app.store, "t").history.interrupts}
    assert answers - {Unreadable("not stored"), "two"} == {"one", "yes"}
    assert app.store.inbox() == []


def test_a_new_input_drops_an_interrupt(app):
    app.run(chain(first, ask), GIVEN, GIVEN)
    assert [each.status for each in View(app.store, "t").history.interrupts] == ["dropped", "waiting"]


def test_a_failed_router_and_a_write_conflict(app):
    with pytest.raises(ValueError):
        app.run(chain(first).add_conditional_edges("first", fail))
    assert View(app.store, "t").outcome.sentence == "Failed in first"
    with pytest.raises(InvalidUpdateError):
        app.run(chain(first).add_node("rival", first).add_edge(START, "rival"), thread="conflict")
    view = View(app.store, "conflict")
    assert (view.thread.status, view.branch.status) == ("stopped", "stopped")
    assert [app.store.writes(task)[0] for task in view.history.tasks_from(view.step)] == [("x", 1)] * 2


def test_a_handled_error_is_no_failure(app):
    app.run(chain(first).add_node("risky", fail, error_handler=second).add_edge("first", "risky"))
    view = View(app.store, "t")
    assert (view.branch.status, view.writers["y"]) == ("finished", ["__error_handler__risky"])


def test_a_half_met_join_and_a_deferred_node_are_not_next(app):
    app.run(
        joined().add_node("late", second, defer=True).add_edge("first", "late"), interrupt_before=["longer"]
    )
    assert View(app.store, "t").outcome.next == ("longer",)


def test_writers_are_uncertain_where_only_the_last_checkpoint_was_kept(app):
    app.run(chain(first, second), GIVEN, GIVEN, durability="exit")
    view = View(app.store, "t")
    assert (view.thread.branches, view.branch.status, len(view.path.steps)) == (1, "finished", 2)
    assert (view.writers["log"], view.keys["log"].before) == (["(unknown)"], ["first", "second"])
    assert all(task.is_uncertain for task in view.tasks)


def test_subgraphs_that_are_nested_called_or_keep_their_state(app):
    called = chain(second).compile()
    builder = chain(
        ("deep", nested(second).compile()),
        ("caller", lambda state: {"x": called.invoke(state)["y"] * 10}),
        ("keeper", chain(logs("kept")).compile(checkpointer=True)),
    )
    app.run(builder, GIVEN, GIVEN)
    view = View(app.store, "t")
    last = {key: writers[-1] for key, writers in view.writers.items()}
    assert last == {"x": "caller", "y": "deep:inner:second", "log": "keeper:kept"}
    assert all(view.history.find(step.host_checkpoint) for step in view.path.steps if step.namespace)


def test_a_key_that_clears_itself_shows_as_changed(app):
    class Fleeting(TypedDict):
        x: Annotated[int, EphemeralValue]
        log: Annotated[list, operator.add]

    app.run(chain(("set", lambda _: {"x": 1}), logs("a"), logs("b"), state=Fleeting), {"log": []})
    assert [set(step.changed) for step in View(app.store, "t").path.steps[1:]] == [
        {"x"},
        {"x", "log"},
        {"log"},
    ]


def test_the_functional_api(app):
    double = task(lambda number: number * 2)

    @entrypoint(checkpointer=app.saver)
    def flow(number):
        return [double(number).result(), interrupt("Sure?")]

    app.run(flow, 4)
    view = View(app.store, "t")
    assert (view.titles, view.outcome.next, view.state) == (["input"], ("flow",), {"input": 4})
    app.run(flow, Command(resume=True))
    view.refresh()
    assert (view.titles, view.state["output"], view.branch.status) == (
        ["input", "flow"],
        [8, True],
        "finished",
    )
    assert [(each.node, each.caller) for each in view.tasks if each.is_uncertain] == [
        ("flow:(unknown)", "flow")
    ]


def merge_messages(state, writes):
    for write in writes:
        state = add_messages(state, write)
    return state


class Deltas(TypedDict):
    messages: Annotated[list, DeltaChannel(merge_messages, snapshot_frequency=4)]
    files: Annotated[
        dict, DeltaChannel(lambda state, writes: {k: v for w in (state, *writes) for k, v in w.items()})
    ]


def delta_graph():
    return chain(
        ("say", lambda state: {"messages": [AIMessage("draft", id="a")], "files": {"a.txt": "text"}}),
        ("mend", lambda state: {"messages": AIMessage("final", id="a")}),
        ("drop", lambda state: {"messages": [RemoveMessage(state["messages"][0].id), AIMessage("more")]}),
        ("trim", lambda state: {"messages": Overwrite(state["messages"][-2:])}),
        state=Deltas,
    )


def test_delta_messages_are_rebuilt_as_langgraph_does(app):
    graph = app.run(delta_graph(), *({"messages": [HumanMessage(text)]} for text in "ab"))
    past = list(graph.get_state_history(config_of("t")))
    graph.invoke(None, past[2].config)
    graph.invoke(None, graph.update_state(past[3].config, {"messages": [HumanMessage("edit")]}))
    graph.invoke(None, graph.update_state(past[-4].config, None, as_node="__copy__"))
    view = View(app.store, "t")
    for snapshot in graph.get_state_history(config_of("t")):
        step = view.history.find(snapshot.config["configurable"]["checkpoint_id"])
        messages = app.store.state(step).get("messages", [])
        assert [each["content"] for each in messages] == [
            each.content for each in snapshot.values["messages"]
        ]
        assert not messages or type_name(messages) == REBUILT


def test_other_deltas_need_the_reducer_and_are_exact_with_it(app):
    app.run(delta_graph(), {"messages": [HumanMessage("a")]})
    view = View(app.store, "t")
    assert "needs the graph's reducer" in view.state["files"].reason
    app.store.resolve = lambda wanted: wanted.writes[0].data if wanted.key == "files" else None
    app.store.read_again()
    view.refresh()
    assert view.state["files"] == {"a.txt": "text"}
    expected = Delta("", "files", None, (Blob("msgpack", ormsgpack.packb({"a.txt": "text"})),))
    assert expected in app.store.raw_checkpoint(view.step).deltas


class Reversing:
    def encrypt(self, plain):
        return "reversed", plain[::-1]

    def decrypt(self, name, data):
        return data[::-1]


def test_encrypted_values_say_so_until_they_are_resolved(app):
    app.saver.serde = EncryptedSerializer(Reversing())
    app.run(chain(first, second), thread="done")
    app.run(chain(first, ask))
    assert [each.status for each in app.store.threads()] == ["paused", "finished"]
    view = View(app.store, "t")
    assert (view.titles, view.outcome.next) == (["input", "first"], ("ask",))
    assert "msgpack+reversed" in view.state["log"].reason
    assert restored(app, view.step)["channel_values"]["log"] == ["first"]
    app.store.resolve = lambda blob: blob.data[::-1] or b"\xc0"
    app.store.read_again()
    view.refresh()
    assert view.state["log"] == ["first"]
    assert [each.interrupt.value for each in app.store.inbox()] == [{"question": "Go on?"}]


def restored(app, step):
    raw, load = app.store.raw_checkpoint(step), app.saver.serde.loads_typed
    checkpoint = load(raw.rest)
    checkpoint["channel_values"] |= {key: load(blob) for key, blob in raw.values.items()}
    return checkpoint


def test_raw_rows_load_as_the_saver_loads_them(app):
    app.run(THREADS["fanned"].build())
    view = View(app.store, "t")
    for saved in list(app.saver.list(config_of("t"))):
        step = view.history.find(saved.checkpoint["id"])
        assert restored(app, step) == saved.checkpoint
        assert app.store.raw_checkpoint(step).metadata == saved.metadata
        assert [
            (task.id, channel, app.saver.serde.loads_typed(blob))
            for task in view.history.tasks_from(step)
            for channel, blob in app.store.raw_writes(task)
        ] == saved.pending_writes


@pytest.mark.parametrize("damage", ["null", "[1]", '{"channel_versions": 1, "versions_seen": {"a": 2}}'])
def test_a_corrupt_row_is_marked_and_the_rest_is_shown(app, damage):
    app.run(chain(first, second, logs("third")))
    _, middle, *_, last = steps = View(app.store, "t").path.steps
    for step in (middle, last):
        sql = "UPDATE checkpoints SET checkpoint = ?, metadata = ? WHERE checkpoint_id = ?"
        app.execute(sql, damage, damage, step.id)
    column = "value" if app.is_sqlite else "blob"
    app.execute(f"UPDATE {app.writes} SET {column} = ? WHERE channel = 'y'", b"\xc1")
    with closing(open_store(app.target)) as store:
        view = View(store, "t")
        assert [step.id for step in view.path.steps] == [step.id for step in steps]
        assert set(view.state.values()) == {Unreadable("this checkpoint is damaged")}
        with pytest.raises(UserError, match="damaged"):
            store.raw_checkpoint(view.step)
        view.go_to(2)
        assert (view.state["y"], view.writers["y"]) == (2, ["second"])
        assert isinstance(dict(store.writes(view.tasks[2]))["y"], Unreadable)


def test_a_pruned_thread_stays_one_branch_and_titles_are_masked(app):
    app.run(chain(first, second), {"x": "my key is sk-abcdefghij0123456789"})
    assert MASK in app.store.threads()[0].title
    app.execute("DELETE FROM checkpoints WHERE checkpoint_id = ?", View(app.store, "t").path.steps[1].id)
    view = View(app.store, "t")
    assert (view.thread.branches, len(view.history.branches), view.state["y"]) == (1, 1, 2)


def test_a_recording_keeps_the_tasks_of_a_step_whose_parent_was_never_saved(app, tmp_path):
    app.run(chain(first, second), durability="exit")
    view = View(app.store, "t")
    save_recording(app.store, view.history, view.thread, None, {}, Mask(), tmp_path / "t.graphrec")
    recording = open_recording(tmp_path / "t.graphrec")
    assert view.tasks
    assert everything(recording, recording.thread) == everything(app.store, view.thread)
