"""The same threads, in both stores and from each release of LangGraph."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from inspector.debugger.conversation import Conversation
from inspector.debugger.cursor import Cursor
from inspector.model.lanes import branches_in_tree_order, lane_of
from inspector.model.values import type_name
from inspector.stores.foreign.opening import open_store
from tests.support.stored_threads import THREADS
from tests.support.stored_views import View, check_thread


@pytest.mark.parametrize("name", THREADS)
def test_a_thread_shows_its_steps_writers_and_status(filled, name):
    check_thread(filled, name, THREADS[name])


def test_threads_are_listed_newest_first_with_titles(filled):
    threads = filled.threads()
    assert [each.id for each in threads] == ["copied", "replayed", "edited", "breakpoint", *reversed(THREADS)]
    assert filled.threads(limit=3) == threads[:3]
    assert all(abs(each.updated - time.time()) < 3600 and each.graph == "" for each in threads)
    by_id = {each.id: each for each in threads}
    assert (by_id["chat"].title, by_id["straight"].title) == ("Where is my order?", "x: 0")
    assert (by_id["straight"].checkpoints, by_id["nested"].checkpoints) == (4, 8)
    for each in threads:
        assert each.branches == len(View(filled, each.id).history.branches)


@pytest.mark.parametrize(
    ("search", "found"),
    [("NESTED", ["nested"]), ("my ORDER", ["chat"]), ("%", []), ("'; --", []), ("a\0", []), ("\ud800", [])],
)
def test_search_looks_in_ids_and_first_inputs(filled, search, found):
    assert [each.id for each in filled.threads(search=search)] == found
    assert filled.problem is None


def test_the_inbox_holds_what_still_waits(filled):
    inbox = filled.inbox()
    waiting = [(name, *each) for name, thread in THREADS.items() for each in thread.waiting]
    assert [(each.thread.id, each.interrupt.node, each.interrupt.value) for each in inbox] == waiting
    for each in inbox:
        view = View(filled, each.thread.id)
        assert view.history.waiting(view.branch.row) == [each.interrupt]
    assert filled.inbox() == inbox


def test_scheduled_work_without_a_reason_is_unfinished(filled):
    view = View(filled, "breakpoint")
    assert (view.thread.status, view.outcome.sentence) == ("stopped", "Unfinished before right")
    assert view.outcome.label == "unfinished"


def test_an_update_in_the_past_is_an_edit_on_a_new_branch(filled):
    view = View(filled, "edited")
    main, fork = view.history.branches.values()
    assert (main.id, fork.id, fork.parent, view.branch) == ("main", "fork-1", main.row, fork)
    assert view.titles == ["input", "first", "edit", "second"]
    assert (view.state["y"], view.writers["x"], view.writers["y"]) == (11, ["edit"], ["second"])
    assert [lane_of(view.history, each, {}).first_own for each in branches_in_tree_order(view.history)] == [
        0,
        2,
    ]
    view.go_to(None, main.row)
    assert (view.titles, view.state["y"], view.writers["x"]) == (["input", "first", "second"], 2, ["first"])
    assert main.status == "finished"


def test_replays_that_share_their_rows_are_uncertain(filled):
    view = View(filled, "replayed")
    for branch in view.history.branches:
        view.go_to(None, branch)
        assert (view.writers["x"], view.writers["y"]) == (["first"], ["second"])
        doubted = [task.node for task in view.tasks if task.is_uncertain]
        assert doubted == (["second"] if filled.written_by[0].isdigit() else [])


def test_a_copied_checkpoint_keeps_the_writers_of_its_original(filled):
    view = View(filled, "copied")
    assert (view.writers["x"], view.writers["y"], view.branch.id) == (["first"], ["second"], "fork-1")


@pytest.mark.parametrize("filled", ["0.2"], indirect=True)
def test_old_metadata_names_writers_whose_rows_are_missing(filled, tmp_path):
    path = shutil.copy(filled.target, tmp_path / "bare.db")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM writes")
    with closing(open_store(str(path))) as store:
        check_thread(store, "chat", THREADS["chat"])
        view = View(store, "fanned")
        assert [store.writes(task) for task in view.tasks[-3:]] == [[("log", [n])] for n in range(3)]


def test_writes_sizes_classes_and_messages(filled):
    view = View(filled, "fanned")
    assert [filled.writes(task) for task in view.tasks[-3:]] == [[("log", [n])] for n in range(3)]
    assert view.tasks[1].routes == (("work", True),) * 3
    assert filled.sizes(view.step).keys() == {"x", "log"}
    assert type_name(View(filled, "classes").state["x"]) == "Order"
    view = View(filled, "chat")
    messages = Conversation(Cursor(filled, lambda change: None)).at(view.path, view.step, None).messages
    assert [each.text for each in messages] == ["Where is my order?", "Hello"] * 2
