"""A loop waits for a short headline, but each round starts from the original and so gets no nearer."""

from typing import Annotated, Any, Literal

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from pydantic import Field
from typing_extensions import TypedDict

from switch import Graph, Switch, is_fixed

MOST_WORDS = 4


class Input(TypedDict):
    original: Annotated[str, Field(examples=["Town opens new bridge after years of delay"])]


class State(Input):
    headline: str
    words: int


def shorten_broken(state: State) -> dict[str, Any]:
    return {"headline": state["original"].rsplit(" ", 1)[0]}


def shorten_fixed(state: State) -> dict[str, Any]:
    return {"headline": state.get("headline", state["original"]).rsplit(" ", 1)[0]}


def measure(state: State) -> dict[str, Any]:
    return {"words": len(state["headline"].split())}


def check(state: State) -> Literal["too long", "fits"]:
    return "too long" if state["words"] > MOST_WORDS else "fits"


def make_graph(config: RunnableConfig) -> Graph:
    builder = StateGraph(State, input_schema=Input, context_schema=Switch)
    builder.add_node("shorten", shorten_fixed if is_fixed(config) else shorten_broken)
    builder.add_node(measure)
    builder.add_edge(START, "shorten")
    builder.add_edge("shorten", "measure")
    builder.add_conditional_edges("measure", check, {"too long": "shorten", "fits": END})
    # LangGraph's own limit is about 10,000 steps.
    return builder.compile().with_config(recursion_limit=16)
