import pytest

from inspector.debugger.reading import keys_at
from inspector.debugger.run_records import RememberedSettings
from inspector.model.errors import UserError
from inspector.probe.protocol import RunSettings
from tests.support.driver import Refused


@pytest.fixture
def marks(tmp_path):
    return tmp_path / "marks"


def ran(marks):
    """The nodes that ran since this was last asked."""
    names = marks.read_text().splitlines() if marks.exists() else []
    marks.unlink(missing_ok=True)
    return names


def test_an_edit_makes_a_branch_and_leaves_the_past_alone(drive):
    original = drive.start("forking.line", {})
    assert drive.fork("a", {"x": 5}) == {"x": 5, "y": 50, "log": ["a", "b", "c"]}
    assert (drive.branch.title, drive.titles) == ("x = 5", ["input", "a", "edit", "b", "c"])
    assert drive.state("a")["x"] == 1
    assert drive.fork("a") == original
    drive.switch("main")
    assert (drive.state(), drive.titles) == (original, ["input", "a", "b", "c"])


def test_each_branch_goes_on_from_its_own_head(drive):
    drive.start("forking.line", {})
    drive.fork("c", {"log": ["fork"]})
    drive.switch("main")
    assert drive.send({})["log"] == ["a", "b", "c"] * 2
    drive.switch("fork-1")
    assert drive.send({})["log"] == ["fork", "a", "b", "c"]


def test_branches_share_no_writes(drive):
    drive.start("forking.line_that_writes_less", {"n": 0})
    assert drive.fork("a", {"n": 1})["y"] == "new"
    drive.switch("main")
    assert [drive.debugger.workspace.writes(task) for task in drive.history.producers(drive.step("b"))] == [
        [("x", "old")]
    ]


def test_an_edit_replaces_unless_a_merge_is_asked_for(drive):
    drive.start("forking.line", {})
    assert drive.fork("b", {"log": ["new"]})["log"] == ["new", "c"]
    drive.switch("main")
    assert drive.fork("b", {"log": ["more"]}, merged={"log"})["log"] == ["a", "b", "more", "c"]


def test_routers_decide_again_after_each_edit(drive):
    assert drive.start("forking.routed", {"n": 1})["log"] == ["a", "small"]
    assert drive.fork("a", {"n": 9})["log"] == ["a", "big"]
    assert drive.fork("edit", {"x": 0})["log"] == ["a", "big"]
    assert drive.fork("edit", {"n": 2})["log"] == ["a", "small"]


def test_the_router_of_the_start_decides_again(drive):
    drive.start("forking.starts_by_router", {"n": 1})
    assert drive.fork("input", {"n": 9})["log"] == ["big"]


def test_what_a_node_chose_with_goto_stays(drive):
    drive.start("forking.goto_and_router", {"n": 1})
    assert drive.fork("a", {"n": 9})["log"] == ["a", "big", "chosen", "sent 7"]


def test_a_handover_from_a_subgraph_stays(drive):
    drive.start("forking.handing_over", {"n": 1})
    assert "inner:leave" in drive.debugger.activity().nodes
    assert drive.fork("inner", {"n": 9})["log"] == ["big", "other"]


def test_a_router_sends_again(drive):
    drive.start("forking.fan_out", {"n": 2})
    assert drive.fork("a", {"n": 4})["log"] == ["a", 0, 1, 2, 3]
    assert drive.titles[-1] == "each ×4"


def test_a_fork_after_parallel_steps_keeps_joins_and_deferred_nodes(drive):
    assert drive.start("forking.joined", {"n": 1})["log"] == ["left", "right", "join", "last"]
    assert drive.fork("left, right", {"n": 9})["log"] == ["left", "right", "extra", "join", "last"]


def test_the_preview_writes_nothing_and_the_fork_keeps_its_word(drive, marks):
    drive.start("forking.routed_by_context", {"n": 1}, context={"limit": 5}, marks=str(marks))
    ran(marks)
    preview = drive.preview("a", {"n": 9})
    assert (preview.state["n"], preview.next) == (9, ("big",))
    drive.debugger.refresh()
    assert len(drive.history.branches) == 1
    drive.fork("a", {"n": 9})
    assert ran(marks) == ["route", "big"]


def test_the_context_is_remembered_for_forks(drive):
    drive.start("forking.routed_by_context", {"n": 1}, context={"limit": 50})
    thread = drive.debugger.cursor.thread
    drive.start("forking.line", {})
    drive.debugger.open_thread(thread)
    assert drive.fork("a", {"n": 9})["log"] == ["a", "small"]


