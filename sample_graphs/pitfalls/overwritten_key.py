"""Two nodes write one key, so the second wipes out the first before anything has read it."""

from typing import Annotated, Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from pydantic import Field
from typing_extensions import TypedDict

from switch import Graph, Switch, is_fixed


class Input(TypedDict):
    order_id: Annotated[str, Field(examples=["4471"])]


class State(Input):
    details: str
    delivery: str
    reply: str


def order(state: State) -> dict[str, Any]:
    return {"details": f"Order {state['order_id']} is a kettle, paid by card."}


def logistics_broken(state: State) -> dict[str, Any]:
    return {"details": "It was delivered on 3 May and signed for."}


def logistics_fixed(state: State) -> dict[str, Any]:
    return {"delivery": "It was delivered on 3 May and signed for."}


def reply(state: State) -> dict[str, Any]:
    return {"reply": f"{state['details']} {state.get('delivery', '')}".strip()}


def make_graph(config: RunnableConfig) -> Graph:
    builder = StateGraph(State, input_schema=Input, context_schema=Switch)
    builder.add_node(order)
    builder.add_node("logistics", logistics_fixed if is_fixed(config) else logistics_broken)
    builder.add_node(reply)
    builder.add_edge(START, "order")
    builder.add_edge("order", "logistics")
    builder.add_edge("logistics", "reply")
    builder.add_edge("reply", END)
    return builder.compile()
