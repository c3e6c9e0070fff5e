import pytest


def pause_at(drive, *breakpoints):
    drive.debugger.runs.set_breakpoints(frozenset(breakpoints))


def test_before_and_after_nodes_at_any_depth(drive, tmp_path):
    pause_at(drive, ("a", "before"), ("inner:i1", "after"), ("inner:i2", "after"), ("z", "after"))
    drive.start("running.nested", {}, marks=str(tmp_path / "marks"))
    stops = []
    while drive.outcome.label == "paused":
        stops.append((drive.titles[-1], drive.outcome.next))
        drive.go_on()
    assert stops == [("input", ("a",)), ("i1", ("inner:i2",)), ("i2", ("inner",))]
    assert (tmp_path / "marks").read_text().split() == ["a", "i1", "i2", "z"]


def test_in_a_subgraph_that_appears_only_at_run_time(drive):
    pause_at(drive, ("call:inner:i2", "before"))
    drive.start("running.hidden", {})
    assert drive.outcome.sentence == "Paused at a breakpoint before call:inner:i2"
    assert drive.go_on()["log"] == ["a", "z"]


def test_a_breakpoint_holds_back_the_whole_step(drive, tmp_path):
    pause_at(drive, ("right", "before"))
    drive.start("running.two_at_once", {}, marks=str(tmp_path / "marks"))
    assert not (tmp_path / "marks").exists()


def test_a_breakpoint_in_a_loop_pauses_each_time(drive):
    pause_at(drive, ("count", "before"))
    drive.start("running.counting", {"n": 0, "x": 3})
    assert [drive.go_on()["n"] for _ in range(3)] == [1, 2, 3]
    assert drive.outcome.label == "finished"


def test_static_breakpoints_are_honoured_beside_the_users(drive):
    pause_at(drive, ("z", "before"))
    drive.start("running.static_breakpoints", {})
    stops = []
    while drive.outcome.label == "paused":
        stops.append(drive.outcome.next)
        drive.go_on()
    assert stops == [("inner",), ("inner:i2",), ("z",)]


def test_stepping_goes_into_subgraphs(drive):
    drive.start("running.nested", {}, single_step=True)
    stops = []
    while drive.outcome.label == "paused":
        stops += drive.outcome.next
        drive.go_on(single_step=True)
    assert stops == ["a", "inner", "inner:i1", "inner:i2", "z"]


@pytest.mark.parametrize("how", ["pause", "breakpoint"])
def test_a_run_under_way_pauses_at_a_saved_step(drive, how):
    run = drive.begin("running.counting", {"n": 0, "x": 90}, delay=0.05)
    drive.wait(lambda: run.running)
    drive.debugger.runs.pause() if how == "pause" else pause_at(drive, ("count", "after"))
    paused_at = drive.finish(run)["n"]
    assert drive.outcome.label == "paused"
    assert drive.go_on(single_step=True)["n"] == paused_at + 1
