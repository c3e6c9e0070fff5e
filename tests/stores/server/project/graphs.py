"""The graphs that the tests' Agent Server serves."""

import asyncio
import operator
from dataclasses import dataclass
from typing import Annotated, Literal

from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.runnables import RunnableConfig
from langgraph.config import get_stream_writer
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, Send, interrupt
from pydantic import BaseModel
from typing_extensions import TypedDict


class State(TypedDict, total=False):
    n: int
    text: str
    log: Annotated[list, operator.add]


def logs(name):
    return lambda state: {"log": [name]}


def sequence(schema=State, **nodes):
    builder = StateGraph(schema).add_sequence(list(nodes.items()))
    return builder.add_edge(START, next(iter(nodes))).compile()


chain = sequence(a=lambda state: {"n": state["n"] + 1, "log": ["a"]}, b=logs("b"), c=logs("c"))
asking = sequence(a=logs("a"), ask=lambda state: {"log": [interrupt("Go on?")]}, c=logs("c"))
twice = sequence(ask=lambda state: {"log": [interrupt("First?"), interrupt("Second?")]})
failing = sequence(a=logs("a"), divide=lambda state: {"n": 6 // state["n"]})


class Inner(TypedDict, total=False):
    n: int
    text: str


def double(state):
    return {"n": state["n"] * 2}


def confirm(state):
    return {"text": interrupt("Inner?")} if state["n"] > 100 else {"text": "small"}


nested = sequence(
    a=logs("a"), outer=sequence(Inner, double=double, deep=sequence(Inner, confirm=confirm)), c=logs("c")
)
_hidden = {"graph": sequence(Inner, double=double, confirm=confirm)}
hidden = sequence(call=lambda state: _hidden["graph"].invoke({"n": state["n"]}))

routed = StateGraph(State).add_node("look", logs("look")).add_edge(START, "look")
routed.add_node("big", logs("big")).add_node("small", logs("small"))
routed.add_conditional_edges("look", lambda state: state["n"] > 9, {True: "big", False: "small"})


def jump(state) -> Command[Literal["land"]]:
    return Command(update={"log": ["jump"]}, goto="land")


jumping = StateGraph(State).add_node(jump).add_edge(START, "jump")
jumping.add_node("land", lambda state: {"log": [f"land {state['n']}"]})

fan = StateGraph(State).add_node("work", lambda item: {"log": [item["n"]]})
fan.add_conditional_edges(START, lambda state: [Send("work", {"n": n}) for n in range(state["n"])], ["work"])

both = StateGraph(State).add_edge(START, "left").add_edge(START, "right")
both.add_node("left", lambda state: {"log": [interrupt("Left?")]})
both.add_node("right", lambda state: {"log": [interrupt("Right?")]})

joining = StateGraph(State).add_sequence([("long", logs("long")), ("longer", logs("longer"))])
joining.add_node("short", logs("short")).add_node("merge", lambda state: {"text": interrupt("Merge?")})
joining.add_edge(START, "long").add_edge(START, "short").add_edge(["longer", "short"], "merge")

loop = StateGraph(State).add_node("count", lambda state: {"n": state["n"] - 1}).add_edge(START, "count")
loop.add_conditional_edges("count", lambda state: "count" if state["n"] else END, ["count", END])


async def wait(state, runtime: Runtime):
    """Goes on when the Store has an item named as the state's text."""
    get_stream_writer()("waiting")
    while not await runtime.store.aget(("gates",), state["text"]):
        await asyncio.sleep(0.02)
    return {"log": ["wait"]}


gated = sequence(a=logs("a"), wait=wait, c=logs("c"))


async def reply(state):
    get_stream_writer()({"thinking": True})
    return {"messages": [await GenericFakeChatModel(messages=iter(["Hello there, friend"])).ainvoke("hi")]}


chat = sequence(MessagesState, reply=reply)


@dataclass
class Context:
    greeting: str = "Hi"


def greet(state, config: RunnableConfig, runtime: Runtime[Context]):
    return {"text": f"{runtime.context.greeting} {config['configurable'].get('name')}"}


settings = StateGraph(State, context_schema=Context).add_node(greet).add_edge(START, "greet")


class Order(BaseModel):
    price: int


class Shop(TypedDict, total=False):
    order: Order
    total: int


typed = sequence(
    Shop, make=lambda state: {"order": Order(price=3)}, add=lambda state: {"total": state["order"].price}
)


class Highest(TypedDict, total=False):
    # Its type has no empty value, so nothing in its history shows the reducer.
    n: Annotated[int | None, lambda old, new: max(old, new)]
    text: str


highest = sequence(Highest, show=lambda state: {"text": str(state["n"])})


@task
def square(n):
    return n * n


@entrypoint()
def functional(given: dict):
    return {"square": square(given["n"]).result()}
