"""The rules that stand in for a model that rates reviews."""

import re

from langchain_core.messages import AIMessage, BaseMessage

from shared.scripted_model import calling

UNHAPPY = r"\b(too|loud|late|broke|burns|wakes)\b"
SUBJECTS = {"noise": r"loud|quiet|whistle", "price": r"price|money|expensive", "delivery": r"arrived|parcel"}


def rate(messages: list[BaseMessage]) -> AIMessage:
    review = messages[-1].text.lower()
    about = next((subject for subject, words in SUBJECTS.items() if re.search(words, review)), "quality")
    return calling("Rating", mood="unhappy" if re.search(UNHAPPY, review) else "pleased", about=about)
