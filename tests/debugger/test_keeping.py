import ast

import pytest

from inspector.debugger.keeping.plan import plan_test
from inspector.debugger.keeping.writing import write_test
from inspector.model.errors import UserError
from tests.support.kept import run_pytest, run_python

HOSTILE = '"""\nraise SystemExit(3)  # \' \\ {name} %s \u202e\0'
# The oldest environment has no pytest.
RUN_EACH = """
import pathlib, runpy
for file in sorted(pathlib.Path(sys.argv[1]).glob("test_*.py")):
    runpy.run_path(str(file))[file.stem]()
    print(file.stem)
"""


def keep(drive, file):
    plan = plan_test(drive.debugger)
    return write_test(plan, plan.suggested_keys, file).file.read_text("utf-8")


def test_an_interrupt_a_subgraph_and_an_edit_pass_and_fail_with_the_bug(newest, tmp_path):
    rate, file = tmp_path / "rate", tmp_path / "test_refund.py"
    rate.write_text("2")
    newest.start("keeping.refund", {"n": 1}, rate=str(rate))
    newest.fork("look_up", {"x": 300})
    newest.answer("yes")
    source = keep(newest, file)
    assert 'replay.send({"n": 1}, until="after_sales:price")' in source
    assert 'replay.edit({"x": 300}, inside="after_sales")' in source
    assert 'replay.answer("approval", "yes")' in source
    assert "1 passed" in run_pytest(file).stdout

    rate.write_text("1")
    assert "approval does not wait for this answer" in run_pytest(file).stdout


def test_the_items_come_from_the_store_that_the_thread_used(drive):
    drive.start("running.remembering", {"x": "new"})
    drive.start("keeping.remembering", {"y": {"name": "Shared"}})
    drive.start("keeping.remembering", {"n": 1})
    plan = plan_test(drive.debugger)
    drive.start("keeping.remembering", {"y": None})
    assert "Shared" in repr(plan.items) and "from a run" not in repr(plan.items)


def test_every_way_of_driving_a_graph_is_replayed(drive, tmp_path):
    def kept(case, *actions, given=None, **options):
        drive.start(case, given or {"n": 1}, **options)
        for action, *arguments in actions:
            action(*arguments)
        return keep(drive, tmp_path / f"test_{len(list(tmp_path.glob('test_*.py')))}.py")

    def answer_task(number):
        asked = next(each for each in drive.waiting if each.value == number)
        drive.finish(drive.debugger.runs.answer(asked, f"for {number}"))

    def enlarge():
        drive.fork("fill", {"order": {**drive.state("fill")["order"], "size": "large"}})

    def greet(greeting):
        runs = drive.debugger.runs
        runs.use_settings(runs.settings.updated({}, {"greeting": greeting}))
        drive.go_on()

    fork, answer = drive.fork, drive.answer
    kept("forking.line", (fork, "a", {"log": ["z"]}), (fork, "b", {"y": 2}), (drive.send, {"n": 2}))
    assert 'until="a"' in kept("forking.line", single_step=True)
    assert 'reroute=["a"]' in kept("forking.routed_by_context", (fork, "a", {"n": 9}), context={"limit": 3})
    kept("forking.guarded", (drive.go_on,), given={"n": 9})
    assert "visit=2" in kept("keeping.counting", (fork, "up", {"n": 4}))
    kept("forking.goto_and_router", (fork, "a", {"x": 9}))
    kept("forking.fan_out", (fork, "a", {"n": 3}))
    assert '["left", "right", "join", "last"]' in kept("forking.joined")
    kept("forking.hidden_subgraphs")
    assert '"inner:leave"' in kept("forking.handing_over")
    kept("forking.remembering_subgraph", (drive.send, {"x": 2}), given={"x": 1})
    assert '["total"] == 18' in kept("forking.functional", (fork, "input", {"input": {"n": 4}}))
    kept("forking.chat", given={"messages": [["user", "hi"]]})
    kept("asking.one", (drive.send, {"n": 2}), (answer, None))
    kept(
        "asking.one", (answer, "red"), (lambda: drive.answer_differently(drive.history.interrupts[0], "tan"),)
    )
    kept("asking.twice", (answer, 1), (answer, {}))
    assert 'replay.waiting == ["left"]' in kept("asking.side_by_side", (answer, 1, "right"))
    assert "number=3" in kept("asking.sent", (answer_task, 2), (answer_task, 0), (answer_task, 1))
    kept("asking.nested", (answer, 3))
    kept("asking.functional", (answer, 1), (answer, 2))
    assert '["a", "Hello"]' in kept("keeping.greeting", (greet, "Hello"), single_step=True, greeting="Hi")
    kept("keeping.talking_without_checkpoints")
    drive.start("keeping.remembering", {"y": {"name": "Ada"}})
    assert '{"name": "Ada"}' in kept("keeping.remembering")
    drive.start("keeping.remembering", {"y": None})
    stamped = kept("keeping.stamped")
    assert 'state["log"]' in stamped and 'state["x"]' not in stamped and 'state["y"]' not in stamped
    hostile = kept("asking.one", (answer, HOSTILE), given={"x": {HOSTILE: HOSTILE}, "y": "long " * 400})
    assert not any(isinstance(node, ast.Raise) for node in ast.walk(ast.parse(hostile)))
    assert 'replay.expected["y"]' in hostile
    drive.start("forking.typed", {"count": 0})
    enlarge()
    plan = plan_test(drive.debugger)
    write_test(plan, ["order", "loose"], tmp_path / "test_typed.py")

    result = run_python(RUN_EACH, tmp_path, python=plan.python)
    assert result.returncode == 0, result.stderr
    assert len(result.stdout.split()) == len(list(tmp_path.glob("test_*.py")))


@pytest.mark.parametrize(
    ("case", "step", "edits", "reason"),
    [
        ("goto_and_router", "a", {"n": 9}, "would drop the goto"),
        ("joined", "left, right", {"n": 9}, "parallel writes"),
        ("nested", "m2", {"y": 7}, "after its last step"),
        ("hidden_subgraphs", "q1", {"seen": []}, "appears only at run time"),
    ],
)
def test_an_edit_that_cannot_be_repeated_is_refused(drive, case, step, edits, reason):
    drive.start(f"forking.{case}", {"n": 1})
    drive.fork(step, edits)
    with pytest.raises(UserError, match=reason):
        plan_test(drive.debugger)
