"""Every pitfall gives its finding, its fix gives none, and no sample gives any."""

from pathlib import Path

import pytest

from inspector.model.inputs import example_inputs
from inspector.probe.describe import describe
from inspector.project.gallery import samples
from scripts.update_previews import build
from tests.support.driver import lasting_driver

PATTERNS = {each.name: each for each in samples() if not each.finding}
PITFALLS = {each.name: each for each in samples() if each.finding}
ANSWERS = {
    "contract_review": {"decision": "negotiate", "payment risk": "high"},
    "approval_agent": {"decisions": [{"type": "approve"}, {"type": "reject"}]},
}


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    yield from lasting_driver(tmp_path_factory, Path(__file__).parent / "every_sample")


def findings_of(driver, entry, **context):
    """Runs each example: those of a chat in one thread, and the others in a thread each."""
    module = ".".join(Path(entry.graph.path).relative_to(entry.root).with_suffix("").parts)
    description, found = describe(entry.name, build(entry, {})), []
    for index, example in enumerate(example_inputs(description)):
        if index and description.chat_key:
            driver.send(example)
        else:
            driver.start(f"{module}:{entry.graph.attribute}", example, context=context)
        if driver.waiting:
            driver.answer(ANSWERS.get(entry.name, True))
        assert driver.branch.status == "finished" or context == {"fixed": False}
        driver.debugger.findings.advance()
        found += [(each.kind, each.message) for each in driver.debugger.findings.shown]
    return found


@pytest.mark.parametrize("name", PATTERNS)
def test_a_sample_gives_no_finding(driver, sample, name):
    assert findings_of(driver, PATTERNS[name], token_delay=0) == []


@pytest.mark.parametrize("name", PITFALLS)
def test_a_pitfall_gives_its_finding(driver, sample, name):
    found = findings_of(driver, PITFALLS[name], fixed=False)
    assert [kind for kind, _ in found] == [PITFALLS[name].finding], found


@pytest.mark.parametrize("name", PITFALLS)
def test_a_fix_gives_no_finding(driver, sample, name):
    assert findings_of(driver, PITFALLS[name], fixed=True) == []
