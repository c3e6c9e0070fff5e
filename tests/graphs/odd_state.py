"""`make` writes the value that the input names, and `read` notes what it was given."""

import math

from parts import State, chain


class Touchy:
    def __repr__(self):
        raise RuntimeError("do not look at me")


class Mute(Exception):
    def __str__(self):
        raise RuntimeError("do not ask me")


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


graph = chain(State, first=lambda state: {"log": ["first"]}, make=make, read=read).compile()
