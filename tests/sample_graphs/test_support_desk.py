import pytest

LARGE_REFUND = "Refund order 4471, the kettle arrived broken."


@pytest.fixture
def desk(chat):
    return chat("support_desk")


def reply(state):
    assert "__interrupt__" not in state
    return state["messages"][-1].text


@pytest.mark.parametrize(
    ("message", "intent", "amount", "expected"),
    [
        ("What did I pay for order 7315?", "order", None, "toaster, 89.00"),
        ("Where is my parcel for order 9920?", "delivery", None, "local depot"),
        ("Track order 12", "delivery", None, "no order 12"),
        ("I would like to return order 5208.", "refund", 36.5, "refund **36.50**"),
        ("Refund 6034", "refund", 500, "refund **500.00**"),
        ("Refund 80 of order 4471", "refund", 80, "refund **80.00**"),
        ("Refund $2,000 for order 5208", "refund", 36.5, "refund **36.50**"),
        ("Refund order 7315", "refund", None, "30 days"),
        ("Refund order 9920", "refund", None, "30 days"),
        ("Refund order 1111", "refund", None, "no order 1111"),
        ("I don't want a refund for order 5208", "other", None, "What do you need?"),
        ("你好", "other", None, "What do you need?"),
    ],
)
def test_routes_by_intent(desk, message, intent, amount, expected):
    state = desk.say(message)
    assert (state["intent"], state["amount"]) == (intent, amount)
    assert expected in reply(state)


@pytest.mark.parametrize(
    ("answer", "amount"),
    [
        ("yes", 640),
        (" Approve. ", 640),
        (True, 640),
        ({"approved": "yes"}, 640),
        ({"approved": True, "amount": 80}, 80),
        ('{"approved": true, "amount": 80.5}', 80.5),
        ("No", None),
        ("reject", None),
        (False, None),
        ({"approved": "false", "amount": 640}, None),
    ],
)
def test_a_large_refund_waits_for_a_decision(desk, answer, amount):
    paused = desk.say(LARGE_REFUND)
    assert paused["__interrupt__"][0].value["question"] == "Refund 640.00 for order 4471?"
    state = desk.answer(paused, answer)
    assert state["amount"] == amount
    assert reply(state).endswith(f"refund **{amount:.2f}**." if amount else "declined the refund.")


@pytest.mark.parametrize(
    "answer",
    [
        *[
            "maybe",
            "",
            "yes?",
            "not approved",
            "yes, but only 80",
            "{broken",
            None,
            1,
            [],
            {},
            {"amount": 80},
        ],
        *[{"approved": True, "amount": amount} for amount in (0, -5, 641, True, "lots", float("nan"))],
        {"approved": True, "amuont": 80},
    ],
    ids=repr,
)
def test_an_unclear_answer_is_asked_again(desk, answer):
    again = desk.answer(desk.say(LARGE_REFUND), answer)
    assert "yes or no" in again["__interrupt__"][0].value["hint"]
    assert "declined" in reply(desk.answer(again, "no"))


def test_editing_the_amount_skips_approval(desk):
    desk.say(LARGE_REFUND)
    desk.graph.update_state(desk.config, {"amount": 80}, as_node="after_sales")
    text = reply(desk.run(None))
    assert "refund **80.00**" in text
    assert "supervisor" not in text


def test_nothing_leaks_into_the_next_turn(desk):
    declined = desk.answer(desk.say(LARGE_REFUND), {"approved": False, "note": "It was dropped."})
    assert "It was dropped." in reply(declined)
    state = desk.say("Then refund order 5208")
    assert len(state["facts"]) == 2
    assert "36.50" in reply(state)
    assert "declined" not in reply(state)
    state = desk.say("Thanks!")
    assert (state["order_id"], state["amount"], state["facts"]) == ("", None, [])
    assert [message.type for message in state["messages"]] == ["human", "ai"] * 3


def test_follows_a_conversation(desk):
    assert "need the order number" in reply(desk.say("I want a refund"))
    assert desk.say("It is 5208")["amount"] == 36.5
    assert "parcel locker" in reply(desk.say("Where was it delivered?"))
