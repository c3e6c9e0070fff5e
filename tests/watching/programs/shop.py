"""The graphs that the other programs watch."""

import operator
import threading
from dataclasses import dataclass
from typing import Annotated, Any

from langchain_core.language_models import GenericFakeChatModel
from langgraph.func import entrypoint, task
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import interrupt
from typing_extensions import TypedDict


class Order(TypedDict, total=False):
    amount: int
    log: Annotated[list, operator.add]
    lock: Any


@dataclass
class Till:
    api_key: str
    printer: Any


def chain(*nodes, context=None, **options):
    builder = StateGraph(Order, context_schema=context).add_sequence(nodes)
    return builder.add_edge(START, next(iter(builder.nodes))).compile(**options)


def price(state):
    return {"amount": state["amount"] * 2, "log": ["priced"], "misspelt": 1}


def greet(state):
    return {"log": [GenericFakeChatModel(messages=iter(["hello there"])).invoke("Greet.").content]}


def approve(state):
    return {"log": [interrupt("Approve?")]}


def ship(state):
    if state["amount"] < 0:
        raise ValueError("nothing to ship")
    return {"log": [f"shipped {state['amount']}"]}


def hold(state):
    return {"lock": threading.Lock()}


def stamp(state, runtime: Runtime[Till]):
    return {"log": [runtime.context.printer(len(runtime.context.api_key))]}


def announce(state, runtime: Runtime):
    runtime.stream_writer("halfway")


def refund(checkpointer):
    return chain(price, ("review", chain(greet, approve)), ship, checkpointer=checkpointer)


def functional(checkpointer):
    @task
    def double(number):
        return number * 2

    @entrypoint(checkpointer=checkpointer)
    def total(number):
        return double(number).result() + interrupt("Add?")

    return total
