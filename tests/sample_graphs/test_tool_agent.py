import pytest


@pytest.mark.parametrize(
    ("question", "tools", "expected"),
    [
        ("What does a reducer do?", ["search_documents"], "A reducer decides"),
        ("How do I fork?", ["search_documents"], "checkpoints.md"),
        ("Who sells bananas?", ["search_documents"], "No document matches"),
        ("What is (17 + 25) * 12?", ["calculate"], "**504**"),
        ("What's 1,200 divided by 8?", ["calculate"], "**150**"),
        ("0.1 + 0.2", ["calculate"], "**0.3**"),
        ("2^64", ["calculate"], "**18446744073709551616**"),
        (
            "How do I resume after an interrupt, and what is 2 ** 16?",
            ["search_documents", "calculate"],
            "resume=",
        ),
        ("Hello!", [], "Ask me"),
        ("", [], "Ask me"),
    ],
)
def test_picks_tools_and_answers_from_their_results(chat, question, tools, expected):
    messages = chat("tool_agent").say(question)["messages"]
    assert [message.name for message in messages if message.type == "tool"] == tools
    assert expected in messages[-1].text


def test_a_tool_error_is_reported_and_the_chat_goes_on(chat):
    agent = chat("tool_agent")
    *_, result, answer = agent.say("9 ** 9 ** 9")["messages"]
    assert result.status == "error"
    assert "too large" in answer.text
    messages = agent.say("6 times 7")["messages"]
    assert len(messages) == 8
    assert messages[-1].text == "That comes to **42**."


@pytest.mark.parametrize(("expression", "value"), [("-2 ** 2", -4), ("7 // 2 + 7 % 2", 4), (" 9 ** 0.5", 3)])
def test_calculator(sample, expression, value):
    assert sample("tool_agent.calculator").evaluate(expression) == value


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("abs(-1)", "Only numbers"),
        ("'a' * 3", "Only numbers"),
        ("1 << 99", "Only numbers"),
        ("1 +", "not an arithmetic"),
        ("1 / 0", "zero"),
        ("(-8) ** 0.5", "domain|negative"),
        ("(10 ** 300) ** 300", "too large"),
        ("1e308 * 10", "too large"),
        ("-" * 5000 + "1", "longer"),
    ],
    ids=lambda text: text[:20],
)
def test_calculator_refuses(sample, expression, reason):
    with pytest.raises(ValueError, match=reason):
        sample("tool_agent.calculator").evaluate(expression)
