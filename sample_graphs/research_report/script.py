"""The rules that stand in for the three roles. The writer cites its sources only when told to."""

import re

from langchain_core.messages import AIMessage, BaseMessage

from shared.scripted_model import bullets, calling

SOURCES = ("[papers]", "[news]", "[forum]")


def organise(messages: list[BaseMessage]) -> AIMessage:
    notes = bullets(messages[-1].text)
    points = [f"- {note}" for source in SOURCES for note in notes if note.endswith(source)]
    return AIMessage("\n".join(points) or "- No source covers this topic.")


def write(messages: list[BaseMessage]) -> AIMessage:
    brief, _, feedback = messages[-1].text.rpartition("Feedback:")
    topic, points = brief.splitlines()[0].removeprefix("Topic: "), bullets(brief)
    body = " ".join(points) if "Cite" in feedback else re.sub(r" \[\w+]", "", " ".join(points))
    return AIMessage(
        f"# {topic.capitalize()}\n\n{body}\n\nConclusion: the first point is the best supported."
    )


def review(messages: list[BaseMessage]) -> AIMessage:
    missing = [source for source in SOURCES if source not in messages[-1].text]
    return calling("Review", problems=[f"Cite {', '.join(missing)}."] if missing else [])
