"""On seeded random graphs: a run here is the bare run, replays end alike, and the past never changes."""

import os

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from tests.graphs.random_graphs import answer_to, build

SEEDS = range(int(os.environ.get("RANDOM_GRAPHS", "12")))
GIVEN = {"given": 3}


def bare_run(seed):
    graph = build({"seed": seed, "deltas": False}).compile(InMemorySaver())
    config = {"configurable": {"thread_id": "bare"}}
    result = graph.invoke(GIVEN, config)
    while asked := result.get("__interrupt__"):
        result = graph.invoke(Command(resume={each.id: answer_to(each.value) for each in asked}), config)
    return result


def run_to_the_end(drive):
    while drive.waiting:
        drive.answer(answer_to(drive.waiting[0].value))
    assert drive.outcome.label == "finished", drive.outcome
    return drive.state()


def all_that_is_shown(drive, steps):
    store = drive.debugger.workspace
    return [
        (
            drive.state(step),
            step.next,
            [(task.node, store.writes(task)) for task in drive.history.producers(step)],
        )
        for step in steps
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_runs_replays_and_forks(drive, seed):
    drive.debugger.preferences.set("step_limit", 10_000)
    drive.start("random_graphs.build", GIVEN, seed=seed, deltas=seed % 2 and not drive.is_oldest)
    expected = bare_run(seed)
    assert run_to_the_end(drive) == expected

    main = drive.branch.row
    steps = drive.history.steps(main)
    shown = all_that_is_shown(drive, steps)
    for step in steps:
        drive.fork(step)
        assert run_to_the_end(drive) == expected
    for step in steps[1::4]:
        drive.fork(step, {"best": 1000, "log": ["edited"]})
        # Nothing lowers `best`, and every subgraph hands it up.
        assert run_to_the_end(drive)["best"] == 1000

    thread = drive.debugger.cursor.thread
    drive.debugger.open_thread(None)
    drive.debugger.open_thread(thread)
    assert drive.history.steps(main) == steps
    assert all_that_is_shown(drive, steps) == shown
