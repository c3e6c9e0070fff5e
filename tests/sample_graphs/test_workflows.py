"""The samples that take one input and work through it."""

import json

import pytest
from pydantic import ValidationError

from inspector.project.bundled import SAMPLES
from tests.support.model_server import ModelServer

QUESTIONS = (SAMPLES / "question_answering" / "inputs.jsonl").read_text(encoding="utf-8").splitlines()


def test_a_report_is_rewritten_until_it_cites_its_sources(chat):
    state = chat("research_report").run({"topic": "heat pumps"})
    assert (state["drafts"], state["feedback"]) == (2, [])
    assert "installers are booked until spring. [news]" in state["report"]


def test_a_report_is_rewritten_at_most_twice(chat):
    state = chat("research_report").run({"topic": "cargo bikes"})
    assert state["drafts"] == 3
    assert state["report"].endswith("Unresolved: Cite [papers].")


def test_each_role_has_its_own_model_settings(chat):
    with ModelServer() as server:
        report = chat("research_report", model="small", review_model="large", base_url=server.url)
        report.run({"topic": "heat pumps"})
    settings = [(request.body["model"], request.body["temperature"]) for request in server.requests[:3]]
    assert settings == [("small", 0), ("small", 0.7), ("large", 0)]


def test_deep_research_plans_delegates_and_writes_files(chat):
    state = chat("deep_research").run({"question": "Compare solar and geothermal"})
    assert state["plan"] == [
        {"content": "Research solar", "status": "completed"},
        {"content": "Research geothermal", "status": "completed"},
    ]
    assert sorted(state["files"]) == ["/notes/geothermal.md", "/notes/solar.md", "/report.md"]
    assert "3 GWh" in state["report"]
    assert "74 degrees" in state["report"]


def test_a_person_edits_a_contracts_risks_before_it_is_archived(chat):
    review = chat("contract_review")
    paused = review.run({"contract": "cloud_hosting"})
    assert paused["risks"] == {"payment": "low", "liability": "high"}
    assert paused["__interrupt__"][0].value["payment"] == "says “7” in place of “30”"
    with pytest.raises(ValidationError):
        review.answer(paused, {"decision": "perhaps"})
    review.answer(paused, {"decision": "negotiate", "payment risk": "high"})
    assert review.store.get(("contracts",), "cloud_hosting").value == {
        "decision": "negotiate",
        "risks": {"payment": "high", "liability": "high"},
        "note": "",
    }


def test_missing_and_added_clauses_are_risks(chat):
    assert list(chat("contract_review").run({"contract": "catering"})["risks"]) == [
        "confidentiality",
        "exclusivity",
    ]


def test_a_contract_without_risks_asks_nobody(chat):
    review = chat("contract_review")
    assert "__interrupt__" not in review.run({"contract": "office_cleaning"})
    assert review.store.get(("contracts",), "office_cleaning").value["decision"] == "sign"


def test_map_reduce_rates_each_review_of_each_run(chat):
    thread = chat("map_reduce")
    assert [thread.run({"product": product})["summary"] for product in ("kettle", "toaster", "blender")] == [
        "4 of 6 reviewers are pleased. The commonest complaint is noise.",
        "1 of 4 reviewers are pleased. The commonest complaint is quality.",
        "Nobody has reviewed the blender.",
    ]


def test_the_supervisor_chooses_workers_afresh_for_each_question(chat):
    thread = chat("supervisor")
    assert thread.run({"question": "Do we have enough of our best seller in stock?"})["reports"] == [
        "The best seller is the kettle, at 42 a week.",
        "The kettle has 18 in stock, enough for 3 days.",
    ]
    state = thread.run({"question": "What is our worst seller?"})
    assert state["answer"] == "The worst seller is the grinder, at 4 a week."


def test_question_answering_meets_its_list_of_expectations(chat):
    thread = chat("question_answering")
    for case in map(json.loads, QUESTIONS):
        state = thread.run(case["input"])
        assert {key: state[key] for key in case["expected"]} == case["expected"], case


@pytest.mark.parametrize(
    ("question", "rewrites", "answer"),
    [
        ("Can I renew a loan?", 0, "twice"),
        ("What is the penalty for overdue novels?", 1, "0.20 a day"),
        ("Can I bring a dog?", 2, "does not say"),
    ],
)
def test_poor_retrieval_is_retried(chat, question, rewrites, answer):
    state = chat("question_answering").run({"question": question})
    assert state["rewrites"] == rewrites
    assert answer in state["answer"]


@pytest.mark.parametrize(("agreed", "olive_oil"), [(True, 80), (False, None)])
def test_the_functional_api_shops_once_the_menu_is_agreed(chat, agreed, olive_oil):
    dinner = chat("functional_api")
    plan = dinner.answer(dinner.run({"wish": "Something Italian", "guests": 4}), agreed)
    assert plan["menu"] == ["bruschetta", "risotto", "panna cotta"]
    assert plan["shopping"].get("olive oil") == olive_oil
