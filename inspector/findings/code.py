"""Looks things up in the description that a run ran with. Without one, anything could be true."""

from collections import defaultdict
from collections.abc import Iterable

from inspector.probe.description import (
    START,
    Behaviour,
    GraphDescription,
    Join,
    SourceSpan,
    StateKey,
    StateUse,
    is_within,
)

_ANYTHING = StateUse(escapes=True)


class Code:
    def __init__(self, description: GraphDescription | None) -> None:
        self.nodes = {node.id: node for node in description.topology.nodes} if description else {}
        self.behaviours = {each.node: each for each in description.behaviours} if description else {}
        self.keys: defaultdict[str, dict[str, StateKey]] = defaultdict(dict)
        self.joins_from: defaultdict[str, list[Join]] = defaultdict(list)
        for key in description.keys if description else ():
            self.keys[key.owner][key.name] = key
        for join in description.joins if description else ():
            for source in join.sources:
                self.joins_from[source].append(join)
        # The nodes that ask for each key by name.
        self.readers: defaultdict[str, list[str]] = defaultdict(list)
        for node, behaviour in self.behaviours.items():
            for name in behaviour.use.reads:
                self.readers[name].append(node)
        self.has_deltas = any(key.channel == "delta" for keys in self.keys.values() for key in keys.values())

    def behaviour(self, node: str) -> Behaviour:
        return self.behaviours.get(node) or Behaviour(node, StateUse() if is_start(node) else _ANYTHING)

    def use(self, node: str) -> StateUse:
        return self.behaviour(node).use

    def uses(self, node: str) -> list[StateUse]:
        """The node's own, then its routers'."""
        behaviour = self.behaviour(node)
        return [behaviour.use, *(router.use for router in behaviour.routers)]

    def is_deferred(self, node: str) -> bool:
        return node in self.nodes and self.nodes[node].deferred

    def downstream(self, nodes: Iterable[str], stop: str = "") -> list[str]:
        """They, and all that static edges lead to from them."""
        found = sorted(set(nodes))
        seen = {stop, *found}
        for node in found:
            following = [each for each in self.behaviour(node).successors if each not in seen]
            seen.update(following)
            found += following
        return found

    def source(self, node: str, key: str | None = None) -> SourceSpan | None:
        """The line at which a node sets a key, or else its whole function."""
        span = self.nodes[node].source if node in self.nodes else None
        return narrowed(span, self.use(node), key)

    def tool_source(self, node: str, tool: str) -> SourceSpan | None:
        return dict(self.nodes[node].related).get(tool) or self.source(node) if node in self.nodes else None


def narrowed(span: SourceSpan | None, use: StateUse, key: str | None) -> SourceSpan | None:
    line = dict(use.lines).get(key or "")
    return SourceSpan(span.path, line, line) if span and line else span


def is_start(node: str) -> bool:
    return node.endswith(START)


def is_within_any(node: str, hosts: Iterable[str]) -> bool:
    """It is one of them, or lies inside one."""
    return any(is_within(node, host) for host in hosts)
