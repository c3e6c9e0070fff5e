import json
import subprocess
from contextlib import suppress

import psutil

from inspector.probe.protocol import TaskEnded
from tests.support.driver import GRAPHS
from tests.support.processes import command, is_alive

MISBEHAVING = GRAPHS / "misbehaving.py"


class Deed:
    """One run of the graph that misbehaves."""

    def __init__(self, name, folder):
        self.notes = folder / f"{name}.txt"
        self.notes.touch()
        self.input = json.dumps({"x": name, "y": str(self.notes)})

    @property
    def ran(self):
        return self.notes.read_text().split()[::3]

    @property
    def has_begun(self):
        return self.ran == ["before", "act"]

    @property
    def is_cleared_up(self):
        return not any(map(is_alive, self._processes))

    def find_processes(self):
        """The graph's own, then the one that it started, if they still exist."""
        self._processes = []
        for pid in self.notes.read_text().split()[-2:]:
            with suppress(psutil.NoSuchProcess):
                self._processes.append(psutil.Process(int(pid)))
        return self._processes


def begin(user, deed):
    user.act("new_thread")
    user.send_json(deed.input)
    user.wait(lambda: deed.has_begun)


def test_code_that_ends_its_process_fails_the_run_and_runs_again_only_when_asked(user, tmp_path):
    user.open(MISBEHAVING)
    causes = {"exit": "sys.exit()", "input": "Use interrupt()", "segfault": "Segmentation", "block": "signal"}
    deeds = [Deed(name, tmp_path) for name in causes]
    for deed, (name, cause) in zip(deeds, causes.items(), strict=True):
        begin(user, deed)
        processes = deed.find_processes()
        if name == "block":
            processes[0].kill()
        user.wait_idle()
        card = user.dock.run_failure
        assert card.isVisible() and card.title.text() == "Failed in act", name
        assert cause in card.view.summary.text() + card.view.advice.text()
        assert user.shown_value("log") == ["before"]
        if name == "segfault":
            user.press("Full traceback")
            assert "misbehaving.py" in card.view.traceback.toPlainText()
    user.wait(lambda: all(deed.is_cleared_up for deed in deeds))
    assert [deed.ran for deed in deeds] == [["before", "act"]] * len(deeds)
    user.press("Retry")
    user.wait(lambda: deeds[-1].ran == ["before", "act", "act"])


def test_code_that_never_returns_is_stopped_with_the_process_that_it_started(user, tmp_path):
    user.open(MISBEHAVING)
    for name in ("spin", "block", "flood"):
        deed = Deed(name, tmp_path)
        begin(user, deed)
        deed.find_processes()
        user.wait(lambda: user.shown_value("log") == ["before"])
        if name == "flood":
            user.click_tab("Output")
            user.wait(lambda: user.view.details.output.text.blockCount() > 1000)
        assert user.status == "Running"
        user.press("stop")
        user.wait_idle()
        assert user.dock.position.title.text() == "Stopped before act"
        assert (user.shown_value("log"), deed.ran) == (["before"], ["before", "act"])
        user.wait(lambda deed=deed: deed.is_cleared_up)


def test_a_graph_that_hangs_at_import_gives_way_to_its_mended_code(user, project, tmp_path):
    source = """
        graph = StateGraph(MessagesState).add_node("a", lambda state: {}).set_entry_point("a").compile()
    """
    hang = """
        import os, threading
        print(os.getpid())
        threading.Event().wait()
    """
    user.window.open(str(project(hang + source)))
    user.settle()
    user.click_tab("Output")
    output = user.view.details.output.text
    user.wait(lambda: output.toPlainText().endswith("\n"))
    hung = psutil.Process(int(output.toPlainText()))
    assert user.status == "Loading"
    project(source)
    user.act("reload")
    user.wait_loaded()
    assert user.status == "Ready"
    user.wait(lambda: not is_alive(hung))


def test_a_killed_app_leaves_no_process_even_if_a_node_holds_the_interpreter(qtbot, tmp_path):
    deed = Deed("seize", tmp_path)
    with subprocess.Popen(command("run", MISBEHAVING, "--input", deed.input)) as app:
        try:
            qtbot.waitUntil(lambda: deed.has_begun, timeout=30_000)
            processes = deed.find_processes()
            busy = processes[0].cpu_times().user + 0.1
            qtbot.waitUntil(lambda: processes[0].cpu_times().user > busy, timeout=30_000)
        finally:
            app.kill()
    try:
        qtbot.waitUntil(lambda: deed.is_cleared_up)
    finally:
        for process in filter(is_alive, processes):
            process.kill()


FAN_OUT = """
    import operator, pathlib, time
    from typing import Annotated
    from langgraph.types import Send
    class State(TypedDict):
        done: Annotated[list, operator.add]
    def work(number):
        while number >= 3 and not pathlib.Path("go").exists():
            time.sleep(0.01)
        with open("ran", "a") as ran:
            ran.write(f"{number}\\n")
        return {"done": [number]}
    graph = StateGraph(State).add_node(work)
    graph = graph.add_conditional_edges(START, lambda _: [Send("work", n) for n in range(60)]).compile()
"""


def test_finished_tasks_of_a_fan_out_wider_than_its_pool_outlive_a_stop(user, project):
    user.open(project(FAN_OUT))
    debugger, root = user.debugger, user.debugger.graphs.project.root
    run = debugger.runs.send_input({})
    user.wait(
        lambda: (
            sum(isinstance(each.event, TaskEnded) for each in debugger.log.since(0, run.graph, run.thread))
            >= 3
        )
    )
    user.act("stop")
    user.wait_idle()
    (root / "go").touch()
    user.act("continue")
    user.wait_idle()
    assert sorted(map(int, (root / "ran").read_text().split())) == list(range(60))
