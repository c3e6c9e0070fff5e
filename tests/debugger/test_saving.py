"""What the probe stores of a run, and what it lets go."""


def test_lone_surrogates_outlast_our_pauses_and_forks_but_not_an_interrupt(drive):
    drive.start("odd_state.surrogates", {}, single_step=True)
    while drive.branch.reason == "step":
        drive.go_on(single_step=True)
    assert drive.outcome.failure is None
    assert drive.state()["log"] == [True, True]
    assert drive.fork(drive.path.steps[-3], {"n": 1})["log"] == [True, True]
    # Outside too, the answer is a new call that loads what the serializer saved.
    assert drive.answer("yes")["log"] == [True, True, False, "yes"]


def test_a_large_value_is_stored_once_for_its_write_and_its_state(drive):
    before = drive.debugger.workspace.size()
    state = drive.start("weighty.heavy", {}, single_step=True)
    while drive.branch.status == "paused":
        state = drive.go_on(single_step=True)
    text, items = "x" * 2**20, list(range(200_000))
    assert (state["x"], state["y"], state["log"]) == (text, [*items, "more"], ["first", "second"])
    written = [dict(drive.debugger.workspace.writes(*drive.path.tasks(at))) for at in (1, 2, 3)]
    assert written == [
        {"x": text, "log": ["first"]},
        {"y": items, "log": ["second"]},
        {"y": [*items, "more"]},
    ]
    assert drive.debugger.workspace.size() - before < 2.1 * 2**20


def test_a_long_run_keeps_nothing_of_its_finished_steps(drive):
    early, late = drive.start("weighty.counting_objects", {"n": 0})["log"]
    assert late <= early + 2
