"""Graphs that are each large in one way. All take their size as `n`, and write `value`."""

import operator
from typing import Annotated

from langchain_core.language_models import GenericFakeChatModel
from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph, add_messages
from langgraph.types import Command, Send, interrupt
from typing_extensions import TypedDict


def state(value_type, **others):
    return TypedDict("State", {"n": int, "count": int, "value": value_type, **others}, total=False)


def loop(schema, update, steps=None):
    def step(state):
        return {"count": state.get("count", 0) + 1, **update(state)}

    def route(state):
        return END if state["count"] >= (steps or state["n"]) else "step"

    builder = StateGraph(schema).add_node("step", step).add_edge(START, "step")
    return builder.add_conditional_edges("step", route, ["step", END]).compile()


def reply(words):
    return GenericFakeChatModel(messages=iter(["word " * words])).invoke("Go")


def revise(state):
    return {
        "value": state.get("value", "Some text. " * (state["n"] // 11)) + f"Revision {state.get('count')}."
    }


def add_records(state):
    known = len(state["value"])
    return {"value": [{"id": known + at, "name": f"item {at}"} for at in range(10 if known else state["n"])]}


def write_every_key(state):
    return dict.fromkeys(("value", *_KEYS), f"written at {state.get('count')}")


def chatter(state):
    for number in range(100):
        get_stream_writer()({"progress": number})
    print(f"Step {state.get('count')} is done.")
    return {"value": reply(100).content[:20] + str(state.get("count"))}


def complete_graph():
    def hop(state):
        count = state.get("count", 0) + 1
        goto = END if count >= state["n"] else names[count * count % 29]
        return Command(update={"count": count, "value": count}, goto=goto)

    names = [f"node_{number}" for number in range(30)]
    builder = StateGraph(state(int)).add_edge(START, names[0])
    for name in names:
        builder.add_node(name, hop, destinations=(*(each for each in names if each != name), END))
    return builder.compile()


_KEYS = [f"key_{number}" for number in range(497)]
_GROWING = state(Annotated[list, operator.add])

chat = loop(state(Annotated[list, add_messages]), lambda state: {"value": [reply(20)]})
counter = loop(state(int), lambda state: {"value": state.get("count", 0)})
text = loop(state(str), revise, steps=5)
records = loop(_GROWING, add_records, steps=10)
keys = loop(state(str, **dict.fromkeys(_KEYS, str)), write_every_key)
chatty = loop(state(str), chatter)
asking = loop(state(str), lambda state: {"value": interrupt(f"Approve order {state['n']}?")}, steps=1)
complete = complete_graph()
sends = (
    StateGraph(_GROWING)
    .add_node("each", lambda state: {"value": [state["n"]]})
    .add_conditional_edges(START, lambda state: [Send("each", {"n": n}) for n in range(state["n"])], ["each"])
    .compile()
)
