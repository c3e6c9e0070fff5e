import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import psutil
import pytest

from tests.support.processes import command
from tests.support.window import User

SOURCE = """
    import operator, os, time
    class State(TypedDict, total=False):
        wait_for: str
        fill: bool
        folder: str
        process: int
        log: Annotated[list, operator.add]
        load: bytes
    def first(state):
        return {"log": ["first"], "folder": os.getcwd(), "process": os.getpid()}
    def second(state):
        while not os.path.exists(state.get("wait_for", os.sep)):
            time.sleep(0.01)
        return {"log": ["second"], "load": os.urandom(2**21 if state.get("fill") else 1)}
    graph = StateGraph(State).add_sequence([first, second]).set_entry_point("first").compile()
"""
BOTH = ["first", "second"]


def notice(user):
    return user.window.notice.text.text() if user.window.notice.isVisible() else ""


def test_a_full_disk_fails_the_run_which_goes_on_once_there_is_room(cli, project):
    resource = pytest.importorskip("resource")
    bot = project(SOURCE)

    def run_with_room(size):
        return subprocess.run(
            command("run", bot, "--thread", "t", "--input", '{"fill": true}'),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
            capture_output=True,
            text=True,
            timeout=60,
        )

    refused = run_with_room(0)
    assert refused.returncode == 2 and "disk may be full" in refused.stderr
    # The log may have room left for the few bytes that say how the run ended, or it may not.
    failed = run_with_room(2**20)
    assert failed.returncode in (1, 2) and "disk may be full" in failed.stdout + failed.stderr
    assert "Traceback" not in refused.stderr + failed.stderr
    assert cli("state", bot, "--thread", "t")["log"] == ["first"]
    assert cli("run", bot, "--thread", "t")["state"]["log"] == BOTH


def start_waiting(user, bot, gate, **more):
    user.open(bot)
    user.send_json(json.dumps({"wait_for": str(gate), **more}))
    user.wait(lambda: "second" in user.debugger.runs.current.running)


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="It limits a process that is running.")
def test_the_window_tells_of_a_full_disk_and_goes_on_when_asked(user, project, tmp_path):
    start_waiting(user, project(SOURCE), tmp_path / "gate", fill=True)
    user.wait(lambda: user.shown_value("log") == ["first"])
    probe = psutil.Process(user.shown_value("process"))
    room = probe.rlimit(psutil.RLIMIT_FSIZE)
    probe.rlimit(psutil.RLIMIT_FSIZE, (2**20, room[1]))
    (tmp_path / "gate").touch()
    user.wait_idle()
    assert "disk may be full" in user.dock.run_failure.view.advice.text()
    assert user.shown_value("log") == ["first"]
    probe.rlimit(psutil.RLIMIT_FSIZE, room)
    user.press("Retry")
    user.wait_idle()
    assert user.shown_value("log") == BOTH


def test_two_windows_and_the_command_line_share_a_project(user, qtbot, cli, project, tmp_path):
    bot, gate = project(SOURCE), tmp_path / "gate"
    start_waiting(user, bot, gate)
    thread = user.debugger.cursor.thread.id
    other = User(qtbot)
    try:
        other.open(bot)
        other.click_row(other.view.sidebar.threads.list, 0)
        assert (other.status, other.shown_value("log")) == ("Running", ["first"])
        assert not other.dock.composer.send_button.isEnabled()
        assert "already running" in cli("run", bot, "--thread", thread, status=2)
        assert cli("run", bot, "--input", {})["state"]["log"] == BOTH
        gate.touch()
        user.wait_idle()
        for each in (user, other):
            each.wait(lambda each=each: len(each.view.sidebar.threads.list.items) == 2)
            each.wait(lambda each=each: each.status == "Finished")
            assert each.shown_value("log") == BOTH
        other.debugger.delete_thread(other.debugger.cursor.thread)
        user.wait(lambda: user.debugger.cursor.thread is None)
    finally:
        other.quit()


def test_a_project_that_has_gone_keeps_its_threads_and_runs_again_when_it_is_back(user, project, tmp_path):
    bot = project(SOURCE)
    user.open(bot)
    user.run_json("{}")
    moved = bot.parent.rename(tmp_path / "moved")
    user.act("reload")
    assert user.status == "Cannot load" and str(bot) in user.dock.load_failure.view.summary.text()
    assert user.shown_value("log") == BOTH
    shutil.copytree(moved, bot.parent)
    shutil.rmtree(moved)
    user.act("reload")
    user.wait_loaded()
    user.click(user.dock.composer.run_here)
    user.wait_idle()
    assert (user.shown_value("log"), user.shown_value("folder")) == (BOTH * 2, str(bot.parent))

    user.restart()
    shutil.rmtree(bot.parent)
    user.click_row(user.window.welcome.recent, 0)
    assert str(bot) in notice(user)


def test_a_workspace_from_a_newer_version_is_refused_and_left_alone(user, cli, project, home):
    bot = project(SOURCE)
    cli("threads", bot)
    (path,) = home.rglob("workspace.sqlite")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 999")
    before = path.read_bytes()
    user.window.open(str(bot))
    assert "newer Graph Inspector" in notice(user) and user.window.welcome.isVisible()
    assert "newer Graph Inspector" in cli("run", bot, "--input", {}, status=2)
    assert path.read_bytes() == before
