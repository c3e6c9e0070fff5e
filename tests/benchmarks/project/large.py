"""A graph of 1,000 nodes. It is not in langgraph.json, where it would slow the peer's start."""

from langgraph.graph import START, MessagesState, StateGraph

NODES = 1000

builder = StateGraph(MessagesState).add_edge(START, "n0")
for n in range(NODES):
    builder.add_node(f"n{n}", lambda state: None)
    if children := [f"n{child}" for child in range(3 * n + 1, min(3 * n + 4, NODES))]:
        builder.add_conditional_edges(f"n{n}", lambda state: [], children)
graph = builder.compile()