def test_an_edit_that_leads_to_a_breakpoint_pauses_there(drive):
    drive.start("forking.guarded", {"n": 1})
    assert drive.fork("a", {"n": 9})["log"] == ["a"]
    assert drive.outcome.sentence == "Paused at a breakpoint before big"
    assert drive.go_on()["log"] == ["a", "big"]


def test_a_fork_two_subgraphs_deep_keeps_its_edit_and_reruns_nothing(drive, marks):
    assert drive.start("forking.nested", {}, marks=str(marks))["log"] == ["a", "z 2"]
    ran(marks)
    assert drive.fork("d1", {"x": 41})["log"] == ["a", "z 42"]
    assert ran(marks) == ["d2", "m2"]
    assert drive.titles == [
        "input",
        "a",
        "enter",
        "m1",
        "enter",
        "d1",
        "edit",
        "d2",
        "deep",
        "m2",
        "middle",
        "z",
    ]
    assert drive.fork("m2", {"y": 0})["log"] == ["a", "z 0"]
    assert ran(marks) == []


def test_replaying_before_a_subgraph_runs_it_again(drive, marks):
    drive.start("forking.nested", {}, marks=str(marks))
    ran(marks)
    drive.fork("a")
    assert ran(marks) == ["m1", "d1", "d2", "m2"]


def test_a_fork_in_the_second_subgraph_of_a_function(drive, marks):
    drive.start("forking.hidden_subgraphs", {}, marks=str(marks))
    ran(marks)
    assert drive.fork("q1", {"seen": ["edited"]})["log"] == ["edited", "q2"]
    assert ran(marks) == ["q2"]


def test_a_subgraph_that_keeps_its_state_is_rewound_too(drive):
    drive.start("forking.remembering_subgraph", {"x": 1})
    drive.send({"x": 2})
    assert drive.send({"x": 3})["y"] == [1, 2, 3]
    second_turn = [step for step in drive.path.steps if step.next == ("inner",)][1]
    assert drive.fork(second_turn, {"x": 9})["y"] == [1, 9]


def test_a_fork_inside_an_entrypoint_keeps_earlier_tasks_only(drive, marks):
    assert drive.start("forking.functional", {"n": 1}, marks=str(marks)) == {"total": 6}
    ran(marks)
    assert drive.fork("i1", {"x": 10}) == {"total": 22}
    assert ran(marks) == ["double 11"]
    assert drive.fork("input", {"input": {"n": 2}}) == {"total": 10}


def test_delta_channels_are_shown_and_forked(newest):
    newest.start("forking.with_delta_channel", {"log": ["in"]})
    assert [newest.state(step)["log"] for step in newest.path.steps] == [
        ["in", *"abcde"[:n]] for n in range(6)
    ]
    assert newest.fork("b", {"log": ["new"]})["log"] == ["new", "c", "d", "e"]
    assert newest.fork("d")["log"] == ["new", "c", "d", "e"]
    assert newest.send({"log": ["again"]})["log"] == ["new", "c", "d", "e", "again", *"abcde"]


def test_messages_are_edited_deleted_and_added(drive):
    drive.start("forking.chat", {"messages": [["user", "one"], ["ai", "two"], ["user", "three"]]})
    one, _, three = drive.state("input")["messages"]
    edited = drive.fork(
        "input", {"messages": [one, {**three, "content": "3"}, {"role": "system", "content": "4"}]}
    )
    assert edited["messages"][-1]["content"] == "human:one + human:3 + system:4"
    assert [each["id"] for each in edited["messages"][:2]] == [one["id"], three["id"]]


