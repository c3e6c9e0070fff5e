"""Goes round, through a subgraph and a node beside it, until the file `y` exists."""

from pathlib import Path

from langgraph.graph import END
from parts import Inner, State, chain, mark


def tick(state):
    mark(f"tick {state['n']}")
    return {"n": state["n"] + 1, "x": state["n"]}


def logs_round(name, key):
    def node(state):
        mark(f"{name} {state['x']}")
        return {key: [f"{name} {state['x']}"]}

    return node


inner = chain(Inner, a=logs_round("a", "seen"), b=logs_round("b", "seen")).compile()
builder = chain(State, tick=tick, inner=lambda state: {"log": inner.invoke({"x": state["x"]})["seen"]})
builder.add_node("side", logs_round("side", "log")).add_edge("tick", "side")
builder.add_node("join", logs_round("join", "log")).add_edge(["inner", "side"], "join")
graph = builder.add_conditional_edges(
    "join", lambda state: END if Path(state["y"]).exists() else "tick", [END, "tick"]
).compile()
