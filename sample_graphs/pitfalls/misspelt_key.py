"""A node returns a key that the state does not have, and LangGraph drops it without a word."""

from typing import Annotated, Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from pydantic import Field
from typing_extensions import TypedDict

from switch import Graph, Switch, is_fixed


class Input(TypedDict):
    price: Annotated[float, Field(examples=[80])]


class State(Input):
    discount: float
    total: float


def coupon_broken(state: State) -> dict[str, Any]:
    return {"discuont": state["price"] / 4}


def coupon_fixed(state: State) -> dict[str, Any]:
    return {"discount": state["price"] / 4}


def checkout(state: State) -> dict[str, Any]:
    return {"total": state["price"] - state.get("discount", 0)}


def make_graph(config: RunnableConfig) -> Graph:
    builder = StateGraph(State, input_schema=Input, context_schema=Switch)
    builder.add_node("coupon", coupon_fixed if is_fixed(config) else coupon_broken)
    builder.add_node(checkout)
    builder.add_edge(START, "coupon")
    builder.add_edge("coupon", "checkout")
    builder.add_edge("checkout", END)
    return builder.compile()
