"""The rules that stand in for a model in question answering."""

from langchain_core.messages import AIMessage, BaseMessage

from shared.scripted_model import bullets, calling
from shared.search import keywords

HANDBOOK_WORDS = {
    "penalty": "fine",
    "overdue": "late",
    "novel": "book",
    "movie": "film",
    "extend": "renew",
    "kid": "children",
    "sign": "join",
    "internet": "wifi",
    "weekend": "saturday",
    "misplaced": "lost",
    "photocopy": "print",
    "price": "cost",
}


def rewrite(messages: list[BaseMessage]) -> AIMessage:
    return AIMessage(" ".join(sorted(HANDBOOK_WORDS.get(word, word) for word in keywords(messages[-1].text))))


def answer(messages: list[BaseMessage]) -> AIMessage:
    source, _, passage = bullets(messages[0].text)[0].partition(": ")
    return calling("Answer", answer=passage, source=source)
