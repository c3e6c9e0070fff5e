import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.model.errors import UserError
from inspector.model.interrupts import check_answer, describe_answer, question
from inspector.model.secrets import MASK, Mask
from inspector.model.values import tagged
from tests.support.interrupts import (
    DELETE,
    FORM_REQUEST,
    MODES,
    REFUND,
    URL_REQUEST,
    PausedAgent,
    asking,
    batch_request,
    elicitation,
    inbox_request,
)

APPROVE = {"type": "approve"}


def edit(**action):
    return {"type": "edit", "edited_action": action}


def refusal(interrupt, answer):
    """The message, once the example in it has proved valid."""
    with pytest.raises(UserError) as caught:
        check_answer(interrupt, answer)
    problem, example = str(caught.value).split(" A valid answer: ")
    check_answer(interrupt, json.loads(example))
    return problem


def described(interrupt, answer):
    return describe_answer(replace(interrupt, status="answered", answer=answer), Mask())


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "decision",
    [
        APPROVE,
        APPROVE | {"by": "me"},
        {"type": "reject"},
        {"type": "reject", "message": "too high"},
        {"type": "reject", "message": None},
        {"type": "respond", "message": ""},
        {"type": "respond", "message": [{"type": "text", "text": "done"}]},
        {"type": "respond"},
        edit(name="refund", args={"order": "1", "amount": 80}),
        edit(name="delete_file", args={"path": "a"}),
        edit(name="refund", args={"order": "1"}),
        edit(name="refund"),
        edit(args={}),
        {"type": "edit"},
        {"type": "accept"},
        {"type": ["approve"]},
        {},
        "approve",
        None,
    ],
    ids=json.dumps,
)
def test_a_decision_passes_exactly_when_the_middleware_takes_it(mode, decision):
    agent = PausedAgent(mode, REFUND)
    (interrupt,) = agent.interrupts
    answer = {"decisions": [decision]} if mode == "batched" else decision
    try:
        agent.answer(interrupt, answer)
    except (ValueError, KeyError, TypeError):
        assert refusal(interrupt, answer)
    else:
        assert agent.is_finished
        check_answer(interrupt, answer)


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        ("yes", 'list of "decisions"'),
        ([APPROVE, APPROVE], 'list of "decisions"'),
        ({"decisions": [APPROVE]}, "needs 2 decisions (refund, delete_file), but has 1"),
        ({"decisions": [APPROVE, edit(name="delete_file", args={})]}, "Decision 2 on delete_file"),
        ({"decisions": [edit(name="refund", args="x"), APPROVE]}, '"edited_action" must hold'),
    ],
)
def test_a_bad_batch_says_what_is_wrong(answer, problem):
    assert problem in refusal(PausedAgent("batched", REFUND, DELETE).interrupts[0], answer)


def test_an_edit_must_fit_the_schema_of_the_review_config():
    schema = {"properties": {"n": {"type": "integer", "maximum": 5}}, "required": ["n"]}
    interrupt = asking(batch_request({"n": 1}, args_schema=schema))
    assert "n must be at most 5" in refusal(interrupt, {"decisions": [edit(name="act", args={"n": 6})]})


def test_one_config_may_serve_several_calls_of_a_tool():
    request = batch_request({}, ["reject"])
    request["action_requests"] *= 2
    assert '"reject"' in refusal(asking(request), {"decisions": [{"type": "reject"}, APPROVE]})


@pytest.mark.parametrize("wrap", [lambda request: request, lambda request: [request]])
def test_agent_inbox(wrap):
    interrupt = asking(wrap(inbox_request("accept", "edit", "respond")))
    edited = [{"type": "edit", "args": {"action": "send_email", "args": {"copies": 2}}}]
    for answer in ([{"type": "accept", "args": None}], [{"type": "response", "args": "Later"}], edited):
        check_answer(interrupt, answer)
    assert described(interrupt, edited) == "edited: copies = 2, to removed"
    assert "must be a list" in refusal(interrupt, {"type": "accept"})
    assert '"accept" or "edit" or "response"' in refusal(interrupt, [{"type": "ignore"}])
    assert "needs a text" in refusal(interrupt, [{"type": "response", "args": None}])
    assert '"action"' in refusal(interrupt, [{"type": "edit", "args": {"copies": 2}}])


