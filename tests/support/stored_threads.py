"""Threads that an application leaves in its store, and what any store must show of them.

`fill` runs on LangGraph 0.2 and later. As a script, this file fills the SQLite file that it is given.
"""

import operator
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Any, TypedDict

from langchain_core.messages import AIMessage
from langgraph.graph import START, StateGraph, add_messages
from langgraph.types import Command, Send, interrupt


class State(TypedDict, total=False):
    x: Any
    y: Any
    log: Annotated[list, operator.add]


class Chat(TypedDict):
    messages: Annotated[list, add_messages]


@dataclass
class Order:
    item: str
    price: float


def chain(*nodes, state=State):
    """A builder that runs functions, or (name, node) pairs, one after another."""
    builder, previous = StateGraph(state), START
    for node in nodes:
        name, node = node if isinstance(node, tuple) else (node.__name__, node)
        builder.add_node(name, node).add_edge(previous, name)
        previous = name
    return builder


def logs(name):
    return name, lambda state: {"log": [name]}


def first(state):
    return {"x": 1, "log": ["first"]}


def second(state):
    return {"y": state["x"] + 1, "log": ["second"]}


def ask(state):
    return {"y": interrupt({"question": "Go on?"})}


def ask_twice(state):
    return {"y": [interrupt("One?"), interrupt("Two?")]}


def fail(state):
    raise ValueError("no luck")


def ask_then_fail(state):
    fail(ask(state))


def routed():
    builder = chain(first).add_node(*logs("left")).add_node("right", lambda state: Command(goto="last"))
    builder.add_conditional_edges("first", lambda state: "right", ["left", "right"])
    return builder.add_node(*logs("last"))


def joined():
    builder = chain(first, logs("long"), logs("longer")).add_node("short", lambda state: {"y": 5})
    return builder.add_edge("first", "short").add_node(*logs("merge")).add_edge(["longer", "short"], "merge")


def fanned():
    builder = chain(first).add_node("work", lambda number: {"log": [number]})
    return builder.add_conditional_edges("first", lambda state: [Send("work", n) for n in range(3)], ["work"])


def nested(*inner):
    return chain(first, ("inner", chain(*inner).compile()), logs("last"))


def chat():
    return chain(("reply", lambda state: {"messages": [AIMessage("Hello")]}), state=Chat)


def flaky():
    attempts = Counter()

    def shaky(state):
        attempts["shaky"] += 1
        return fail(state) if attempts["shaky"] == 1 else {"y": "at last"}

    return chain(first, shaky)


GIVEN = {"x": 0}
HELLO = {"messages": [{"role": "user", "content": "Where is my order?"}]}


@dataclass
class Thread:
    """How a thread is made, then what its newest branch shows at its head."""

    build: Any
    inputs: list
    titles: list
    state: dict
    writers: dict
    status: str = "finished"
    next: tuple = ()
    # The node and the value of each interrupt that waits.
    waiting: list = field(default_factory=list)
    answers: list = field(default_factory=list)
    # The observed topology, where it is checked.
    edges: tuple = ()


