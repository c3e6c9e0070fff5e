"""What the test graphs are built from."""

import operator
import time
from typing import Annotated, Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langgraph.config import get_config
from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict


class State(TypedDict, total=False):
    x: Any
    y: Any
    n: int
    log: Annotated[list, operator.add]


class Inner(TypedDict, total=False):
    x: Any
    y: Any
    seen: Annotated[list, operator.add]


def setting(name, default=None):
    return get_config()["configurable"].get(name, default)


def mark(name):
    """Notes in a file that a node really ran."""
    if path := setting("marks"):
        with open(path, "a") as file:
            file.write(f"{name}\n")


def logs(name, key="log", **update):
    def node(state):
        mark(name)
        return {key: [name], **update}

    return node


def chain(schema=State, /, **nodes):
    builder = StateGraph(schema).add_sequence(list(nodes.items()))
    return builder.add_edge(START, next(iter(nodes)))


def parallel(schema=State, /, **nodes):
    builder = StateGraph(schema)
    for name, node in nodes.items():
        builder.add_node(name, node).add_edge(START, name)
    return builder


class Talker(BaseChatModel):
    words: list[str]
    delay: float = 0

    @property
    def _llm_type(self):
        return "talker"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        return ChatResult(generations=[ChatGeneration(message=AIMessage("".join(self.words)))])

    def _stream(self, messages, stop=None, run_manager=None, **kwargs):
        for word in self.words:
            if self.delay:
                time.sleep(self.delay)
            yield ChatGenerationChunk(message=AIMessageChunk(word))
