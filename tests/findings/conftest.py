import pytest

from inspector.findings.analysis import Analysis
from tests.debugger.conftest import _shared_driver, drive, newest  # noqa: F401

GREETING = {"messages": [{"role": "user", "content": "hello"}]}


class RowsOnly:
    """A history that has neither a journal nor code, as a checkpoint file has not."""

    has_journal = False

    def __init__(self, store):
        self.state, self.writes, self.sizes = store.state, store.writes, store.sizes
        self.call_value = store.call_value

    def code(self, run):
        return None


def from_rows(driver, description=None):
    analysis = Analysis(driver.path, RowsOnly(driver.debugger.store), description)
    analysis.advance(float("inf"))
    return analysis


@pytest.fixture
def check(drive):  # noqa: F811
    """Runs a case to its end, answering what it asks, and looks for findings as the steps come."""

    def run(case, given=None):
        debugger = drive.debugger
        debugger.preferences.set("step_limit", 30)
        live = drive.begin(case, given or {})
        drive.wait(lambda: not (debugger.findings.advance() or live.is_active))
        drive.finish(live)
        while drive.waiting:
            drive.answer(True)
        debugger.findings.advance()
        return debugger.findings.shown

    return run
