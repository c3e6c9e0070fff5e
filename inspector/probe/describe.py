"""Puts a graph's description together."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from langgraph.pregel import Pregel

from . import schemas
from .anatomy import builder_of, graph_at, reducer_of
from .description import GraphDescription, StateKey, Topology
from .topology import read_topology


def describe(name: str, graph: Pregel[Any]) -> GraphDescription:
    topology = read_topology(graph)
    return GraphDescription(
        name,
        topology,
        tuple(_keys(graph, topology)),
        schemas.input_schema(graph),
        schemas.context_schema(graph),
        schemas.chat_key(graph),
        version("langgraph"),
    )


def _keys(graph: Pregel[Any], topology: Topology) -> Iterator[StateKey]:
    for owner in ("", *(node.id for node in topology.nodes if node.kind == "subgraph")):
        inner = graph_at(graph, owner)
        builder = inner and builder_of(inner)
        for key, channel in builder.channels.items() if builder else ():
            reducer = reducer_of(channel)
            name = getattr(reducer, "__name__", type(reducer).__name__).lstrip("_") if reducer else None
            yield StateKey(key, owner, name)
