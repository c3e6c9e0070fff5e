"""What the graphs for findings are built from. It needs nothing but LangGraph."""

import operator
from dataclasses import dataclass, field
from typing import Annotated, Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.graph import END, START, StateGraph, add_messages
from langgraph.prebuilt import ToolNode, tools_condition
from parts import chain
from pydantic import BaseModel
from typing_extensions import TypedDict


def newest(old, new):
    return old if new is None else new


def joined(old, new):
    return [*(old or []), *(new or [])]


def merged(old, new):
    return {**old, **new}


class Desk(TypedDict, total=False):
    text: Any
    items: Any
    status: Any
    n: int
    done: bool
    history: list
    log: Annotated[list, operator.add]
    notes: Annotated[list, joined]
    total: Annotated[int, operator.add]
    advice: Annotated[Any, newest]
    facts: Annotated[dict, merged]
    messages: Annotated[list, add_messages]


class Model(BaseModel):
    text: str = ""
    items: list = []
    n: int = 0
    log: Annotated[list, operator.add] = []


@dataclass
class Data:
    text: str = ""
    items: list = field(default_factory=list)
    n: int = 0
    log: Annotated[list, operator.add] = field(default_factory=list)


def line(**nodes):
    return chain(Desk, **nodes)


def gives(**update):
    return lambda state: update


def wired(edges, schema=Desk, **nodes):
    """`edges` reads "START>a a>b a+b>c"."""
    builder = StateGraph(schema)
    for name, node in nodes.items():
        builder.add_node(name, node)
    for edge in edges.replace("START", START).split():
        source, target = edge.split(">")
        builder.add_edge(source.split("+") if "+" in source else source, target)
    return builder


def looping(router, schema=Desk, **nodes):
    """Starts over while the router says so."""
    routes = {True: next(iter(nodes)), False: END}
    return chain(schema, **nodes).add_conditional_edges(list(nodes)[-1], router, routes)


class Scripted(BaseChatModel):
    """Says its replies in turn, and the last one for ever. A pair is a call to a tool."""

    replies: list
    said: int = 0

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        reply = self.replies[min(self.said, len(self.replies) - 1)]
        self.said += 1
        message = AIMessage(reply) if isinstance(reply, str) else asking(*reply, id=f"call{self.said}")
        return ChatResult(generations=[ChatGeneration(message=message)])


def asking(name, argument, id="call"):
    return AIMessage("", tool_calls=[{"name": name, "args": {"query": argument}, "id": id}])


@tool
def search(query: str):
    """Finds things."""
    if query == "crash":
        raise ConnectionError("the index is away")
    return "[]" if query == "nothing" else f"found {query}"


@tool
def send_note(query: str):
    """Sends a note."""


def agent(*replies, tools=(search, send_note), window=None):
    model = Scripted(replies=list(replies))

    def think(state):
        return {"messages": [model.invoke(state["messages"][window:])]}

    builder = wired("START>think tools>think", think=think, tools=ToolNode(tools, handle_tool_errors=True))
    return builder.add_conditional_edges("think", tools_condition)
