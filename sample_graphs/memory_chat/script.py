"""The rules that stand in for a model in the chat with memory."""

import re

from langchain_core.messages import AIMessage, BaseMessage

from shared.scripted_model import bullets, calling

OPENINGS = {"name": "my name is", "home": "i live in", "job": "i work as", "hobby": "i (?:like|love)"}


def remember(messages: list[BaseMessage]) -> AIMessage:
    return calling("Facts", facts=_facts(messages[-1].text))


def reply(messages: list[BaseMessage]) -> AIMessage:
    if told := _facts(messages[-1].text):
        return AIMessage(f"I will remember your {' and your '.join(told)}.")
    if known := bullets(messages[0].text):
        return AIMessage("\n- ".join(["This is what I know about you:", *known]))
    return AIMessage("I know nothing about you yet. Tell me where you live, or what you like.")


def summarise(messages: list[BaseMessage]) -> AIMessage:
    earlier = messages[0].text.partition(": ")[2]
    said = [f"The user said “{message.text}”" for message in messages if message.type == "human"]
    return AIMessage(" ".join([earlier, *said]).strip())


def _facts(text: str) -> dict[str, str]:
    return {
        subject: found[1]
        for subject, opening in OPENINGS.items()
        if (found := re.search(rf"\b{opening} ([^.,!?]+?)(?: and i\b|[.,!]|$)", text, re.IGNORECASE))
    }
