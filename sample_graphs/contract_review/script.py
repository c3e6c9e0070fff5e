"""The rules that stand in for a model in the contract review."""

import re

from langchain_core.messages import AIMessage, BaseMessage

from shared.scripted_model import bullets, calling

LEVELS = {"notices": "none", "payment": "low"}


def extract(messages: list[BaseMessage]) -> AIMessage:
    numbered = re.findall(r"^\d+\. \*\*(.+?)\.\*\* (.+)", messages[-1].text, re.MULTILINE)
    return calling("Clauses", clauses={name.lower(): text for name, text in numbered})


def flag(messages: list[BaseMessage]) -> AIMessage:
    names = [departure.partition(":")[0] for departure in bullets(messages[-1].text)]
    return calling("Risks", risks={name: LEVELS.get(name, "high") for name in names})
