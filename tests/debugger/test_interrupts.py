import pytest

from inspector.model.errors import UserError


def questions(drive):
    return sorted((each.node, each.value) for each in drive.waiting)


@pytest.mark.parametrize("answer", [None, False, {}, 0, "", [], {"a": [1]}])
def test_any_answer_arrives_as_given(drive, answer):
    drive.start("asking.one", {})
    assert (drive.outcome.label, questions(drive)) == ("waiting", [("ask", "colour?")])
    assert repr(drive.answer(answer)["log"]) == repr(["a", ["colour?", answer], "z"])
    assert (drive.outcome.label, drive.waiting) == ("finished", [])


def test_a_second_interrupt_in_one_node_is_still_a_pause(drive):
    drive.start("asking.twice", {})
    drive.answer(3)
    assert (drive.outcome.label, questions(drive)) == ("waiting", [("ask", "paddles?")])
    assert drive.answer(2)["log"] == [3, 2]
    assert [(each.value, each.answer) for each in drive.history.interrupts] == [
        ("hours?", 3),
        ("paddles?", 2),
    ]


def test_parallel_interrupts_are_answered_one_at_a_time(drive, tmp_path):
    drive.start("asking.side_by_side", {}, marks=str(tmp_path / "marks"))
    drive.answer("R", "right")
    assert questions(drive) == [("left", "left?")]
    assert drive.answer("L")["log"] == [["left?", "L"], "quiet", ["right?", "R"]]
    assert (tmp_path / "marks").read_text() == "quiet\n"


def test_each_send_task_gets_its_own_answer(drive):
    drive.start("asking.sent", {})
    while drive.waiting:
        drive.answer(drive.waiting[0].value * 10)
    assert drive.state()["log"] == ["a", 0, 10, 20]


def test_an_interrupt_in_a_subgraph_belongs_to_the_node_that_asked(drive, tmp_path):
    drive.start("asking.nested", {}, marks=str(tmp_path / "marks"))
    assert questions(drive) == [("middle:deep:ask", "deep?")]
    statuses = {node: each.status for node, each in drive.debugger.activity().nodes.items()}
    assert [statuses[node] for node in ("middle", "middle:deep", "middle:deep:ask")] == ["waiting"] * 3
    assert drive.answer("first")["y"] == "first"
    assert drive.answer_differently(drive.history.interrupts[0], "second")["y"] == "second"
    assert (tmp_path / "marks").read_text().split() == ["a", "m1", "d1"]


def test_interrupts_of_the_functional_api(drive, tmp_path):
    drive.start("asking.functional", {}, marks=str(tmp_path / "marks"))
    assert questions(drive) == [("flow:ask", "in a task?")]
    drive.answer(1)
    assert drive.answer(2) == {"log": ["ready", 1, 2]}
    assert drive.answer_differently(drive.history.interrupts[1], 3) == {"log": ["ready", 1, 3]}
    assert (tmp_path / "marks").read_text() == "prepare\n"


def test_answering_differently_really_uses_the_new_answer(drive):
    drive.start("asking.one", {})
    drive.answer("teal")
    assert drive.answer_differently(drive.history.interrupts[0], "ochre")["log"][1] == ["colour?", "ochre"]
    assert drive.answer_differently(drive.history.interrupts[1], "plum")["log"][1] == ["colour?", "plum"]
    assert drive.titles == ["input", "a", "ask", "z"]
    drive.switch("main")
    assert drive.state()["log"][1] == ["colour?", "teal"]


def test_answering_differently_keeps_earlier_answers_and_asks_later_ones(drive):
    drive.start("asking.twice", {})
    drive.answer(3)
    drive.answer(2)
    hours, paddles = drive.history.interrupts
    assert drive.answer_differently(paddles, 4)["log"] == [3, 4]
    drive.answer_differently(hours, 9)
    assert questions(drive) == [("ask", "paddles?")]


def test_a_replay_asks_again_and_the_old_branch_still_waits(drive):
    drive.start("asking.one", {})
    drive.fork("a", {"x": 1})
    assert drive.answer("fork")["log"][1] == ["colour?", "fork"]
    drive.switch("main")
    drive.answer("main")
    drive.fork("a")
    assert questions(drive) == [("ask", "colour?")]


def test_a_fork_inside_a_subgraph_keeps_only_the_answers_given_before(drive):
    drive.start("asking.before_its_subgraph", {})
    drive.answer("early")
    drive.answer("late")
    drive.fork("i1", {"seen": ["edited"]})
    assert questions(drive) == [("call", "after?")]
    assert drive.answer("new")["log"] == ["early", ["edited", "i2"], "new"]


def test_an_answer_that_breaks_its_node_does_not_jam_the_thread(drive):
    drive.start("asking.picky", {})
    drive.answer("not a record")
    assert drive.outcome.sentence == "Failed in ask"
    (failed,) = drive.history.answers_that_failed(drive.branch.row)
    assert drive.finish(drive.debugger.runs.answer(failed, {"field": 1}))["x"] == 1
    assert (drive.outcome.failure, drive.history.failed_tasks(drive.branch.row)) == (None, [])


def test_an_answer_is_checked_against_the_response_schema(newest):
    newest.start("asking.with_schema", {})
    with pytest.raises(UserError, match="amount"):
        newest.answer({"amount": "lots"})
    assert newest.answer({"amount": 5})["x"] == 5


def test_going_on_from_a_breakpoint_answers_nothing(drive):
    drive.start("asking.after_a_breakpoint", {})
    assert (drive.outcome.label, drive.waiting) == ("paused", [])
    drive.go_on()
    assert questions(drive) == [("ask", "colour?")]


def test_a_new_input_drops_what_waited(drive):
    drive.start("asking.one", {})
    drive.send({})
    assert [each.status for each in drive.history.interrupts] == ["dropped", "waiting"]
    inbox = [each for each in drive.debugger.workspace.inbox() if each.thread.row == drive.history.row]
    assert [each.interrupt for each in inbox] == drive.waiting
