"""What a watched program sees, and what stays in the workspace after it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from inspector.debugger.debugger import Debugger
from inspector.debugger.past_source import past_code
from inspector.stores.home import workspace_name


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    top = tmp_path_factory.mktemp("played")
    folder = shutil.copytree(Path(__file__).parent / "programs", top / "shop")
    database = top / "home" / "workspaces" / workspace_name(folder) / "workspace.sqlite"
    environment = {**os.environ, "GRAPH_INSPECTOR_HOME": str(top / "home")}
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        environment.pop(name, None)
    if sys.platform != "linux":
        environment["GRAPH_INSPECTOR_WINDOW"] = "0"
    ended = subprocess.run(
        [sys.executable, folder / "scenes.py", database], env=environment, capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stderr
    return folder, json.loads(ended.stdout), ended.stderr


@pytest.fixture
def scene(played, monkeypatch):
    folder = played[0]
    monkeypatch.setenv("GRAPH_INSPECTOR_HOME", str(folder.parent / "home"))
    with Debugger(str(folder / "scenes.py")) as debugger:

        def show(name):
            debugger.open_thread(debugger.catalogue.threads(name)[0])
            return debugger

        yield show


def titles(debugger, branch=None):
    path = debugger.cursor.history.path(branch or debugger.cursor.branch.row)
    return [path.title(position) for position in range(len(path.steps))]


def state(debugger):
    return dict(debugger.store.state(debugger.cursor.step))


def answers(debugger):
    return [(each.node, each.status, each.answer) for each in debugger.cursor.history.interrupts]


def test_the_program_sees_no_difference(played):
    for name, (plain, watched) in played[1]["scenes"].items():
        assert watched == plain, name


def test_the_program_never_imports_qt(played):
    assert not [name for name in played[1]["modules"] if name.startswith(("PySide6", "inspector.ui"))]


def test_importing_the_package_imports_nothing_else():
    code = "import sys, inspector; print([name for name in sys.modules if name.startswith(('insp', 'lang'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "['inspector']"


def test_each_trouble_is_told_once(played):
    lines = played[2].splitlines()
    assert sum("the disk is full" in line for line in lines) == 1
    assert sum("no display" in line for line in lines) == (sys.platform == "linux") == len(lines) - 1


def test_a_run_without_a_checkpointer_is_recorded_in_full(scene):
    debugger = scene("streams")
    history = debugger.cursor.history
    assert titles(debugger) == ["input", "price", "enter", "greet", "inner", "ship"]
    assert debugger.cursor.path.tasks(1)[0].dropped == ("misspelt",)
    (call,) = [each for calls in history.calls.values() for each in calls if each.kind == "model"]
    assert debugger.store.call_value(call.output)["content"] == "hello there"
    past = past_code(debugger.cursor, "ship")
    assert "nothing to ship" in debugger.store.text(past.code.files[past.node.source.path])


@pytest.mark.parametrize(
    ("name", "status", "reason"),
    [
        ("answers", "finished", ""),
        ("fails", "failed", ""),
        ("pauses", "paused", "breakpoint"),
        ("leaves_early", "stopped", "user"),
        ("calls_tasks", "finished", ""),
        ("cannot_record", "failed", "crash"),
    ],
)
def test_how_a_run_ended(scene, name, status, reason):
    branch = scene(name).cursor.branch
    assert (branch.status, branch.reason) == (status, reason)


@pytest.mark.parametrize(
    ("name", "node", "answer"),
    [
        ("answers", "review:approve", "yes"),
        ("updates_as_it_answers", "review:approve", "yes"),
        ("joins_late", "review:approve", "late"),
        ("calls_tasks", "total", 1),
    ],
)
def test_a_resume_is_the_answer(scene, name, node, answer):
    debugger = scene(name)
    assert answers(debugger) == [(node, "answered", answer)]
    assert len(debugger.cursor.history.branches) == 1


def test_an_update_given_with_an_answer_is_an_edit(scene):
    debugger = scene("updates_as_it_answers")
    assert titles(debugger) == ["input", "price", "enter", "greet", "edit", "approve", "review", "ship"]


def test_steps_are_recorded_though_the_program_saves_only_the_last(scene):
    assert titles(scene("saves_on_exit")) == ["input", "price", "ship"]


def test_time_travel_makes_linked_branches(scene):
    debugger = scene("travels")
    main, replay, edit = debugger.cursor.history.branches.values()
    assert titles(debugger, main.row) == ["input", "price", "ship"]
    assert titles(debugger, replay.row) == ["input", "price", "replay", "ship"]
    assert titles(debugger, edit.row) == ["input", "price", "edit", "ship"]
    assert state(debugger)["log"] == ["priced", "shipped 50"]


def test_a_thread_that_the_program_has_forgotten_starts_again(scene):
    debugger = scene("forgets")
    assert [each.parent for each in debugger.cursor.history.branches.values()] == [None, None]
    assert state(debugger) == {"amount": 10, "log": ["priced"]}


def test_overlapping_runs_keep_apart(scene):
    debugger, shipped = scene("overlaps"), []
    for thread in debugger.catalogue.threads("overlaps"):
        debugger.open_thread(thread)
        assert titles(debugger) == ["input", "price", "greet", "ship"]
        shipped.append(state(debugger)["amount"])
    assert sorted(shipped) == sorted(2 * [0, 2, 4, 6, 8, 10])


def test_a_nested_call_is_part_of_its_parents_run(scene):
    assert len(scene("nests").catalogue.threads("nests")) == 1


def test_what_cannot_be_stored_is_kept_as_text(scene):
    assert "lock object" in state(scene("holds_a_lock"))["lock"]


def test_secrets_stay_out_of_the_workspace(scene):
    debugger = scene("has_secrets")
    assert debugger.runs.settings.settings.configurable == {"region": "north"}
    stored = b"".join(each.read_bytes() for each in debugger.workspace.folder.rglob("*") if each.is_file())
    assert b"hunter2" not in stored and b"open-sesame" not in stored


@pytest.mark.parametrize("target", ["", "scenes.py"])
def test_the_commands_read_the_threads(scene, played, target, cli):
    def command(name, *options):
        return cli(name, played[0] / target, "--graph", "answers", *options)

    assert [(each["thread"], each["status"]) for each in command("threads")] == [("t", "finished")]
    assert command("state", "--thread", "t")["log"][-1] == "shipped 4"
    assert {"node": "ship", "key": "log"} in command("history", "--thread", "t")[-1]["writes"]


def test_a_script_that_watches_can_be_opened_as_a_project(folder, monkeypatch, cli):
    monkeypatch.setenv("GRAPH_INSPECTOR_WINDOW", "0")
    script = folder / "app.py"
    script.write_text(
        "import inspector, shop\n"
        "graph = inspector.watch(shop.chain(shop.price))\n"
        "if __name__ == '__main__':\n"
        "    graph.invoke({'amount': 1})\n"
    )
    subprocess.run([sys.executable, script], check=True)
    cli("run", f"{script}:graph", "--input", {"amount": 2}, status=0, as_json=False)
    with Debugger(f"{script}:graph") as debugger:
        assert [each.title for each in debugger.catalogue.threads("app")] == ["amount: 2", "amount: 1"]
