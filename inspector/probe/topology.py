"""Reads a topology from the builder. `get_graph()` simulates a run, and so loses and invents edges."""

from collections.abc import Iterable, Iterator
from typing import Any

from langgraph.pregel import Pregel

from .anatomy import builder_of, routers, runnables, subgraph_of
from .description import END, START, Edge, EdgeKind, Node, SourceSpan, Topology
from .names import node_id
from .sources import send_targets, span_of, uses_goto

_Link = tuple[str, str, EdgeKind, str]


def read_topology(graph: Pregel[Any]) -> Topology:
    nodes: list[Node] = []
    edges: list[Edge] = []

    def add(graph: Pregel[Any], owner: str, enclosing: tuple[Pregel[Any], ...]) -> None:
        unknown = _has_unknown_targets(graph, START)
        nodes.append(Node(node_id(owner, START), "start", *_code(graph, START), unknown_targets=unknown))
        for name in graph.nodes:
            if name == START:
                continue
            inner = subgraph_of(graph, name)
            # A graph can call itself.
            inner = None if any(inner is each for each in (*enclosing, graph)) else inner
            nodes.append(_node(graph, name, owner, inner is not None))
            if inner:
                add(inner, node_id(owner, name), (*enclosing, graph))
        nodes.append(Node(node_id(owner, END), "end"))
        edges.extend(_merged(graph, owner))

    add(graph, "", ())
    return Topology(tuple(nodes), tuple(edges))


def _node(graph: Pregel[Any], name: str, owner: str, is_subgraph: bool) -> Node:
    builder = builder_of(graph)
    return Node(
        node_id(owner, name),
        "subgraph" if is_subgraph else "node",
        *_code(graph, name),
        deferred=bool(builder and builder.nodes[name].defer),
        unknown_targets=_has_unknown_targets(graph, name),
        pause_before=_listed(name, graph.interrupt_before_nodes),
        pause_after=_listed(name, graph.interrupt_after_nodes),
    )


def _code(graph: Pregel[Any], name: str) -> tuple[SourceSpan | None, tuple[tuple[str, SourceSpan], ...]]:
    runnable = runnables(graph).get(name)
    tools = getattr(runnable, "tools_by_name", {})
    parts = {**tools, **{router: spec.path for router, spec in routers(graph, name).items()}}
    related = tuple((part, span) for part, code in parts.items() if (span := span_of(code)))
    has_own_code = name != START and not tools and not isinstance(runnable, Pregel)
    return span_of(runnable) if has_own_code else None, related


def _has_unknown_targets(graph: Pregel[Any], name: str) -> bool:
    if any(router.ends is None for router in routers(graph, name).values()):
        return True
    builder = builder_of(graph)
    spec = builder.nodes.get(name) if builder else None
    return spec is not None and not spec.ends and uses_goto(spec.runnable)


def _listed(name: str, nodes: Any) -> bool:
    return bool(nodes == "*" or name in nodes)


def _merged(graph: Pregel[Any], owner: str) -> Iterator[Edge]:
    """One edge for each pair of nodes: the surest kind, with all the labels."""
    pairs: dict[tuple[str, str], tuple[EdgeKind, dict[str, None]]] = {}
    for source, target, kind, label in _links(graph):
        labels = pairs.setdefault((source, target), (kind, {}))[1]
        if label:
            labels[label] = None
    for (source, target), (kind, labels) in pairs.items():
        yield Edge(node_id(owner, source), node_id(owner, target), kind, ", ".join(labels))


def _links(graph: Pregel[Any]) -> Iterator[_Link]:
    builder = builder_of(graph)
    if builder is None:
        for name in graph.nodes:
            yield from ((START, name, "edge", ""), (name, END, "edge", ""))
        return
    # The builder's sets have no order, and the layout must be the same each time.
    order = {name: index for index, name in enumerate((START, *builder.nodes, END))}
    for source, target in sorted(builder.edges, key=lambda edge: (order[edge[0]], order[edge[1]])):
        yield source, target, "edge", ""
    for sources, target in sorted(builder.waiting_edges):
        yield from ((source, target, "join", "") for source in sources)
    for source, branches in builder.branches.items():
        for router in branches.values():
            ends = router.ends or {}
            sent = _sent_to(router.path, ends.values())
            for answer, target in ends.items():
                if target in sent:
                    yield source, target, "send", ""
                else:
                    yield source, target, "router", _label(str(getattr(answer, "value", answer)))
    for source, spec in builder.nodes.items():
        sent = _sent_to(spec.runnable, spec.ends or ())
        for target in spec.ends or ():
            label = spec.ends[target] if isinstance(spec.ends, dict) else ""
            if target in order:
                yield source, target, "send" if target in sent else "goto", label
        if handler := getattr(spec, "error_handler_node", None):
            yield source, handler, "goto", "on error"


def _sent_to(runnable: Any, declared: Iterable[str]) -> set[str]:
    """A computed name is known only if one node is declared."""
    nodes = set(declared) - {END}
    named = send_targets(runnable) if nodes else set()
    return nodes if None in named and len(nodes) == 1 else nodes & named


def _label(answer: str) -> str:
    return "end" if answer == END else answer
