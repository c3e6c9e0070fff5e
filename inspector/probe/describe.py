"""Puts a graph's description together."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from langgraph.pregel import Pregel

from . import schemas
from .anatomy import builder_of, graph_at
from .behaviours import Builder, behaviours, joins
from .description import GraphDescription, StateKey, Topology
from .reducers import state_key
from .topology import read_topology


def describe(name: str, graph: Pregel[Any]) -> GraphDescription:
    topology = read_topology(graph)
    builders = list(_builders(graph, topology))
    return GraphDescription(
        name,
        topology,
        tuple(key for each in builders for key in _keys(*each)),
        schemas.input_schema(graph),
        schemas.context_schema(graph),
        schemas.chat_key(graph),
        version("langgraph"),
        tuple(behaviour for each in builders for behaviour in behaviours(*each)),
        tuple(join for each in builders for join in joins(*each)),
    )


def _builders(graph: Pregel[Any], topology: Topology) -> Iterator[tuple[Builder, str]]:
    for owner in ("", *(node.id for node in topology.nodes if node.kind == "subgraph")):
        inner = graph_at(graph, owner)
        if builder := inner and builder_of(inner):
            yield builder, owner


def _keys(builder: Builder, owner: str) -> Iterator[StateKey]:
    outputs = builder.schemas[builder.output_schema]
    for key, channel in builder.channels.items():
        yield state_key(key, owner, channel, is_output=key in outputs)
