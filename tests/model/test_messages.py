import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, RemoveMessage, ToolMessage

from inspector.model.messages import (
    Image,
    ToolCall,
    Usage,
    is_message,
    is_message_list,
    parse_message,
    streamed_message,
)
from inspector.model.values import tagged


def parsed(message):
    return parse_message(tagged(message.model_dump(), type(message).__name__))


def test_a_reply_gives_its_calls_model_and_tokens():
    message = parsed(
        AIMessage(
            [
                {"type": "text", "text": "Looking"},
                {"type": "tool_use", "id": "1", "name": "find", "input": {}},
            ],
            id="m",
            tool_calls=[{"id": "1", "name": "find", "args": {"q": 1}}],
            invalid_tool_calls=[{"id": "2", "name": "add", "args": "{oops", "error": "Not JSON"}],
            response_metadata={"model_name": "small"},
            usage_metadata={"input_tokens": 3, "output_tokens": 4, "total_tokens": 7},
        )
    )
    assert (message.id, message.role, message.text, message.model) == ("m", "assistant", "Looking", "small")
    assert message.tool_calls == (ToolCall("1", "find", {"q": 1}), ToolCall("2", "add", "{oops", "Not JSON"))
    assert message.tokens == Usage(3, 4, 7)


def test_chunks_results_and_removals():
    assert parsed(AIMessageChunk("a")).role == "assistant"
    assert parsed(RemoveMessage(id="x")).role == "remove"
    result = parsed(ToolMessage("no", tool_call_id="1", status="error"))
    assert (result.role, result.tool_call_id, result.failed) == ("tool", "1", True)


@pytest.mark.parametrize(
    "value", [["user", "hi"], {"role": "user", "content": "hi"}, {"type": "human", "content": "hi"}]
)
def test_shorthand(value):
    assert is_message(value)
    assert is_message_list([value])
    assert parse_message(value) == parse_message("hi")


@pytest.mark.parametrize(
    "value", [[], ["a", "b"], [{"type": "pdf", "content": "x"}], [{"role": "admin"}], "hi"]
)
def test_other_lists_are_not_conversations(value):
    assert not is_message_list(value)


def test_openai_calls_are_parsed():
    call = {"id": "1", "type": "function", "function": {"name": "add", "arguments": '{"a": 1}'}}
    message = parse_message({"role": "assistant", "content": None, "tool_calls": [call]})
    assert message.tool_calls == (ToolCall("1", "add", {"a": 1}),)


@pytest.mark.parametrize(
    "message",
    [
        AIMessage([{"type": "reasoning", "reasoning": "hm"}]),
        AIMessage([{"type": "thinking", "thinking": "hm", "signature": "s"}]),
        AIMessage([{"type": "reasoning", "summary": [{"type": "summary_text", "text": "hm"}]}]),
        AIMessage([{"type": "reasoning_content", "reasoning_content": {"text": "hm"}}]),
        AIMessage("", additional_kwargs={"reasoning_content": "hm"}),
    ],
)
def test_reasoning(message):
    assert (parsed(message).reasoning, parsed(message).text) == ("hm", "")


def test_images_and_other_blocks():
    blocks = [
        {"type": "image", "base64": "QQ==", "mime_type": "image/png"},
        {"type": "image", "source": {"type": "base64", "data": "QQ=="}},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,QQ=="}},
        {"type": "image_url", "image_url": "http://127.0.0.1/a.png"},
        {"type": "image", "file_id": "f1"},
        {"type": "file", "file": {"filename": "a.pdf"}},
    ]
    message = parsed(HumanMessage(blocks))
    assert message.images == (*[Image(base64="QQ==")] * 3, Image(url="http://127.0.0.1/a.png"))
    assert message.attachments == ("image: f1", "file: a.pdf")


def test_a_streamed_message_keeps_partial_arguments():
    message = streamed_message("m", "agent", "Hi", "", [("add", '{"a"')])
    assert (message.streaming, message.node, message.tool_calls[0].args) == (True, "agent", '{"a"')


WORDS = st.sampled_from(
    [
        *("type", "content", "text", "image", "source", "reasoning", "summary", "tool_calls", "function"),
        *("args", "usage_metadata", "additional_kwargs", "non_standard", "value", "tool_use", "id", "user"),
    ]
)
VALUES = st.recursive(
    st.none() | st.integers() | st.binary(max_size=2) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=12,
)


@given(VALUES, st.dictionaries(WORDS, VALUES, max_size=3))
def test_malformed_values_never_raise(content, fields):
    assert isinstance(parse_message(content).text, str)
    assert parse_message(fields | {"role": "user", "content": content}).role == "user"
