"""The rules that stand in for a model in the contract review."""

import re

from langchain_core.messages import AIMessage, BaseMessage

from shared.scripted_model import bullets, calling

HARMLESS = ("notices",)


def extract(messages: list[BaseMessage]) -> AIMessage:
    numbered = re.findall(r"^\d+\. \*\*(.+?)\.\*\* (.+)", messages[-1].text, re.MULTILINE)
    return calling("Clauses", clauses={name.lower(): text for name, text in numbered})


def flag(messages: list[BaseMessage]) -> AIMessage:
    departures = [each for each in bullets(messages[-1].text) if not each.startswith(HARMLESS)]
    return calling("Risks", risks=[each[0].upper() + each[1:] for each in departures])
