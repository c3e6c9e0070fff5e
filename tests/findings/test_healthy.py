import re

import pytest

from tests.findings.conftest import GREETING, from_rows
from tests.support.driver import GRAPHS

CASES = re.findall(r"^def ([a-z]\w+)", (GRAPHS / "healthy.py").read_text(encoding="utf-8"), re.MULTILINE)
WITHOUT_MESSAGES = ("read_through_a_property",)


@pytest.mark.parametrize("case", CASES)
def test_a_healthy_graph_gives_no_finding(check, drive, case):
    found = check(f"healthy.{case}", {"n": 0} if case in WITHOUT_MESSAGES else GREETING)
    assert drive.branch.failure is None
    assert [(each.kind, each.message) for each in found] == []
    assert [(each.kind, each.message) for each in from_rows(drive).findings()] == []


@pytest.mark.parametrize("case", ["plain", "with_middleware", "with_approval", "as_subgraph"])
def test_a_prebuilt_agent_gives_no_finding(newest, case):
    newest.start(f"healthy_agents.{case}", GREETING)
    for _ in range(2):
        while newest.waiting:
            newest.answer({"decisions": [{"type": "approve"}]})
        assert newest.branch.status == "finished"
        newest.debugger.findings.advance()
        assert newest.debugger.findings.shown == []
        newest.send(GREETING)
