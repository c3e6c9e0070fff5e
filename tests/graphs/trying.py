import asyncio
import os
import threading
from dataclasses import dataclass

from langgraph.config import get_store
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from parts import State, chain, mark, setting


def noting():
    def note(state):
        get_store().put(("tried notes",), setting("note"), {})
        return {"x": sorted(item.key for item in get_store().search(("tried notes",)))}

    return chain(note=note)


@dataclass
class Visitor:
    name: str


def greeting():
    async def greet(state, runtime: Runtime[Visitor]):
        await asyncio.sleep(0)
        return {"x": f"Hello, {runtime.context.name}"}

    return StateGraph(State, context_schema=Visitor).add_node(greet).add_edge(START, "greet")


def hanging():
    def hang(state):
        if setting("marks"):
            mark(os.getpid())
            threading.Event().wait()

    return chain(hang=hang)
