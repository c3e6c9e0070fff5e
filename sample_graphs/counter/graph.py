"""A loop with a reducer: each write replaces `count`, but is appended to `history`."""

import operator
from typing import Annotated, Any, Literal

from langgraph.graph import END, START, StateGraph
from pydantic import BaseModel, Field


class Input(BaseModel):
    count: int = Field(default=0, description="Where to start", examples=[0])
    target: int = Field(default=5, description="Where to stop", examples=[5, 20])


class State(Input):
    history: Annotated[list[int], operator.add] = []
    summary: str = ""


def increment(state: State) -> dict[str, Any]:
    count = state.count + 1
    return {"count": count, "history": [count]}


def report(state: State) -> dict[str, Any]:
    return {"summary": f"Counted to {state.count}."}


def check_target(state: State) -> Literal["below target", "done"]:
    return "below target" if state.count < state.target else "done"


builder = StateGraph(State, input_schema=Input)
builder.add_node(increment)
builder.add_node(report)
for source in (START, "increment"):
    builder.add_conditional_edges(source, check_target, {"below target": "increment", "done": "report"})
builder.add_edge("report", END)
graph = builder.compile(name="counter")
