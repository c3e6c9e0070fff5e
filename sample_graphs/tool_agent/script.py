"""The rules that stand in for a model in the tool agent."""

import re
from itertools import takewhile

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from shared.scripted_model import call

OPERATOR_WORDS = {"plus": "+", "minus": "-", "times": "*", "×": "*", "divided by": "/", "÷": "/"}
OPERAND = r"[(-]*(?:\d+(?:\.\d+)?|\.\d+)(?:e-?\d+)?\)*"
ARITHMETIC = re.compile(rf"{OPERAND}(?:\s*(?:\*\*|//|[-+*/%^])\s*{OPERAND})+")
SMALL_TALK = re.compile(r"\W*(hello|hi|hey|help|thanks|thank you)?\W*")
ARITHMETIC_TALK = re.compile(r"\b(what|is|s|how much|and|calculate|compute|work out|please)\b|\W")


def respond(messages: list[BaseMessage]) -> AIMessage:
    results = list(takewhile(lambda message: isinstance(message, ToolMessage), reversed(messages)))
    if results:
        return AIMessage("\n\n".join(map(_report, reversed(results))))
    return _choose_tools(messages[-1].text.lower())


def _choose_tools(question: str) -> AIMessage:
    if SMALL_TALK.fullmatch(question):
        return AIMessage("Ask me about LangGraph, or give me some arithmetic.")
    question = re.sub(r"(?<=\d),(?=\d{3})", "", question)
    for word, symbol in OPERATOR_WORDS.items():
        question = re.sub(rf"(?<=[\d)])\s*{word}", f" {symbol}", question)
    calls = [call("calculate", expression=expression) for expression in ARITHMETIC.findall(question)]
    rest = ARITHMETIC.sub("", question)
    if ARITHMETIC_TALK.sub("", rest):
        calls.insert(0, call("search_documents", query=rest.strip(" ?.!")))
    return AIMessage("" if calls else "What would you like to know?", tool_calls=calls)


def _report(result: BaseMessage) -> str:
    if isinstance(result, ToolMessage) and result.status == "error":
        return f"The `{result.name}` tool failed. {result.text}"
    if result.name == "calculate":
        return f"That comes to **{result.text}**."
    best_passage, _, _ = result.text.partition("\n\n")
    return best_passage
