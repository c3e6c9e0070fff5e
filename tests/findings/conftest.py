import pytest

from tests.debugger.conftest import _shared_driver, drive, newest  # noqa: F401

GREETING = {"messages": [{"role": "user", "content": "hello"}]}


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
