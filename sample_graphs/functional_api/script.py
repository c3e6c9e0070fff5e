"""The rule that stands in for a model that chooses a menu."""

from langchain_core.messages import AIMessage, BaseMessage

from shared.scripted_model import bullets, calling
from shared.search import keywords


def choose(messages: list[BaseMessage]) -> AIMessage:
    wish = keywords(messages[-1].text)
    fitting = [line.partition(":")[0] for line in bullets(messages[0].text) if wish & keywords(line)]
    return calling("Menu", dishes=fitting[:3])
