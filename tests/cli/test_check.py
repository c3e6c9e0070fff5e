import pytest

from inspector.debugger.preferences import Preferences

SHOP = """
from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

class State(TypedDict, total=False):
    mode: str
    items: list
    note: str

def first(state):
    if state["mode"] == "crash":
        raise ValueError("out of stock")
    if state["mode"] == "fault":
        return {"items": [{"api_key": "hunter2-hunter2"}]}
    return {"note": "The kettle was paid by card."}

def second(state):
    return {"items": ["tyres"], "note": "sent"}

graph = StateGraph(State).add_sequence([first, second]).add_edge(START, "first").compile()
"""


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "shop.py").write_text(SHOP)
    return tmp_path / "shop" / "shop.py"


def test_a_fault_fails_the_check_until_it_is_muted(cli, shop):
    (found,) = cli("check", shop, "--input", {"mode": "fault"}, "--thread", "t", status=1)
    assert (found["kind"], found["certainty"], found["key"]) == ("lost-write", "fault", "items")
    assert (found["nodes"], found["source"]["line"]) == (["first", "second"], 18)
    text = cli("check", shop, "--thread", "t", status=1, as_json=False)
    assert found["message"] in text and found["fix"] in text and "1 fault, 0 suspects" in text
    assert "hunter2" not in f"{found}{text}"
    assert "hunter2" in cli("check", shop, "--thread", "t", "--reveal", status=1, as_json=False)

    saved = Preferences(shop.parent, lambda change: None, remembered=True)
    saved.set("muted findings of shop", ["lost-write items"])
    assert "Left out 1 muted finding." in cli("check", shop, "--thread", "t", as_json=False)


def test_a_suspect_passes(cli, shop):
    assert [each["certainty"] for each in cli("check", shop, "--input", {"mode": "doubt"})] == ["suspect"]


def test_a_failed_run_does_not_pass(cli, shop):
    text = cli("check", shop, "--input", {"mode": "crash"}, status=1, as_json=False)
    assert "No findings" in text and "ValueError: out of stock" in text


def test_it_needs_something_to_check(cli, shop):
    assert "--input" in cli("check", shop, status=2)
    assert "no thread" in cli("check", shop, "--thread", "absent", status=2)
