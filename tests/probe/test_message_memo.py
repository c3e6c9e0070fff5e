from langchain_core.messages import AIMessage

from inspector.probe.message_memo import MessageMemo


def test_an_answer_is_kept_until_any_field_is_changed_in_place():
    asked = []
    memo = MessageMemo(lambda message: asked.append(message.name) or len(asked))
    message = AIMessage("Hi", tool_calls=[{"name": "find", "args": {"q": "a"}, "id": "1"}])
    assert (memo(message), memo(message)) == (1, 1)
    message.name = "writer"
    assert (memo(message), memo(message)) == (2, 2)
    message.tool_calls[0]["args"]["q"] = "b"
    assert memo(message) == 3
