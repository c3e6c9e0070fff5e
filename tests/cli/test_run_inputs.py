import pytest

from inspector.project.bundled import SAMPLES
from tests.support.driver import GRAPHS

SORTING = f"{GRAPHS / 'listed.py'}:sorting"


@pytest.fixture
def listed(tmp_path):
    def write(*lines):
        (tmp_path / "inputs.jsonl").write_text("\n".join(lines))
        return tmp_path / "inputs.jsonl"

    return write


def test_the_samples_list_passes_and_takes_every_edge(cli):
    inputs = SAMPLES / "question_answering" / "inputs.jsonl"
    report = cli("run", SAMPLES, "--graph", "question_answering", "--inputs", inputs, "--concurrency", 2)
    assert (report["checked"], report["pass_rate"], report["never_taken"]) == (20, 1, [])
    assert {"source": "retrieve", "target": "give_up", "times": 2} in report["edges"]
    first = report["runs"][0]
    assert first["path"] == ["prepare", "retrieve", "answer"] and first["tokens"] and first["seconds"]
    state = cli("state", SAMPLES, "--thread", first["thread"])
    assert state["question"] == first["input"]["question"]


def test_a_missed_expectation_and_the_routes_that_never_fired_are_printed(cli, listed):
    inputs = listed('{"n": 5, "expected": {"x": 20}}', '{"n": 50, "expected": {"x": 3}}')
    printed = cli("run", SORTING, "--inputs", inputs, status=1, as_json=False)
    assert "Line 2: x: expected 3, got 2" in printed
    assert "Never taken:\n  measure → huge\n\n2 inputs · 1 of 2 passed (50%)" in printed


def test_a_failed_run_fails_the_command(cli, listed):
    report = cli("run", SORTING, "--inputs", listed('{"n": 0}', '{"n": 50}'), status=1)
    assert [each["status"] for each in report["runs"]] == ["failed", "finished"]
    assert "ZeroDivisionError" in report["runs"][0]["error"] and report["pass_rate"] is None


def test_a_bad_line_keeps_all_from_running(cli, listed):
    inputs = listed('{"n": 5}', '{"n": "five"}')
    assert "Line 2: n must be a whole number." in cli("run", SORTING, "--inputs", inputs, status=2)
    assert cli("threads", SORTING) == []
    assert "threads of its own" in cli("run", SORTING, "--inputs", inputs, "--thread", "one", status=2)
