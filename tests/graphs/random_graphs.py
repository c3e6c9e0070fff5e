"""Seeded random graphs whose nodes depend on nothing but their input."""

import operator
import random
import zlib
from typing import Annotated

from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Send, interrupt
from typing_extensions import TypedDict

_MOST_WRITES = 14


def _extend(items, batches):
    return [*items, *(item for batch in batches for item in batch)]


def _schemas(with_deltas):
    from langgraph import channels

    trail = channels.DeltaChannel(_extend, snapshot_frequency=3) if with_deltas else operator.add
    shared = {"total": Annotated[int, operator.add], "best": Annotated[int, lambda old, new: max(old, new)]}
    state = TypedDict("State", {**shared, "log": Annotated[list, trail], "given": int}, total=False)
    return state, TypedDict("Given", {"given": int}), TypedDict("Result", shared)


def answer_to(question):
    return _hash(question) % 7


def _hash(*parts):
    return zlib.crc32(repr(parts).encode())


def build(configurable):
    async def idle(state):
        return None

    builder = _graph(random.Random(configurable["seed"]), configurable["deltas"], depth=0)
    # One async node, even one that never runs, makes the whole run async.
    return builder.add_node(idle) if configurable["seed"] % 3 == 0 else builder


def _graph(rng, with_deltas, depth):
    state, given, result = _schemas(with_deltas)
    builder = StateGraph(state, input_schema=given, output_schema=result if depth else state)
    names = [f"n{depth}{index}" for index in range(rng.randint(2, 3 if depth else 5))]
    builder.add_edge(START, names[0])
    joins = []
    if rng.random() < 0.3:
        builder.add_edge(START, names[1])
    for index, name in enumerate(names):
        later, way = (
            names[index + 1 :],
            rng.choice(["edge", "edge", "router", "loop", "send", "goto", "join"]),
        )
        if depth < 2 and way != "goto" and rng.random() < 0.25:
            node = _graph(rng, with_deltas, depth + 1).compile()
        else:
            node = _node(name, asks=rng.random() < 0.2, targets=later if way == "goto" else [])
        builder.add_node(name, node, defer=index > 1 and rng.random() < 0.15)
        if not later or way == "goto":
            continue
        if way == "edge":
            for target in {later[0], rng.choice(later)}:
                builder.add_edge(name, target)
        elif way == "join":
            joins.append(([names[index - 1], name] if index else name, later[0]))
        else:
            builder.add_conditional_edges(name, _router(name, way, names[: index + 1], later))
    for sources, target in joins:
        builder.add_edge(sources, target)
    return builder


def _node(name, *, asks, targets):
    def node(state):
        digest = _hash(name, state.get("given"), state.get("total"), state.get("log"))
        amount = interrupt(f"{name} {digest}") if asks else digest % 5
        update = {"log": [f"{name}:{amount}"], "total": amount + 1, "best": digest % 100}
        return Command(update=update, goto=targets[digest % len(targets)]) if targets else update

    return node


def _router(name, way, earlier, later):
    def route(state):
        digest = _hash(name, state.get("total"))
        if way == "send":
            return [Send(later[0], {"given": digest + index}) for index in range(1 + digest % 3)]
        if way == "loop" and state.get("total", 0) < _MOST_WRITES:
            return earlier[digest % len(earlier)]
        return [*later, END][digest % (len(later) + 1)]

    return route
