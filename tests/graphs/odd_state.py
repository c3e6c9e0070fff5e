"""`make` writes the value that the input names, and `read` notes what it was given."""

import math
from dataclasses import dataclass

from langgraph.types import Send, interrupt
from parts import Inner, State, chain, parallel


class Touchy:
    def __repr__(self):
        raise RuntimeError("do not look at me")


class Mute(Exception):
    def __str__(self):
        raise RuntimeError("do not ask me")


@dataclass
class Box:
    names: set


def cycle():
    value = {"name": "loop"}
    value["self"] = value
    return value


def nested(levels):
    value = "core"
    for _ in range(levels):
        value = [value]
    return value


def array():
    import numpy

    return {"grid": numpy.arange(6).reshape(2, 3), "note": "old"}


def mute():
    raise Mute


VALUES = {
    "cycle": cycle,
    "deep": lambda: nested(200),
    "too deep": lambda: nested(5000),
    "huge": lambda: 10**5000,
    "touchy": Touchy,
    "mute": mute,
    "array": array,
    "surrogate": lambda: {"name": "caf\udce9"},
    "question": lambda: {"name": "café?"},
    "mixed": lambda: {
        "numbers": [math.nan, -math.inf, "nan", 2**64 - 1],
        "bytes": b"\xff\x00",
        "keys": {1: "a", "1": "b", None: "c", (1, 2): "d", b"k": "e", 2.5: "f"},
    },
}


def make(state):
    return {"x": VALUES[state["y"]](), "log": ["make"]}


def read(state):
    return {"y": ascii(state["x"])}


def surrogates():
    """They wait in the state, in a `Send` and in a finished task's writes while `inner` goes step by step."""
    odd = {"names": ["caf\udce9", Box({"\ud800 é\\", "why?"})], "plain": "caf?"}

    def note(key):
        return lambda state: {"log": [state[key] == odd]}

    inner = chain(Inner, a=lambda state: {}, b=lambda state: {}).compile()
    builder = parallel(make=lambda state: {"x": odd}, inner=lambda state: inner.invoke({}) and {})
    builder.add_node("join", note("x")).add_edge(["make", "inner"], "join")
    builder.add_node("sent", note("y")).add_conditional_edges("join", lambda state: Send("sent", {"y": odd}))
    builder.add_node("ask", lambda state: {"log": [state["x"] == odd, interrupt("?")]})
    return builder.add_edge("sent", "ask")


graph = chain(State, first=lambda state: {"log": ["first"]}, make=make, read=read).compile()