def test_elicitation():
    interrupt = asking(elicitation(FORM_REQUEST, URL_REQUEST))

    def answer(**trip):
        return {"responses": {"trip": trip, "login": {"action": "accept"}}}

    check_answer(interrupt, answer(action="decline"))
    check_answer(interrupt, good := answer(action="accept", content={"city": "Oslo"}))
    assert described(interrupt, good) == 'trip accepted: {city: "Oslo"}; login accepted'
    assert question(interrupt, Mask()) == "2 requests from book"
    assert '"responses"' in refusal(interrupt, None)
    assert '"login" needs' in refusal(interrupt, {"responses": {"trip": {"action": "cancel"}}})
    assert '"action"' in refusal(interrupt, answer(action="approve"))
    assert "city is required" in refusal(interrupt, answer(action="accept"))
    assert "more must be" in refusal(interrupt, answer(action="accept", content={"city": "a", "more": {}}))


def test_a_response_schema_is_enforced():
    schema = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}
    check_answer(asking("Go?", schema), {"ok": False})
    assert refusal(asking("Go?", schema), {"ok": "no"}) == "ok must be true or false."


def test_an_example_that_does_not_fit_is_not_called_valid():
    with pytest.raises(UserError, match="outline"):
        check_answer(asking("Code?", {"type": "string", "pattern": "^[0-9]+$"}), 5)


@pytest.mark.parametrize(("answer", "text"), [(None, "null"), (False, "false"), ({}, "{}"), ("", '""')])
@pytest.mark.parametrize(
    "value",
    [
        "Go?",
        {"action_requests": [{"name": "a"}], "review_configs": []},
        {"type": "tool_approval", "name": "a", "args": {}},
        elicitation({"key": 1}),
        inbox_request(),
        [],
    ],
)
def test_other_payloads_take_any_answer(value, answer, text):
    check_answer(asking(value), answer)
    assert described(asking(value), answer) == text


@pytest.mark.parametrize(
    ("value", "title"),
    [
        ("Go\n on?", "Go on?"),
        ({"amount": 1, "question": "Refund?"}, "Refund?"),
        (tagged({"prompt": "Name?"}, "Ask"), "Name?"),
        ({"amount": 1}, "{amount: 1}"),
        (None, "Waiting for an answer"),
        ("x" * 500, "x" * 99 + "…"),
        (batch_request({"path": "a", "password": "hunter2"}), f'act(path="a", password={MASK})'),
    ],
)
def test_question(value, title):
    assert question(replace(asking(None), value=value), Mask()) == title


def test_describing_decisions():
    (one,) = PausedAgent("per_call", REFUND).interrupts
    assert described(one, APPROVE) == "approved"
    assert described(one, edit(name="refund", args={"order": "4471", "amount": 80})) == "edited: amount = 80"
    assert described(one, {"type": "reject", "message": "too high"}) == "rejected: too high"
    assert described(one, "nonsense") == '"nonsense"'
    (two,) = PausedAgent("batched", REFUND, DELETE).interrupts
    assert (
        described(two, {"decisions": [APPROVE, {"type": "reject"}]})
        == "refund approved; delete_file rejected"
    )


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 2) | st.sampled_from(["", "edit", "object", "#"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["type", "properties", "required", "$ref", "args"]), inner)
    ),
    max_leaves=5,
)


@st.composite
def damaged(draw, value):
    if not (value and isinstance(value, dict | list)) or draw(st.integers(0, 4)) == 0:
        return draw(JUNK)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    result = value.copy()
    result[key] = draw(damaged(value[key]))
    return result


@pytest.fixture(scope="module")
def specimens():
    real = [PausedAgent(mode, REFUND).interrupts[0] for mode in MODES]
    return [*real, asking([inbox_request("edit")]), asking(elicitation(FORM_REQUEST, URL_REQUEST))]


@given(st.data())
def test_damaged_payloads_never_crash(specimens, data):
    whole = data.draw(st.sampled_from(specimens))
    part = data.draw(st.sampled_from(["value", "response_schema"]))
    interrupt = replace(whole, **{part: data.draw(damaged(getattr(whole, part)))})
    answer = data.draw(JUNK)
    assert question(interrupt, Mask())
    assert described(interrupt, answer)
    try:
        check_answer(interrupt, answer)
    except UserError as error:
        assert " answer: " in str(error)
