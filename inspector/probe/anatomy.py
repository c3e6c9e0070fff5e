"""Reaches the parts of a compiled graph."""

from collections.abc import Iterator
from typing import Any

from langgraph.channels import BinaryOperatorAggregate
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from .description import START
from .names import node_id


def builder_of(graph: Pregel[Any]) -> StateGraph[Any, Any, Any, Any] | None:
    """An `@entrypoint` has none."""
    return getattr(graph, "builder", None)


def runnables(graph: Pregel[Any]) -> dict[str, Any]:
    return {name: node.bound for name, node in graph.nodes.items() if name != START}


def routers(graph: Pregel[Any], name: str) -> dict[str, Any]:
    builder = builder_of(graph)
    return builder.branches.get(name, {}) if builder else {}


def subgraph_of(graph: Pregel[Any], name: str) -> Pregel[Any] | None:
    """The graph that a node is, or that its function names."""
    node = graph.nodes.get(name)
    if node is None or name == START:
        return None
    # LangGraph leaves subgraphs without a checkpointer out of its own list.
    return next((each for each in (node.bound, *node.subgraphs) if isinstance(each, Pregel)), None)


def graph_at(graph: Pregel[Any], owner: str) -> Pregel[Any] | None:
    """The subgraph with this node id, unless it appears only at run time."""
    found: Pregel[Any] | None = graph
    for name in filter(None, owner.split(":")):
        found = found and subgraph_of(found, name)
    return found


def graph_nodes(
    graph: Pregel[Any], owner: str = "", enclosing: tuple[Pregel[Any], ...] = ()
) -> Iterator[tuple[str, Pregel[Any]]]:
    """The nodes that are graphs themselves, and so return their whole state, by id."""
    for name, node in graph.nodes.items():
        if isinstance(node.bound, Pregel):
            yield node_id(owner, name), node.bound
        inner = subgraph_of(graph, name)
        if inner and not any(inner is each for each in enclosing):
            yield from graph_nodes(inner, node_id(owner, name), (*enclosing, graph))


def starting_values(graph: Pregel[Any]) -> dict[str, Any]:
    """A key with a reducer starts empty. Nodes see that, but LangGraph saves nothing until it is written."""
    channels = (
        (key, each) for key, each in graph.channels.items() if isinstance(each, BinaryOperatorAggregate)
    )
    return {key: each.get() for key, each in channels if each.is_available()}


def reducer_of(channel: Any) -> Any:
    return getattr(channel, "operator", None) or getattr(channel, "reducer", None)
