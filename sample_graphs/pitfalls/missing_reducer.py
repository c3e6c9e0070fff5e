"""Without a reducer, each write to `messages` replaces the whole conversation."""

from typing import Annotated, Any

from langchain_core.messages import AIMessage, AnyMessage, convert_to_messages
from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph, add_messages
from pydantic import Field
from typing_extensions import TypedDict

from switch import Graph, Switch, is_fixed

EXAMPLE = Field(examples=["A table for two, please."])


class BrokenState(TypedDict):
    messages: Annotated[list[AnyMessage], EXAMPLE]


class FixedState(TypedDict):
    messages: Annotated[list[AnyMessage], EXAMPLE, add_messages]


def greet(state: Any) -> dict[str, Any]:
    return {"messages": [AIMessage("Welcome! One moment.")]}


def answer(state: Any) -> dict[str, Any]:
    asked = [message.text for message in convert_to_messages(state["messages"]) if message.type == "human"]
    return {"messages": [AIMessage(f"Noted: {asked[-1]}" if asked else "Sorry, what did you ask for?")]}


def make_graph(config: RunnableConfig) -> Graph:
    schema: Any = FixedState if is_fixed(config) else BrokenState
    builder = StateGraph(schema, context_schema=Switch)
    builder.add_sequence([greet, answer])
    builder.add_edge(START, "greet")
    builder.add_edge("answer", END)
    return builder.compile()
