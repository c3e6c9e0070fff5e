"""A router answers "Billing", but its path map knows only "billing"."""

from typing import Annotated, Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from pydantic import Field
from typing_extensions import TypedDict

from switch import Graph, Switch, is_fixed


class Input(TypedDict):
    ticket: Annotated[str, Field(examples=["I was charged twice."])]


class State(Input):
    team: str
    reply: str


def classify(state: State) -> dict[str, Any]:
    # Capitalised, as a model's one-word answer often is.
    return {"team": "Billing" if "charge" in state["ticket"] else "Support"}


def route_broken(state: State) -> str:
    return state["team"]


def route_fixed(state: State) -> str:
    return state["team"].lower()


def billing(state: State) -> dict[str, Any]:
    return {"reply": "Billing will check your invoice."}


def support(state: State) -> dict[str, Any]:
    return {"reply": "Support will call you back."}


def make_graph(config: RunnableConfig) -> Graph:
    route = route_fixed if is_fixed(config) else route_broken
    builder = StateGraph(State, input_schema=Input, context_schema=Switch)
    builder.add_node(classify)
    builder.add_node(billing)
    builder.add_node(support)
    builder.add_edge(START, "classify")
    builder.add_conditional_edges("classify", route, ["billing", "support"])
    builder.add_edge("billing", END)
    builder.add_edge("support", END)
    return builder.compile()
