"""Graphs whose values show who wrote them."""

import operator
import random
from typing import Annotated, Any

from langchain_core.messages import AIMessage, RemoveMessage
from langgraph.graph import START, MessagesState, StateGraph, add_messages
from langgraph.types import Command, Overwrite, Send, interrupt
from parts import chain, logs, parallel
from typing_extensions import TypedDict


class Shop(TypedDict, total=False):
    order: dict
    messages: Annotated[list, add_messages]
    log: Annotated[list, operator.add]
    notes: Annotated[dict, operator.or_]
    latest: Annotated[str, lambda old, new: new]
    x: Any


def signed(configurable):
    """Each text that a node writes begins with the node's id and a space."""
    return _stages(random.Random(configurable["seed"]), "")


def _stages(rng, owner, *, is_parallel=False):
    # What a subgraph hands back must neither collide nor be appended twice.
    keys = ["messages", "notes", "latest", *([] if is_parallel else ["order"]), *([] if owner else ["log"])]
    builder = StateGraph(TypedDict("Part", {key: Shop.__annotations__[key] for key in keys}, total=False))
    previous = [START]
    for stage in range(rng.randint(1, 3) if owner else 9):
        names = [f"n{stage}{index}" for index in range(rng.choice([1, 1, 2, 3]))]
        shares = is_parallel or len(names) > 1
        for name in names:
            if owner.count(":") < 2 and rng.random() < 0.15:
                builder.add_node(name, _stages(rng, f"{owner}{name}:", is_parallel=shares).compile())
            else:
                usable = [key for key in keys if key != "order" or not shares]
                builder.add_node(
                    name, _signer(owner + name, rng.random(), usable, is_alone=not (owner or shares))
                )
            builder.add_edge(previous if len(previous) > 1 else previous[0], name)
        previous = names
    return builder


def _signer(node, seed, keys, *, is_alone):
    def write(state):
        rng, text = random.Random(seed), f"{node} {seed:.4f}"
        order, messages = state.get("order", {}), state["messages"]
        items = [dict(each) for each in order.get("items", [])]
        if items and rng.random() < 0.6:
            rng.choice(items)["price"] = text
        else:
            items.append({"name": text, "price": text})
        said = [AIMessage(text)]
        if messages and is_alone:
            old = rng.choice(messages).id
            said = rng.choice([said, [AIMessage(text, id=old)], [RemoveMessage(old)], messages])
        choices = {
            "order": rng.choice([order, {**order, "items": items}, {**order, "a key": text}]),
            "messages": said,
            "log": rng.choice([[], [text], [text, f"{text} again"]]),
            "notes": {rng.choice("abc"): text, node: text},
            "latest": text,
        }
        return {key: choices[key] for key in keys if rng.random() < 0.6}

    return write


def mutating():
    def sneak(state):
        state["x"].append("sneaked")

    return chain(a=lambda state: {"x": ["given"]}, sneak=sneak, b=logs("b"))


def fanned():
    builder = chain(a=logs("a")).add_node("work", lambda number: {"log": [number]})
    return builder.add_conditional_edges("a", lambda state: [Send("work", n) for n in (7, 7, 8)], ["work"])


def opaque():
    class Tally(TypedDict):
        counts: Annotated[dict, lambda old, name: {**old, "seen": old.get("seen", "") + name}]

    return parallel(Tally, a=lambda state: {"counts": "a"}, b=lambda state: {"counts": "b"})


def echoing():
    return chain(a=logs("a"), inner=chain(fire=logs("fire")).compile())


def wrapped():
    inner = chain(make=lambda state: {"x": "made", "y": "raw"}).compile()

    def call(state):
        made = inner.invoke({})
        return {"x": made["x"], "y": made["y"].upper()}

    return chain(call=call)


def leaving():
    inner = chain(hand=lambda state: Command(update={"x": 1}, goto="z", graph=Command.PARENT))
    return chain(inner=inner.compile()).add_node("z", logs("z"))


def effects():
    return chain(
        Shop,
        fill=lambda state: {"log": ["a", "b"], "notes": {"a": 1}, "x": "draft", "typo": 12},
        more=lambda state: Command(update={"notes": {"b": 2}, "x": "draft", "oops": [1]}),
        trim=lambda state: {"log": Overwrite(["b"]), "x": "final"},
    )


def racing():
    return parallel(Shop, a=lambda state: {"latest": "gale"}, b=lambda state: {"latest": "calm"})


def colliding():
    return parallel(a=lambda state: {"x": "left"}, b=lambda state: {"x": "right", "y": 1})


def half_done():
    return parallel(a=logs("a"), ask=lambda state: {"y": interrupt("Go on?")})


def trimming():
    return chain(
        MessagesState,
        a=lambda state: {"messages": [AIMessage("first", id="1"), AIMessage("second", id="2")]},
        trim=lambda state: {"messages": [RemoveMessage("1")]},
        idle=lambda state: None,
        edit=lambda state: {"messages": [AIMessage("second, revised", id="2")]},
    )
