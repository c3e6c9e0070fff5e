import json

import pytest

from inspector.model.errors import UserError
from inspector.model.input_list import Case, misses_of, read_cases
from inspector.model.secrets import Mask
from inspector.probe.description import GraphDescription, StateKey, Topology


def graph(**properties):
    keys = tuple(map(StateKey, (*properties, "order", "odd key")))
    return GraphDescription("bot", Topology(), keys, {"type": "object", "properties": properties})


ASKED = graph(question={"type": "string"})


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, description=ASKED):
        path = tmp_path / "inputs.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return read_cases(path, description)

    return write_and_read


def test_lines_keep_their_numbers_in_a_file_from_windows(read):
    text = '\ufeff{"question": "a\u2028b"}\r\n\r\n  \r\n{"input": {"question": "c"}, "name": "second"}\r\n'
    assert read(text.encode()) == (Case(1, {"question": "a\u2028b"}), Case(4, {"question": "c"}))


def test_expectations_name_keys_or_paths(read):
    (case,) = read({"question": "a", "expected": {"order.items[-1]": 1, "odd key": 2}})
    assert case == Case(1, {"question": "a"}, ((("order", "items", -1), 1), (("odd key",), 2)))


@pytest.mark.parametrize(
    ("line", "given", "expects"),
    [
        ({"input": "hi"}, {"input": "hi"}, False),
        ({"input": {"text": "hi"}}, {"input": {"text": "hi"}}, False),
        ({"input": "hi", "expected": {"order": 1}}, {"input": "hi"}, True),
        ({"input": {"input": "hi"}, "expected": {"order": 1}}, {"input": "hi"}, True),
    ],
)
def test_a_graph_may_have_a_key_called_input(read, line, given, expects):
    (case,) = read(line, graph(input={}))
    assert (case.input, bool(case.expected)) == (given, expects)


def test_a_graph_may_have_a_key_called_expected(read):
    assert read({"expected": 3}, graph(expected={})) == (Case(1, {"expected": 3}),)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (b'{"question": "a",}', "Line 3 is not JSON: column 18"),
        (b'{"question": 5}', "Line 3: question must be text."),
        (b'"words"', "Line 3: The value must be an object."),
        (b'{"questoin": "a"}', "Line 3: The graph's input has no key 'questoin'"),
        (b'{"input": {}, "expect": {}}', "Line 3: 'expect' is not known"),
        (b'{"input": {}, "expected": 4}', 'Line 3: "expected" must be an object'),
        (b'{"input": {}, "expected": {"oder": 4}}', "Line 3: The state has no key 'oder'"),
        (b'{"input": {}, "expected": {"order..a": 4}}', "Line 3: 'order..a' is not a path"),
        (b'{"question": "caf\xe9"}', "Line 3 of inputs.jsonl is not UTF-8"),
    ],
)
def test_a_bad_line_is_named(read, line, complaint):
    with pytest.raises(UserError) as caught:
        read(b'{"question": "fine"}\n\n' + line)
    assert complaint in str(caught.value)


def test_an_empty_file_and_a_json_list_are_refused(read):
    with pytest.raises(UserError, match="no list around them"):
        read([{"question": "a"}])
    with pytest.raises(UserError, match="holds no inputs"):
        read(b"\n")


def test_differences_are_named_by_their_innermost_path(read):
    expected = {
        "order": {"total": 3, "paid": True, "items": ["a", "b"], "api_key": "sk-first-one"},
        "odd key": None,
    }
    (case,) = read({"input": {}, "expected": expected})
    state = {"order": {"total": 3.0, "paid": 1, "items": ("a", "c"), "api_key": "sk-other-one"}}
    assert [each.describe(Mask()) for each in misses_of(case, state)] == [
        "order.paid: expected true, got 1",
        'order.items[1]: expected "b", got "c"',
        "order.api_key: expected ••••••••, got ••••••••",
        '["odd key"]: expected null, got nothing',
    ]


def test_a_file_past_the_limits_is_refused(read, tmp_path):
    assert len(read(b'{"question": "a"}\n\n' * 10_000)) == 10_000
    with pytest.raises(UserError, match="more than 10,000 inputs"):
        read(b"not even JSON\n" * 10_001)
    with (huge := tmp_path / "huge.jsonl").open("wb") as file:
        file.truncate(100 * 10**6 + 1)
    with pytest.raises(UserError, match="larger than 100 MB"):
        read_cases(huge, ASKED)
