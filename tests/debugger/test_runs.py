import pytest

from inspector.model.errors import UserError
from inspector.model.secrets import MASK
from inspector.probe.protocol import Custom, Printed, Tokens
from tests.support.driver import Refused


def test_a_run_stops_at_the_limit_and_goes_on(drive):
    assert drive.start("running.counting", {"n": 0, "x": 200})["n"] == 100
    assert (drive.branch.status, drive.outcome.sentence) == (
        "stopped",
        "Stopped at the step limit before count",
    )
    assert drive.go_on()["n"] == 200
    assert drive.outcome.label == "finished"


@pytest.mark.parametrize("saves", [None, False])
def test_the_limit_counts_steps_inside_subgraphs(drive, saves):
    drive.debugger.preferences.set("step_limit", 10)
    drive.start("running.counting_inside", {"n": 0, "x": 15}, saves=saves)
    assert drive.branch.reason == "limit"
    drive.debugger.preferences.set("step_limit", 20)
    assert drive.go_on()["n"] == 15


def test_the_limit_counts_functional_tasks(drive, tmp_path):
    drive.debugger.preferences.set("step_limit", 5)
    drive.start("running.endless_function", 0, marks=str(tmp_path / "marks"))
    drive.go_on()
    assert (drive.branch.reason, len((tmp_path / "marks").read_text().split())) == ("limit", 10)


def test_a_failed_node_shows_its_own_lines_and_is_retried_alone(drive, tmp_path):
    drive.start("running.flaky_node", {}, ready=str(tmp_path / "ready"), marks=str(tmp_path / "marks"))
    failure = drive.outcome.failure
    assert (drive.outcome.sentence, failure.summary) == ("Failed in bad", "ValueError: bad is not ready")
    assert [frame.code for frame in failure.frames] == ['raise ValueError(f"{name} is not ready")']
    assert drive.debugger.activity().nodes["bad"].status == "failed"
    (tmp_path / "ready").touch()
    assert drive.go_on()["log"] == ["good", "a", "bad"]
    assert (tmp_path / "marks").read_text().split() == ["good", "a", "bad", "bad"]
    assert drive.debugger.activity().nodes["bad"].status == "current"


def test_a_failed_router_is_no_success_and_a_retry_does_not_skip_it(drive, tmp_path):
    drive.start("running.flaky_router", {}, ready=str(tmp_path / "ready"))
    assert drive.outcome.sentence == "Failed in a"
    (tmp_path / "ready").touch()
    assert drive.go_on()["log"] == ["a", "z"]


def test_the_state_stays_readable_after_a_write_conflict(drive):
    assert drive.start("running.conflict", {"n": 1})["n"] == 1
    assert "Can receive only one value per step" in drive.outcome.failure.summary


def test_a_value_that_cannot_be_stored_names_its_key_and_node(drive):
    assert drive.start("running.unstorable", {})["log"] == ["a"]
    assert "The key 'x', written by aim, cannot be checkpointed" in drive.outcome.failure.summary


@pytest.mark.parametrize("how", ["blocks", "awaits", "spins", "talks"])
def test_stop_always_works_and_keeps_finished_steps(newest, how):
    run = newest.begin("running.stuck", {}, how=how)
    newest.wait(lambda: "stuck" in run.running)
    newest.debugger.runs.stop()
    assert newest.finish(run) == {"log": ["a"]}
    assert (newest.branch.status, newest.outcome.sentence) == ("stopped", "Stopped before stuck")


def test_stopping_one_run_spares_another(newest):
    spared = newest.begin("running.stuck", {}, how="awaits")
    newest.wait(lambda: "stuck" in spared.running)
    thread = newest.debugger.cursor.thread
    with pytest.raises(UserError, match="already running"):
        newest.debugger.runs.go_on()
    stopped = newest.begin("running.stuck", {}, how="blocks")
    newest.wait(lambda: "stuck" in stopped.running)
    newest.debugger.runs.stop()
    newest.finish(stopped)
    assert spared.is_active
    newest.debugger.open_thread(thread)
    newest.debugger.runs.stop()
    newest.finish(spared)


