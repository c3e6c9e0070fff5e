import os
from itertools import pairwise

import pytest

from inspector.debugger.blame import alterations, last_writers, subject_at
from inspector.debugger.cells import Cells
from inspector.debugger.ledger import Ledger
from inspector.model.selectors import parse_path

SEEDS = range(int(os.environ.get("RANDOM_GRAPHS", "4")))


def ledger(drive):
    return Ledger(drive.debugger.store, drive.path)


def blame(drive, text, position=None):
    path, book = parse_path(text), ledger(drive)
    subject = subject_at(
        book, drive.debugger.cursor.position if position is None else position, path[0], path[1:]
    )
    found = alterations(book, subject, range(len(drive.path.steps)))
    return [(each.writer.name, each.effect) for some in found for each in some]


def flattened(value, path=(), name=()):
    """Each part of a state, under a name that holds a message's id in place of its index."""
    yield name, (path, value)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from flattened(item, (*path, key), (*name, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            known_as = item.get("id", index) if isinstance(item, dict) else index
            yield from flattened(item, (*path, index), (*name, known_as))


def agrees_with_brute_force(drive):
    """Returns each value that the last state holds, with its writers."""
    book, steps = ledger(drive), drive.path.steps
    top = [position for position, step in enumerate(steps) if not step.namespace]
    start = drive.history.find(steps[0].parent)
    states = [dict(flattened(drive.state(step))) for step in (start, *(steps[at] for at in top))]
    latest = {
        name: (at, path)
        for at, state in zip(top, states[1:], strict=True)
        for name, (path, _) in state.items()
    }
    del latest[()]
    written = []
    for name, (at, path) in latest.items():
        values = [state[name][1] if name in state else ... for state in states]
        expected = [position for position, (a, b) in zip(top, pairwise(values), strict=True) if a != b]
        subject = subject_at(book, at, path[0], path[1:])
        found = [each for some in alterations(book, subject, range(len(steps))) for each in some]
        assert list(dict.fromkeys(each.landed for each in found)) == expected, path
        if values[-1] is not ...:
            written.append((path, values[-1], last_writers(book, top[-1], subject)))
    return written


@pytest.mark.parametrize("seed", SEEDS)
def test_blame_agrees_with_a_diff_of_consecutive_states_and_finds_the_signer(drive, seed):
    drive.debugger.preferences.set("step_limit", 1000)
    drive.start("blaming.signed", {"messages": ["input hello"]}, seed=seed)
    drive.send({"messages": ["input again"]})
    assert drive.outcome.label == "finished"
    signed = [each for each in agrees_with_brute_force(drive) if isinstance(each[1], str) and " " in each[1]]
    assert signed
    for path, text, writers in signed:
        # A subgraph can also hand back a stale value, which is then its own doing.
        names = {writer.name for writer in writers}
        assert text.split()[0] in names or names & hosts(drive), path
        assert len(names - hosts(drive)) <= 1, path


def hosts(drive):
    return {step.owner for step in drive.path.steps}


@pytest.mark.parametrize("seed", range(3))
def test_blame_agrees_on_loops_sends_and_delta_channels(drive, seed):
    drive.debugger.preferences.set("step_limit", 1000)
    drive.start("random_graphs.build", {"given": 3}, seed=seed, deltas=seed % 2 and not drive.is_oldest)
    while drive.waiting:
        drive.answer(1)
    assert agrees_with_brute_force(drive)


def test_a_message_is_followed_by_its_id(drive):
    drive.start("blaming.trimming", {"messages": []})
    assert blame(drive, "messages[-1].content") == [("a", "set"), ("edit", "replaced")]
    assert blame(drive, "messages[0]", position=1) == [("a", "set"), ("trim", "removed")]


def test_a_change_without_a_writer_is_in_place(drive):
    drive.start("blaming.mutating", {})
    assert blame(drive, "x") == [("a", "set"), ("no writer", "changed in place")]


def test_parallel_writers_are_told_apart_only_where_the_writes_show_it(drive):
    drive.start("blaming.racing", {})
    assert blame(drive, "latest") == [("b", "set")]
    drive.start("blaming.fanned", {})
    assert blame(drive, "log[2]") == [("work", "set")]
    drive.start("blaming.opaque", {})
    assert blame(drive, "counts.seen") == [("a", "set"), ("b", "set")]


def test_a_subgraph_is_blamed_only_for_what_it_did_itself(drive):
    drive.start("blaming.echoing", {"x": 1})
    assert drive.state()["log"] == ["a", "a", "fire"]
    assert blame(drive, "x") == [("input", "set")]
    assert [blame(drive, f"log[{index}]")[0][0] for index in range(3)] == ["a", "inner", "inner:fire"]
    assert [node for node, _ in blame(drive, "log")] == ["a", "inner:fire", "inner"]


def test_a_function_that_calls_a_subgraph_writes_only_what_it_changes(drive):
    drive.start("blaming.wrapped", {})
    assert (blame(drive, "x"), blame(drive, "y")) == ([("call:make", "set")], [("call", "set")])
    drive.start("blaming.leaving", {})
    assert blame(drive, "x") == [("inner:hand", "set")]


def test_edits_are_blamed_on_their_own_branch(drive):
    drive.start("blaming.echoing", {"x": 1})
    drive.fork("fire", {"x": 2})
    assert blame(drive, "x") == [("input", "set"), ("edit", "edited")]
    drive.switch("main")
    assert blame(drive, "x") == [("input", "set")]


def test_cells_say_what_each_write_did(newest):
    newest.start("blaming.effects", {"stray": "lost"})
    cells, book = Cells(ledger(newest)), ledger(newest)
    rows = {
        key: [cells.at(at, key).text for at in newest.path.touches(key)] for key in newest.path.key_writers()
    }
    assert rows == {
        "log": ["+2", "removed 1"],
        "notes": ["set", "merged"],
        "x": ["set", "unchanged", "replaced"],
        **{key: ["dropped"] for key in ("stray", "typo", "oops")},
    }
    dropped = [book.write_at(at, key).writes[0].value for at, key in enumerate(("stray", "typo", "oops"))]
    assert dropped == ["lost", 12, [1]]


def test_discarded_pending_and_colliding_writes_keep_their_values(drive):
    def shown(write):
        return write.effect, [(each.task.node, each.value, each.is_lost) for each in write.writes]

    drive.start("blaming.racing", {})
    assert shown(ledger(drive).write_at(1, "latest")) == (
        "set",
        [("a", "gale", True), ("b", "calm", False)],
    )
    drive.start("blaming.colliding", {})
    assert shown(ledger(drive).pending()["x"]) == ("collided", [("a", "left", False), ("b", "right", False)])
    drive.start("blaming.half_done", {})
    assert shown(ledger(drive).pending()["log"]) == ("pending", [("a", ["a"], False)])
