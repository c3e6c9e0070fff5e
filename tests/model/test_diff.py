import copy
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from inspector.model.decoding import Decoder
from inspector.model.diff import ABSENT, Difference, diff, format_path, same
from inspector.model.values import Secret, tagged


def stored(value, decoder=None):
    kind, data = JsonPlusSerializer().dumps_typed(value)
    return (decoder or Decoder()).decode(data, kind)


def summary(before, after, **options):
    return [(format_path(each.path), each.kind) for each in diff(before, after, **options)]


def run(tag, answer="It costs 640.", order=7):
    return stored(
        [
            HumanMessage("How much?", id=f"{tag}1"),
            AIMessage(
                [{"type": "tool_use", "id": f"call{tag}", "name": "look_up"}],
                id=f"{tag}2",
                tool_calls=[{"id": f"call{tag}", "name": "look_up", "args": {"id": order}}],
                additional_kwargs={"tool_calls": [{"id": f"call{tag}", "function": {"name": "look_up"}}]},
            ),
            ToolMessage("640", tool_call_id=f"call{tag}", id=f"{tag}3"),
            AIMessage(answer, id=f"{tag}4", response_metadata={"request": tag}),
        ]
    )


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (1, 1.0),
        (1, True),
        (None, ABSENT),
        ([1] * 50, [1] * 49 + [True]),
        (dict.fromkeys(range(200), 0), dict.fromkeys(range(200), 0.0)),
        (tagged({"a": 1}, "Order"), tagged({"a": 1}, "Refund")),
        ([tagged("x", "UUID")] * 50, ["x"] * 50),
        (Secret(1), Secret(True)),
        (tagged([1, 2], "deque"), tagged([2, 1], "deque")),
    ],
)
def test_what_python_calls_equal_may_differ(a, b):
    assert not same(a, b)
    assert summary(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ([float("nan")], [float("nan")]),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
        (tagged([1, "a", [2]], "set"), tagged([[2], 1, "a"], "set")),
    ],
)
def test_order_without_meaning_and_nan_make_no_difference(a, b):
    assert same(a, b)
    assert summary(a, b) == []


def test_differences_name_their_place():
    before = {"order": {"items": [1, 2, {"price": 5}], "note": None}}
    after = {"order": {"items": [1, 2, {"price": 6}], "user-agent": "x"}}
    assert summary(before, after) == [
        ("order.items[2].price", "changed"),
        ("order.note", "removed"),
        ('order["user-agent"]', "added"),
    ]
    assert list(diff(ABSENT, None)) == [Difference((), "added", ABSENT, None)]


def test_records_are_followed_by_id():
    a, b, c = ({"id": name, "n": 0} for name in "abc")
    moved, changed = diff([a, b, c], [c | {"n": 1}, a, b])
    assert (moved.kind, moved.path, moved.origin) == ("moved", (0,), 2)
    assert changed == Difference((0, "n"), "changed", 0, 1)


def test_set_members_come_and_go():
    found = diff(tagged([1, 2, 3], "set"), tagged([4, 3, 1], "set"))
    assert [(each.before, each.after) for each in found] == [(2, ABSENT), (ABSENT, 4)]


def test_two_runs_line_up_although_their_ids_differ():
    assert same(run("a"), run("b"), ignore_volatile=True)
    assert summary(run("a"), run("b", "It costs 80."), ignore_volatile=True) == [("[3].content", "changed")]
    assert {kind for _, kind in summary(run("a"), run("b", "It costs 80."))} == {"changed"}


def test_ids_of_the_users_own_are_not_volatile():
    assert summary(run("a"), run("b", order=8), ignore_volatile=True) == [
        ("[1].tool_calls[0].args.id", "changed")
    ]
    assert not same({"id": 1}, {"id": 2}, ignore_volatile=True)


def test_a_question_does_not_turn_into_a_reply():
    assert summary(stored([HumanMessage("a")]), stored([AIMessage("b")])) == [
        ("[0]", "removed"),
        ("[0]", "added"),
    ]


def test_depth_is_no_limit():
    before, after = 1, 2
    for _ in range(2000):
        before, after = {"next": before}, {"next": after}
    assert not same(before, after)
    assert [len(each.path) for each in diff(before, after)] == [2000]


def test_long_lists_differ_only_where_they_do():
    decoder, chat = Decoder(), [HumanMessage(f"m{n}", id=str(n)) for n in range(1001)]
    numbers = list(range(100_001))
    cases = [
        (stored(chat[:-1], decoder), stored(chat, decoder), [("[1000]", "added")]),
        (stored(numbers[:-1]), stored(numbers), [("[100000]", "added")]),
        (numbers[:-1], numbers[1:], [("[0]", "removed"), ("[99999]", "added")]),
    ]
    reversal = diff(numbers, [-n - 1 for n in numbers])
    for before, after, expected in cases:
        assert summary(before, after) == expected
    assert len(list(islice(reversal, 50))) == 50


leaves = st.sampled_from([None, 0, 1, 1.0, True, "", "a", float("nan")])
values = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, max_size=6)
        | st.dictionaries(st.sampled_from(["id", "a", "role", "content"]), inner)
        | st.lists(inner, max_size=3).map(lambda items: tagged(items, "set"))
    ),
    max_leaves=12,
)


@given(values, values, st.booleans())
def test_there_are_differences_just_when_values_are_not_the_same(a, b, ignore):
    assert same(a, copy.deepcopy(a), ignore_volatile=ignore)
    assert same(a, b, ignore_volatile=ignore) == same(b, a, ignore_volatile=ignore)
    assert same(a, b, ignore_volatile=ignore) == (not summary(a, b, ignore_volatile=ignore))


numbers = st.lists(st.integers(0, 5), max_size=12) | st.lists(st.integers(0, 150), min_size=60, max_size=120)


@given(numbers, numbers)
def test_the_differences_rebuild_the_later_list(before, after):
    found = list(diff(before, after))
    gone = {each.path[0] if each.kind == "removed" else each.origin for each in found}
    rebuilt = [item for index, item in enumerate(before) if index not in gone]
    for each in sorted(found, key=lambda each: each.path):
        if each.kind == "changed":
            assert rebuilt[each.path[0]] == each.before
            rebuilt[each.path[0]] = each.after
        elif each.kind != "removed":
            rebuilt.insert(each.path[0], each.after)
    assert rebuilt == after
