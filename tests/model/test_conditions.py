import pytest

from inspector.model.conditions import Condition
from inspector.model.errors import UserError
from inspector.model.secrets import Mask

STATE = {
    "order": {"items": [{"price": 3}, {"price": 9}], "user-agent": "Curl", "_note": 1},
    "amount": None,
    "api_key": "open sesame",
    "many": list(range(5000)),
}


def holds(text):
    return Condition(text).holds(STATE, {"order": {"items": []}}, Mask())


@pytest.mark.parametrize(
    "text",
    [
        "len(order.items) > len(prev.order.items)",
        "order.items[-1].price == 9 and order['user-agent'].lower().startswith('curl')",
        "sum(item.price for item in order.items) * 2 == 24",
        "order._note == order.get('_note')",
        "len(order.items[1:]) == 1 and 'items' in order.keys()",
        "amount is None and not amount > 500",
        "order.missing > 1 or order.items[7].price + 1 > 0 or amount != prev.amount",
        "not order.__class__ and not order.items.append",
    ],
)
def test_conditions_read_fields(text):
    assert holds(text)


def test_a_state_without_its_keys_never_matches():
    assert not holds("status != 'ok'")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("order ==", "Not a path or a condition"),
        ("amount = 1", "Not a path or a condition"),
        ("print(order)", "cannot call"),
        ("order.items.pop()", "cannot call"),
        ("9 ** 9 ** 9", "cannot use"),
        ("f'{amount:>999999999}'", "cannot use"),
        ("'a' * 1000000000", "Only numbers"),
        ("any(sorted(many + many + many) == 1 for a in many for b in many)", "too long|too many"),
        ("len(str([many for each in many])) > 0", "too long"),
        ("order.items > 1", "TypeError"),
        ("api_key.startswith('o')", "secret"),
    ],
)
def test_what_is_wrong_or_costly_is_an_error(text, complaint):
    with pytest.raises(UserError, match=complaint):
        holds(text)
