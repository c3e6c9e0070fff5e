import asyncio
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from langchain_core.prompts import ChatPromptTemplate
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.config import get_store, get_stream_writer
from langgraph.func import entrypoint, task
from langgraph.graph import END, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore
from langgraph.types import RetryPolicy, interrupt
from parts import Inner, State, Talker, chain, logs, mark, parallel, setting


def line():
    return chain(a=logs("a"), b=logs("b"), c=logs("c"))


def nested():
    inner = chain(Inner, i1=logs("i1", "seen"), i2=logs("i2", "seen"))
    return chain(a=logs("a"), inner=inner.compile(), z=logs("z"))


def hidden():
    return chain(call=lambda state: {"log": nested().compile().invoke({})["log"]})


def two_at_once():
    return parallel(left=logs("left"), right=logs("right"))


def static_breakpoints():
    inner = chain(Inner, i1=logs("i1", "seen"), i2=logs("i2", "seen")).compile(interrupt_before=["i2"])
    return chain(a=logs("a"), inner=inner, z=logs("z")).compile(interrupt_after=["a"])


def counting():
    def count(state):
        time.sleep(setting("delay", 0))
        return {"n": state["n"] + 1}

    return chain(count=count).add_conditional_edges("count", lambda s: END if s["n"] == s["x"] else "count")


def counting_inside(configurable):
    return chain(inner=counting().compile(checkpointer=configurable.get("saves")))


def endless_function():
    @task
    def add_one(n):
        mark("add_one")
        return n + 1

    @entrypoint()
    def flow(n):
        while True:
            n = add_one(n).result()

    return flow


def _flaky(name):
    def node(state):
        mark(name)
        if not Path(setting("ready")).exists():
            raise ValueError(f"{name} is not ready")
        return {"log": [name]} if name != "route" else "z"

    return node


def flaky_node():
    return (
        parallel(good=logs("good"))
        .add_sequence([("a", logs("a")), ("bad", _flaky("bad"))])
        .add_edge("good", "a")
    )


def flaky_router():
    return chain(a=logs("a")).add_node("z", logs("z")).add_conditional_edges("a", _flaky("route"))


def conflict():
    return parallel(left=lambda state: {"x": 1}, right=lambda state: {"x": 2})


class Mount:
    pass


def unstorable():
    return chain(a=logs("a"), aim=lambda state: {"x": Mount()})


def pickled():
    return unstorable().compile(InMemorySaver(serde=JsonPlusSerializer(pickle_fallback=True)))


def stuck(configurable):
    async def awaits(state):
        await asyncio.sleep(1000)

    async def spins(state):
        while True:
            pass

    def talks(state):
        try:
            Talker(words=["la "] * 100_000, delay=0.01).invoke("sing")
        except Exception:
            return {"x": "swallowed"}

    nodes = {
        "blocks": lambda state: threading.Event().wait(),
        "awaits": awaits,
        "spins": spins,
        "talks": talks,
    }
    return chain(a=logs("a"), stuck=nodes[configurable["how"]])


def dying(configurable):
    nodes = {
        "exit": lambda state: sys.exit(3),
        "crash": lambda state: os._exit(7),
        "input": lambda state: input(),
    }
    return chain(a=logs("a"), die=nodes[configurable["how"]])


def talking():
    def says(word):
        return lambda state: {"messages": [Talker(words=[word] * 5, delay=0.005).invoke("hi")]}

    inner = chain(MessagesState, deep=says("deep "))
    return parallel(MessagesState, left=says("left "), inner=inner.compile())


def noisy():
    async def shout(state):
        print("out", setting("thread_id"))
        print("err", file=sys.stderr)
        get_stream_writer()({"progress": 1, "mount": Mount()})

    return chain(inner=chain(Inner, shout=shout).compile())


def mutating():
    def change(state):
        state["x"].append("later")
        return {"y": 1}

    return chain(make=lambda state: {"x": ["first"]}, change=change)


def with_secret():
    def fail(state):
        raise ValueError(f"bad key {setting('api_key')}")

    return chain(
        copy=lambda state: {"x": f"key is {setting('api_key')}", "y": {"password": "abc"}}, fail=fail
    )


OWN_STORE = InMemoryStore()
OWN_STORE.put(("facts",), "own", {"text": "from the project"})


def remembering():
    def remember(state):
        store = get_store()
        if state["x"]:
            store.put(("facts",), state["x"], {"text": "from a run"})
        found = {item.key: item.value["text"] for item in store.search(("facts",))}
        return {"y": found, "n": len(OWN_STORE.search(("facts",)))}

    return chain(remember=remember).compile(store=OWN_STORE)


def traced():
    attempts = []

    @tool
    def shout(text: str) -> str:
        """Shouts."""
        return text.upper()

    def work(state):
        attempts.append(shout.invoke({"text": setting("api_key")}))
        if len(attempts) == 1:
            raise ConnectionError("try again")
        ask = ChatPromptTemplate([("system", "Be brief."), ("user", "{q}")]) | Talker(words=["o", "k"])
        with suppress(Exception):
            interrupt("unheard")
        return {"x": ask.invoke({"q": "Well?"}).text, "typo": 1}

    builder = StateGraph(State).add_node(work, retry_policy=RetryPolicy(initial_interval=0, jitter=False))
    return builder.set_entry_point("work").add_conditional_edges("work", lambda state: "done", {"done": END})
