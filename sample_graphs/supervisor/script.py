"""The rules that stand in for the supervisor and its workers."""

import re

from langchain_core.messages import AIMessage, BaseMessage

from shared.scripted_model import bullets, calling


def supervise(messages: list[BaseMessage]) -> AIMessage:
    question, reports = messages[-1].text.partition("\n")[0], " ".join(bullets(messages[-1].text))
    if re.search(r"sell|sold", question) and "seller" not in reports:
        return calling("Assignment", worker="sales", task=question)
    if re.search(r"stock|enough", question) and "stock" not in reports:
        found = re.search(r"seller is (the \w+)", reports)
        return calling("Assignment", worker="stock", task=f"Count {found[1]}." if found else question)
    return calling("Assignment", worker="done")


def rank(messages: list[BaseMessage]) -> AIMessage:
    return calling("Ranking", rank="worst" if re.search(r"worst|least", messages[-1].text) else "best")


def name(messages: list[BaseMessage]) -> AIMessage:
    products, task = messages[0].text.partition(": ")[2].split(", "), messages[-1].text.lower()
    return calling("Product", product=next((each for each in products if each in task), ""))


def answer(messages: list[BaseMessage]) -> AIMessage:
    return AIMessage(" ".join(bullets(messages[-1].text)) or "Ask me what sells, or what is in stock.")
