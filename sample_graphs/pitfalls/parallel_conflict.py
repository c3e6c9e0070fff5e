"""Two nodes of one step write a key that has no reducer, and LangGraph cannot choose between them."""

import operator
from typing import Annotated, Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from pydantic import Field
from typing_extensions import TypedDict

from switch import Graph, Switch, is_fixed


class Input(TypedDict):
    kilometres: Annotated[int, Field(examples=[300])]


class BrokenState(Input):
    offers: list[tuple[float, str]]
    choice: str


class FixedState(Input):
    offers: Annotated[list[tuple[float, str]], operator.add]
    choice: str


def train(state: Input) -> dict[str, Any]:
    return {"offers": [(state["kilometres"] / 5, "train")]}


def coach(state: Input) -> dict[str, Any]:
    return {"offers": [(15 + state["kilometres"] / 10, "coach")]}


def cheapest(state: Any) -> dict[str, Any]:
    price, name = min(state["offers"])
    return {"choice": f"Take the {name}, for {price:.2f}."}


def make_graph(config: RunnableConfig) -> Graph:
    schema: Any = FixedState if is_fixed(config) else BrokenState
    builder = StateGraph(schema, input_schema=Input, context_schema=Switch)
    builder.add_node(train)
    builder.add_node(coach)
    builder.add_node(cheapest)
    builder.add_edge(START, "train")
    builder.add_edge(START, "coach")
    builder.add_edge(["train", "coach"], "cheapest")
    builder.add_edge("cheapest", END)
    return builder.compile()
