import psutil
import pytest

from inspector.debugger.run_records import RememberedSettings
from inspector.debugger.trial import Trial, candidates, recorded_effect
from inspector.model.diff import same
from inspector.probe.protocol import RunSettings


def attempt(drive, candidate):
    effects = []
    Trial(drive.debugger, candidate, effects.append)
    drive.wait(lambda: effects)
    return effects[0]


def at(drive, title):
    drive.debugger.go_to(drive.titles.index(title))
    return candidates(drive.debugger)[0]


def configure(drive, case, **configurable):
    drive.debugger.runs.use_settings(RememberedSettings(RunSettings({}, {"case": case, **configurable})))


def assert_every_task_repeats(drive):
    tried, before = set(), drive.debugger.workspace.threads()
    for position in range(len(drive.path.steps)):
        drive.debugger.go_to(position)
        for candidate in candidates(drive.debugger):
            then, now = recorded_effect(drive.debugger, candidate), attempt(drive, candidate)
            assert now.failure is None, candidate.title
            assert same(now.writes, then.writes, ignore_volatile=True), (candidate.title, now, then)
            assert (now.routes, now.asked) == (then.routes, then.asked), candidate.title
            tried.add(candidate.title)
    assert drive.debugger.workspace.threads() == before
    return tried


@pytest.mark.parametrize(
    ("case", "some"),
    [
        ("forking.goto_and_router", {"a", "sent"}),
        ("forking.fan_out", {"each, 1 of 2", "each, 2 of 2"}),
        ("forking.joined", {"left", "join", "last"}),
        ("forking.nested", {"middle", "middle:deep", "middle:deep:d2"}),
        ("forking.pydantic_state", {"b"}),
        ("forking.on_a_budget", {"note"}),
    ],
)
def test_unchanged_code_writes_and_routes_as_it_did(drive, case, some):
    drive.start(case, {"n": 2})
    assert assert_every_task_repeats(drive) >= some


@pytest.mark.parametrize("case", ["twice", "sent", "nested", "before_its_subgraph", "functional"])
def test_a_node_gets_the_answers_that_it_was_given(drive, case):
    drive.start(f"asking.{case}", {"n": 1})
    for number in range(3):
        if drive.waiting:
            drive.answer(f"answer {number}")
    drive.debugger.go_to(None)
    tasks = candidates(drive.debugger)
    assert tasks
    for candidate in tasks:
        now = attempt(drive, candidate)
        assert now == recorded_effect(drive.debugger, candidate)
        assert "answer" in repr(now.writes)


def test_a_node_that_waits_asks_again(drive):
    drive.start("asking.one", {})
    waiting = candidates(drive.debugger)[0]
    assert attempt(drive, waiting).asked == recorded_effect(drive.debugger, waiting).asked == ("colour?",)
    assert drive.outcome.label == "waiting"


def test_a_subgraph_remembers_only_the_calls_before_its_own(drive):
    drive.start("forking.remembering_subgraph", {"x": 1})
    drive.send({"x": 2})
    second = candidates(drive.debugger)[0]
    drive.send({"x": 3})
    assert attempt(drive, second).writes["y"] == [1, 2]


def test_breakpoints_of_the_graph_do_not_hold_it_up(drive):
    drive.start("running.static_breakpoints", {"x": 1})
    following = candidates(drive.debugger)[0]
    assert (following.node, following.task) == ("inner", None)
    now = attempt(drive, following)
    assert (now.writes, now.routes) == ({"x": 1}, ("z",))


def test_a_node_that_leaves_its_subgraph(drive):
    drive.start("forking.handing_over", {"n": 1})
    now = attempt(drive, at(drive, "inner"))
    assert (now.writes, now.routes) == ({"x": 1}, ("other",))


def test_a_failed_node_fails_until_it_is_mended(drive, tmp_path):
    drive.start("running.flaky_node", {}, ready=str(tmp_path / "ready"))
    failed = candidates(drive.debugger)[0]
    assert attempt(drive, failed).failure.summary == "ValueError: bad is not ready"
    (tmp_path / "ready").touch()
    assert attempt(drive, failed).writes == {"log": ["bad"]}
    assert drive.outcome.label == "failed"


def test_only_the_node_runs(drive, tmp_path):
    drive.start("forking.joined", {"n": 1})
    configure(drive, "forking.joined", marks=str(tmp_path / "marks"))
    attempt(drive, at(drive, "left, right"))
    assert (tmp_path / "marks").read_text().split() == ["left"]


def test_writes_to_the_store_are_seen_and_then_forgotten(drive):
    drive.start("trying.noting", {}, note="kept")
    configure(drive, "trying.noting", note="tried")
    now = attempt(drive, at(drive, "note"))
    assert now.writes == {"x": ["kept", "tried"]}
    assert drive.start("trying.noting", {}, note="kept")["x"] == ["kept"]


def test_an_async_node_and_its_context(drive):
    drive.start("trying.greeting", {}, context={"name": "Ada"})
    assert attempt(drive, at(drive, "greet")).writes == {"x": "Hello, Ada"}


def test_a_renamed_node_is_named(drive):
    drive.start("forking.renamed", {})
    configure(drive, "forking.renamed", name="c")
    assert "no node 'b'" in attempt(drive, at(drive, "b")).failure.summary


def test_delta_channels_and_error_handlers(newest):
    newest.start("forking.with_delta_channel", {"log": []})
    assert assert_every_task_repeats(newest) == set("abcde")
    newest.start("forking.handled_error", {})
    newest.debugger.go_to(1)
    handled = attempt(newest, candidates(newest.debugger)[0])
    assert handled.failure.summary == "ValueError: handled"


def test_cancelling_ends_a_node_that_never_would(drive, tmp_path):
    drive.start("trying.hanging", {})
    candidate, effects = at(drive, "hang"), []
    configure(drive, "trying.hanging", marks=str(tmp_path / "marks"))
    trial = Trial(drive.debugger, candidate, effects.append)
    drive.wait(lambda: (tmp_path / "marks").exists() and (tmp_path / "marks").read_text())
    process = psutil.Process(int((tmp_path / "marks").read_text()))
    trial.cancel()
    drive.wait(lambda: not process.is_running())
    assert not effects
