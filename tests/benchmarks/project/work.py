"""The graphs that are timed. Each takes its size as `n`."""

import operator
from typing import Annotated

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import Send
from typing_extensions import TypedDict


class Model(BaseChatModel):
    word: str
    times: int

    @property
    def _llm_type(self):
        return "benchmark"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        return ChatResult(generations=[ChatGeneration(message=AIMessage(self.word * self.times))])

    def _stream(self, messages, stop=None, run_manager=None, **kwargs):
        for _ in range(self.times):
            yield ChatGenerationChunk(message=AIMessageChunk(self.word))


class Counting(TypedDict, total=False):
    n: int
    count: int
    results: Annotated[list, operator.add]


class Chat(MessagesState):
    n: int


def loop(schema, node, is_done):
    builder = StateGraph(schema).add_node("step", node).add_edge(START, "step")
    builder.add_conditional_edges("step", lambda state: END if is_done(state) else "step", ["step", END])
    return builder.compile().with_config(recursion_limit=1_000_000)


counter = loop(Counting, lambda state: {"count": state.get("count", 0) + 1}, lambda s: s["count"] >= s["n"])
tokens = loop(Chat, lambda state: {"messages": [Model(word="word ", times=state["n"]).invoke("Go")]}, bool)
chat = loop(
    Chat,
    lambda state: {
        "messages": [Model(word="Some words of a reply. " * 22, times=1).invoke(state["messages"])]
    },
    lambda state: len(state["messages"]) > state["n"],
)
fan_out = (
    StateGraph(Counting)
    .add_node("each", lambda state: {"results": [state["n"]]})
    .add_conditional_edges(START, lambda state: [Send("each", {"n": n}) for n in range(state["n"])], ["each"])
    .compile()
)