def test_edited_values_keep_their_types_and_their_secrets(drive):
    drive.start("forking.typed", {})
    order, loose = (drive.state("fill")[key] for key in ("order", "loose"))
    assert "hunter2" not in str(loose)
    order.update(
        due="2031-05-06", size="large", items=[{"name": "pot", "price": 4}, {"name": "lid", "price": 1}]
    )
    loose.update(at="2031-01-01T00:00:00", tags=["b"])
    report = drive.fork("fill", {"order": order, "loose": loose, "extra": [{"name": "cup", "price": 2}]})[
        "report"
    ]
    assert report == (
        "(Order(id=UUID('00000000-0000-0000-0000-000000000001'), due=datetime.date(2031, 5, 6), "
        "size=<Size.LARGE: 'large'>, items=[Item(name='pot', price=4.0), Item(name='lid', price=1.0)]), "
        "{'at': datetime.datetime(2031, 1, 1, 0, 0), 7: b'\\xff', 'tags': {'b'}, 'pin': 'hunter2'}, "
        "[Item(name='cup', price=2.0)])"
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda state: {"cuont": 2}, "no key 'cuont'"),
        (lambda state: {"count": "many"}, "count: Input should be a valid integer"),
        (lambda state: {"count": "5"}, "not text"),
        (lambda state: {"order": {**state["order"], "due": "soon"}}, "order.due"),
        (lambda state: {"order": {**state["order"], "colour": "red"}}, "no field 'colour'"),
        (lambda state: {"order": {**state["order"], "items": [{"name": "pot", "price": -1}]}}, "price"),
        (lambda state: {"report": state["loose"]["pin"]}, "masked secret"),
    ],
)
def test_a_bad_edit_names_its_cause_and_changes_nothing(drive, change, cause):
    drive.start("forking.typed", {})
    with pytest.raises((Refused, UserError), match=cause):
        drive.fork("fill", change(drive.state("fill")))
    drive.debugger.refresh()
    assert len(drive.history.branches) == 1


def test_an_edit_must_pass_a_pydantic_state(drive):
    drive.start("forking.pydantic_state", {"n": 1})
    with pytest.raises(Refused, match="less than or equal to 10"):
        drive.fork("a", {"n": 11})


def test_replaying_into_a_node_that_is_gone_says_so(drive):
    drive.start("forking.renamed", {})
    drive.debugger.runs.use_settings(
        RememberedSettings(RunSettings({}, {"case": "forking.renamed", "name": "c"}))
    )
    with pytest.raises(Refused, match="'b', is no longer in the graph"):
        drive.fork("a")


def test_writers_are_found_inside_subgraphs_and_edits(drive):
    def writers():
        keys = keys_at(drive.debugger.workspace, drive.path, len(drive.path.steps) - 1)
        return {each.key: [writer.name for writer in each.writers] for each in keys}

    drive.start("forking.nested", {"n": 1})
    assert writers() == {"x": ["middle:deep:d1"], "y": ["middle:deep:d2"], "n": ["input"], "log": ["z"]}
    drive.fork("d1", {"x": 5})
    assert writers()["x"] == ["edit"]


def test_a_fork_copies_no_history(drive):
    drive.debugger.preferences.set("step_limit", 1000)
    drive.start("running.counting", {"n": 0, "x": 200})
    drive.fork(drive.path.steps[-2], {"y": 1})
    assert (len(drive.history.steps(drive.branch.row)), len(drive.path.steps)) == (2, 202)


def test_an_edit_wins_over_an_input_that_is_still_to_be_applied(drive):
    drive.start("forking.starts_by_router", {"n": 1, "x": "kept"})
    state = drive.fork(drive.history.steps(drive.branch.row)[0], {"n": 9})
    assert state == {"n": 9, "x": "kept", "log": ["big"]}


def test_neither_a_pause_nor_a_fork_renews_the_remaining_steps(drive):
    whole = drive.start("forking.on_a_budget", {})["log"]
    assert drive.fork("note")["log"] == drive.fork("note", {"x": 1})["log"] == whole
    assert drive.fork(drive.path.steps[-1], {"x": 2})["log"] == whole
    drive.debugger.preferences.set("step_limit", 2)
    drive.start("forking.on_a_budget", {})
    assert drive.go_on()["log"] == whole


def test_an_untracked_value_survives_a_pause_and_a_fork_says_that_it_is_lost(drive):
    drive.debugger.runs.set_breakpoints(frozenset({("b", "before")}))
    drive.start("forking.untracked", {})
    assert drive.go_on()["x"] is True
    assert drive.preview("a", {}).notes == ("link is not checkpointed, so it starts empty.",)


def test_a_node_whose_error_was_handled_is_not_rerouted(newest):
    newest.start("forking.handled_error", {})
    assert newest.debugger.activity().nodes["bad"].status == "failed"
    assert {node.parent for node in newest.debugger.topology().nodes} == {""}
    assert newest.fork(newest.path.steps[1], {"x": 1})["log"] == ["fallback"]


def test_cached_steps_count_towards_the_limit(drive):
    drive.debugger.preferences.set("step_limit", 5)
    drive.start("forking.cached", {"n": 1})
    assert (drive.branch.reason, len(drive.path.steps)) == ("limit", 6)