@pytest.mark.parametrize(
    ("how", "cause"), [("exit", "SystemExit: 3"), ("input", "EOFError"), ("crash", "status 7")]
)
def test_code_that_ends_its_process_is_a_failure(newest, how, cause):
    assert newest.start("running.dying", {}, how=how) == {"log": ["a"]}
    assert newest.outcome.sentence == "Failed in die"
    assert cause in newest.outcome.failure.summary


@pytest.mark.parametrize(("streams", "chunks"), [(True, 5), (False, 1)])
def test_tokens_arrive_under_parallel_and_nested_nodes(drive, streams, chunks):
    drive.debugger.preferences.set("stream_tokens", streams)
    drive.start("running.talking", {"messages": []})
    for node, word in (("left", "left "), ("inner:deep", "deep ")):
        tokens = [each for each in drive.events(Tokens) if each.node == node]
        assert "".join(each.text for each in tokens) == word * 5
        assert sum(each.count for each in tokens) in (chunks, chunks + streams)
    cursor = drive.debugger.cursor
    transcript = drive.debugger.conversation.at(cursor.path, cursor.step, drive.debugger.watched_run)
    assert [(each.node, each.text[:4]) for each in transcript.messages] == [
        ("inner:deep", "deep"),
        ("left", "left"),
    ]


def test_prints_and_custom_events_are_reported_and_the_thread_id_is_the_users(drive):
    drive.start("running.noisy", {})
    expected = {"stdout": f"out {drive.debugger.cursor.thread.id}\n", "stderr": "err\n"}
    drive.wait(
        lambda: all(
            text in "".join(each.text for each in drive.events(Printed) if each.stream == stream)
            for stream, text in expected.items()
        )
    )
    (custom,) = drive.events(Custom)
    value = drive.debugger.workspace.values.decoder.decode(custom.value)
    assert (custom.node, value["progress"], "Mount" in value["mount"]) == ("inner:shout", 1, True)


def test_a_change_in_place_never_reaches_an_earlier_step(drive):
    drive.start("running.mutating", {})
    assert (drive.state("make")["x"], drive.state("change")["x"]) == (["first"], ["first", "later"])


def test_secrets_are_masked_and_stay_out_of_the_journal(drive):
    state = drive.start("running.with_secret", {}, api_key="very-private-value")
    assert (state["x"], state["y"]) == (f"key is {MASK}", {"password": MASK})
    assert drive.outcome.failure.summary == f"ValueError: bad key {MASK}"
    assert "very-private" not in str(drive.debugger.workspace.last_run_record(drive.branch.row))


def test_a_checkpoint_cannot_be_chosen_through_the_configuration(drive):
    with pytest.raises(Refused, match="checkpoint_id cannot be set"):
        drive.start("running.line", {}, checkpoint_id="1")


def test_the_store_is_an_overlay_that_no_fork_rewinds(drive):
    state = drive.start("running.remembering", {"x": "new"})
    assert (state["y"], state["n"]) == ({"own": "from the project", "new": "from a run"}, 1)
    assert drive.fork("input", {"x": ""})["y"].keys() == {"own", "new"}


def test_what_only_a_run_shows_joins_the_topology(drive):
    drive.start("forking.functional", {"n": 1})
    topology = drive.debugger.topology()
    kinds = {node.id: node.kind for node in topology.nodes}
    assert (kinds["flow"], kinds["flow:double"], kinds["flow:i2"]) == ("subgraph", "task", "node")
    assert {("flow:__start__", "flow:double"), ("flow:i1", "flow:i2")} <= {
        (edge.source, edge.target) for edge in topology.edges
    }


def test_a_deleted_thread_leaves_the_others_whole(drive):
    expected = drive.start("running.line", {"x": "kept"})
    kept = drive.debugger.cursor.thread
    drive.start("running.line", {"x": "a value that must vanish"})
    deleted = drive.debugger.cursor.thread
    drive.debugger.delete_thread(deleted)
    assert drive.debugger.cursor.thread is None
    assert drive.debugger.workspace.threads(thread_id=deleted.id) == []
    assert not any(
        b"must vanish" in path.read_bytes() for path in drive.debugger.workspace.folder.glob("*.sqlite-wal")
    )
    drive.debugger.open_thread(kept)
    assert drive.state() == expected
