"""Drives a real debugger and a real probe, and waits for each run."""

import sys
import time
from pathlib import Path

import pytest

from inspector.debugger.debugger import Debugger
from inspector.debugger.forks import fork_at
from inspector.debugger.reading import result_of
from inspector.debugger.run_records import RememberedSettings
from inspector.model.rendering import to_json
from inspector.probe.protocol import RunSettings

GRAPHS = Path(__file__).parent.parent / "graphs"
_OLDEST = Path(__file__).parents[2] / ".venv-oldest"
INTERPRETERS = {"newest": sys.executable, "oldest": str(_OLDEST)}
_PATIENCE = 60


class Refused(Exception):
    pass


class Driver:
    """Its targets are factories that build the graph that a run's `case` names: one probe serves many."""

    def __init__(self, target, python=None):
        self.debugger = Debugger(str(target), python=python)
        self.debugger.open_first_graph()
        self.wait(lambda: not self.debugger.graphs.current.is_loading)
        assert self.debugger.graphs.current.failure is None
        self.is_oldest = self.debugger.graphs.description.langgraph_version.startswith("1.0.")

    def reset(self):
        self.debugger.runs.set_breakpoints(frozenset())
        self.debugger.preferences.set("step_limit", 100)
        self.debugger.preferences.set("stream_tokens", True)

    def wait(self, condition):
        deadline = time.monotonic() + _PATIENCE
        self.debugger.wait_until(lambda: condition() or time.monotonic() > deadline)
        assert condition()

    def finish(self, run):
        self.wait(lambda: not run.is_active)
        if run.refusal:
            raise Refused(run.refusal.summary)
        return self.state()

    def begin(self, case, given, *, context=None, single_step=False, **configurable):
        self.debugger.open_thread(None)
        settings = RunSettings(context or {}, {"case": case, **configurable})
        self.debugger.runs.use_settings(RememberedSettings(settings))
        return self.debugger.runs.send_input(given, single_step=single_step)

    def start(self, case, given, **options):
        return self.finish(self.begin(case, given, **options))

    def send(self, given):
        return self.finish(self.debugger.runs.send_input(given))

    def go_on(self, **options):
        return self.finish(self.debugger.runs.go_on(**options))

    def answer(self, value, node=None):
        asked = next(each for each in self.waiting if node in (None, each.node))
        return self.finish(self.debugger.runs.answer(asked, value))

    def answer_differently(self, interrupt, value):
        return self.finish(self.debugger.runs.answer_differently(interrupt, value))

    def point(self, step, edits=None, merged=()):
        debugger = self.debugger
        step = self.step(step) if isinstance(step, str) else step
        return fork_at(debugger.workspace, self.history, step, edits or {}, debugger.mask, merged)

    def fork(self, step, edits=None, merged=()):
        return self.finish(self.debugger.runs.fork(self.point(step, edits, merged)))

    def preview(self, step, edits):
        results = []
        self.debugger.runs.preview(self.point(step, edits), results.append)
        self.wait(lambda: results)
        return results[0]

    def switch(self, branch):
        self.debugger.go_to(None, self.debugger.cursor.find_branch(branch).row)

    @property
    def history(self):
        return self.debugger.cursor.history

    @property
    def branch(self):
        return self.debugger.cursor.branch

    @property
    def path(self):
        return self.debugger.cursor.path

    @property
    def outcome(self):
        return self.debugger.outcome()

    @property
    def waiting(self):
        return self.history.waiting(self.branch.row)

    @property
    def titles(self):
        return [self.path.title(position) for position in range(len(self.path.steps))]

    def step(self, title):
        return self.path.steps[self.titles.index(title)]

    def raw_state(self, step=None):
        step = self.step(step) if isinstance(step, str) else step or self.history.head(self.branch.row)
        return result_of(self.debugger.workspace.state(step)) if step else {}

    def state(self, step=None):
        return to_json(self.raw_state(step), self.debugger.mask) if self.history else None

    def events(self, kind):
        entries = self.debugger.log.since(0, self.debugger.graph_name, self.debugger.cursor.thread.id)
        return [entry.event for entry in entries if isinstance(entry.event, kind)]


def lasting_driver(tmp_path_factory, target, python=None, **variables):
    """The body of a fixture that outlasts one test, and so needs a home of its own."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"GRAPH_INSPECTOR_HOME": tmp_path_factory.mktemp("home"), **variables}.items():
            patch.setenv(name, str(value))
        driver = Driver(target, python)
    yield driver
    driver.debugger.close()
