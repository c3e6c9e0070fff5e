import pytest

from inspector.debugger.searching import Search
from inspector.debugger.triggers import Trigger
from inspector.model.errors import UserError
from inspector.model.secrets import Mask


@pytest.fixture
def watch(drive):
    watchpoints = drive.debugger.watchpoints
    yield watchpoints
    for each in watchpoints.listed:
        watchpoints.remove(each.text)


def search(drive, query, mask=None):
    found = Search(drive.debugger.store, drive.history, query, mask or Mask())
    list(found.run())
    return found


def test_a_condition_pauses_exactly_where_it_holds(drive, watch):
    watch.add("len(messages) < len(prev.messages)")
    drive.start("blaming.trimming", {"messages": []})
    assert drive.titles[-1] == "trim"
    assert drive.outcome.sentence == "Watchpoint: len(messages) < len(prev.messages). Paused before idle"
    drive.go_on()
    assert drive.outcome.label == "finished"


def test_a_change_in_a_subgraph_pauses_there_and_not_again(drive, watch):
    watch.break_on_write("y")
    drive.start("forking.nested", {"n": 1})
    assert (drive.titles[-1], drive.path.steps[-1].owner) == ("d2", "middle:deep")
    state = drive.go_on()
    assert drive.outcome.label == "finished"
    watch.switch("y", False)
    assert drive.start("forking.nested", {"n": 1}) == state


def test_a_hit_on_the_last_step_is_reported(drive, watch):
    watch.add("'revised' in messages[-1].content")
    drive.start("blaming.trimming", {"messages": []})
    assert drive.outcome.label == "finished"
    assert [hit.position for hit in drive.debugger.runs.current.hits] == [4]


def test_one_added_during_a_run_pauses_it_while_the_cursor_is_elsewhere(drive, watch):
    drive.debugger.preferences.set("step_limit", 10**6)
    run = drive.begin("running.counting", {"n": 0, "x": 10**6})
    drive.wait(lambda: drive.history)
    thread = drive.debugger.cursor.thread
    drive.debugger.open_thread(None)
    watch.add("n % 10 == 7")
    drive.wait(lambda: not run.is_active)
    drive.debugger.open_thread(thread)
    assert (drive.outcome.label, drive.state()["n"] % 10) == ("paused", 7)


def test_mistakes_are_refused_or_shown_and_never_pass(drive, watch):
    with pytest.raises(UserError, match="Not a path or a condition"):
        watch.add("len(")
    for text in ("len(n) > 1", "lgo", "log[0].nothing == 1"):
        watch.add(text)
    drive.start("blaming.echoing", {"n": 1, "log": [{}]})
    assert "len(n) > 1 could not be checked" in drive.outcome.sentence
    assert [each.error or each.doubt for each in watch.listed] == [
        "At step 0: TypeError: object of type 'int' has no len()",
        "The graph has no key 'lgo'.",
        "log[0].nothing has had no value at any step so far.",
    ]


def test_history_is_searched_by_condition_path_and_text_on_all_branches(drive):
    drive.start("blaming.trimming", {"messages": []})
    assert [hit.position for hit in search(drive, Trigger("len(messages) < len(prev.messages)")).hits] == [2]
    assert [hit.position for hit in search(drive, Trigger("messages[-1].content")).hits] == [1, 4]
    assert [hit[2:] for hit in search(drive, "SECOND").hits] == [(1, ("messages", 1, "content"))]
    assert search(drive, Trigger("messages + 1")).failures == 5
    drive.fork("trim")
    assert len({hit.branch for hit in search(drive, "revised").hits}) == 2


def test_masked_secrets_cannot_be_found(drive):
    drive.start("blaming.echoing", {"x": {"password": "hunter2", "note": "use sk-abcdef0123456789abcdef"}})
    for text in ("hunter", "abcdef0123"):
        assert not search(drive, text).hits
        assert not search(drive, Trigger(f"'{text}' in str(x) or '{text}' in x.note")).hits
        assert search(drive, text, Mask(reveal=True)).hits
