import json

import pytest

from inspector.debugger.batch import Batch
from inspector.debugger.run_records import RememberedSettings
from inspector.probe.protocol import RunSettings


@pytest.fixture
def begin(drive, tmp_path):
    def begin_batch(case, lines, concurrency=4, **configurable):
        (tmp_path / "inputs.jsonl").write_text("\n".join(map(json.dumps, lines)))
        drive.debugger.open_thread(None)
        drive.debugger.runs.use_settings(RememberedSettings(RunSettings({}, {"case": case, **configurable})))
        return Batch(drive.debugger, tmp_path / "inputs.jsonl", concurrency)

    return begin_batch


def wait(drive, batch, condition=None):
    drive.wait(lambda: batch.advance(0.1) or (condition() if condition else batch.is_done))


def test_each_input_gets_a_thread_a_result_and_its_share_of_the_edges(drive, begin):
    lines = [
        {"input": {"n": 5}, "expected": {"x": 20}},
        {"input": {"n": 50}, "expected": {"x": 3}},
        {"input": {"n": 0}, "expected": {"n": 0}},
        {"n": -1},
    ]
    batch = begin("listed.sorting", lines)
    wait(drive, batch)
    results = [each.result for each in batch.entries]
    assert [each.label for each in results] == ["finished", "finished", "failed", "waiting"]
    assert [each.passed for each in batch.entries] == [True, False, False, None]
    assert (results[0].path, results[0].kinds) == (("measure", "big:weigh"), "dropped-key")
    assert results[1].complaints(drive.debugger.mask) == ["x: expected 3, got 2"]
    assert results[2].problem.startswith("Failed in measure: ZeroDivisionError")
    assert len({each.thread for each in results}) == 4 and drive.debugger.cursor.thread is None
    assert batch.summary == "4 inputs · 1 of 3 passed (33%) · 1 failed or stopped"
    assert (batch.coverage.nodes["measure"], batch.coverage.nodes["big"]) == (4, 1)


def test_quick_inputs_share_one_probe(drive, begin, tmp_path):
    batch = begin("listed.sorting", [{"n": 50}] * 8, marks=str(tmp_path / "marks"))
    wait(drive, batch)
    assert batch.has_passed and len(set((tmp_path / "marks").read_text().split())) == 1


def test_slow_inputs_run_side_by_side_within_the_bound_and_keep_their_settings(newest, begin, tmp_path):
    lines = [{"input": {}, "expected": {"x": "first"}}] * 8
    batch, runs = (
        begin("listed.waiting", lines, 2, go=str(tmp_path / "go"), word="first"),
        newest.debugger.runs,
    )
    wait(newest, batch, lambda: sum(bool(run.running) for run in runs.active) > 1)
    assert len(runs.active) == 2
    runs.use_settings(runs.settings.updated({}, {"word": "second"}))
    (tmp_path / "go").touch()
    wait(newest, batch)
    assert batch.score == (8, 8)


def test_cancelling_stops_what_runs_and_starts_no_more(newest, begin, tmp_path):
    batch = begin("listed.waiting", [{}] * 3, 1, go=str(tmp_path / "go"))
    wait(newest, batch, lambda: batch.entries[0].run.running)
    batch.cancel()
    wait(newest, batch)
    assert [batch.status_of(each) for each in batch.entries] == ["stopped", "not run", "not run"]
    assert not (batch.has_passed or batch.coverage.is_complete)