THREADS = {
    "straight": Thread(
        lambda: chain(first, second),
        [GIVEN],
        ["input", "first", "second"],
        {"x": 1, "y": 2, "log": ["first", "second"]},
        {"x": ["first"], "y": ["second"], "log": ["second"]},
        edges=("__start__ first", "first second", "second __end__"),
    ),
    "routed": Thread(
        routed,
        [GIVEN],
        ["input", "first", "right", "last"],
        {"log": ["first", "last"]},
        {"log": ["last"]},
        edges=("__start__ first", "first right", "right last", "last __end__"),
    ),
    "joined": Thread(
        joined,
        [GIVEN],
        ["input", "first", "long, short", "longer", "merge"],
        {"y": 5},
        {"y": ["short"], "log": ["merge"]},
        edges=(
            *("__start__ first", "first long", "first short", "long longer"),
            *("longer merge", "short merge", "merge __end__"),
        ),
    ),
    "fanned": Thread(
        fanned,
        [GIVEN],
        ["input", "first", "work ×3"],
        {"log": ["first", 0, 1, 2]},
        {"log": ["work"]},
        edges=("__start__ first", "first work", "work __end__"),
    ),
    "nested": Thread(
        lambda: nested(second),
        [GIVEN],
        ["input", "first", "enter", "second", "inner", "last"],
        {"x": 1, "y": 2},
        {"x": ["first"], "y": ["inner:second"]},
    ),
    "chat": Thread(chat, [HELLO, HELLO], ["input", "reply"] * 2, {}, {"messages": ["reply"]}),
    "classes": Thread(
        lambda: chain(("order", lambda state: {"x": Order("tea", 2.5), "y": None})),
        [GIVEN],
        ["input", "order"],
        {"x": {"item": "tea", "price": 2.5}, "y": None},
        {"x": ["order"], "y": ["order"]},
    ),
    "asking": Thread(
        lambda: chain(first, ask),
        [GIVEN],
        ["input", "first"],
        {"x": 1},
        {"x": ["first"]},
        "paused",
        ("ask",),
        [("ask", {"question": "Go on?"})],
        edges=("__start__ first", "first ask"),
    ),
    "answered": Thread(
        lambda: chain(first, ask),
        [GIVEN, Command(resume="yes")],
        ["input", "first", "ask"],
        {"y": "yes"},
        {"y": ["ask"]},
        answers=["yes"],
    ),
    "asking again": Thread(
        lambda: chain(first, ask_twice),
        [GIVEN, Command(resume="one")],
        ["input", "first"],
        {"x": 1},
        {},
        "paused",
        ("ask_twice",),
        [("ask_twice", "Two?")],
        ["one"],
    ),
    "asking inside": Thread(
        lambda: nested(ask),
        [GIVEN],
        ["input", "first", "enter"],
        {"x": 1},
        {"x": ["first"]},
        "paused",
        ("inner:ask",),
        [("inner:ask", {"question": "Go on?"})],
    ),
    "failed after an answer": Thread(
        lambda: nested(ask_then_fail),
        [GIVEN, Command(resume="yes")],
        ["input", "first", "enter"],
        {"x": 1},
        {},
        "failed",
        ("inner:ask_then_fail",),
        answers=["yes"],
    ),
    "failed": Thread(
        lambda: chain(fail), [GIVEN], ["input"], {"x": 0}, {"x": ["input"]}, "failed", ("fail",)
    ),
    "retried": Thread(flaky, [GIVEN, None], ["input", "first", "shaky"], {"y": "at last"}, {"y": ["shaky"]}),
}


def config_of(thread):
    return {"configurable": {"thread_id": thread}}


def fill(saver):
    """Writes `THREADS`, then "breakpoint", "edited", "replayed" and "copied"."""
    for name, thread in THREADS.items():
        graph = thread.build().compile(saver)
        for given in thread.inputs:
            with suppress(ValueError):
                graph.invoke(given, config_of(name))

    routed().compile(saver, interrupt_before=["right"]).invoke(GIVEN, config_of("breakpoint"))

    graph = chain(first, second).compile(saver)

    def before_second(thread):
        graph.invoke(GIVEN, config_of(thread))
        return next(
            each.config for each in graph.get_state_history(config_of(thread)) if each.next == ("second",)
        )

    graph.invoke(None, graph.update_state(before_second("edited"), {"x": 10}, as_node="first"))
    graph.invoke(None, before_second("replayed"))
    graph.update_state(before_second("copied"), None, as_node="__copy__")
    graph.invoke(None, config_of("copied"))


if __name__ == "__main__":
    from langgraph.checkpoint.sqlite import SqliteSaver

    with SqliteSaver.from_conn_string(sys.argv[1]) as file:
        fill(file)
