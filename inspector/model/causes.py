"""Why a task ran."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice

from inspector.model.history import Task
from inspector.model.path import BranchPath
from inspector.model.rendering import in_prose
from inspector.probe import names
from inspector.probe.description import START, Edge, Topology, short_name

_SEND_PATH = re.compile(rf"~{names.PUSH}, (\d+)")
# How far back a join's or a deferred node's causes are looked for.
_MOST_STEPS_BACK = 200
_MOST_CAUSES = 4


class _Routes:
    """What the tasks of one step scheduled."""

    def __init__(self, tasks: list[Task]) -> None:
        # In LangGraph's order, by which it numbers the tasks that they start.
        self.sends: list[tuple[Task, str]] = []
        # By target: each task that named it, and whether with a goto.
        self.plain: defaultdict[str, list[tuple[Task, bool]]] = defaultdict(list)
        for task in tasks:
            for index, (target, is_send) in enumerate(task.routes):
                if is_send:
                    self.sends.append((task, target))
                else:
                    self.plain[target].append((task, index < task.gotos))
        self.sent: defaultdict[str, list[int]] = defaultdict(list)
        for index, (_, target) in enumerate(self.sends):
            self.sent[target].append(index)


class Causes:
    def __init__(self, path: BranchPath, topology_of: Callable[[int], Topology]) -> None:
        """`topology_of` gives the graph as it was in a run."""
        self._path = path
        self._topology_of = topology_of
        self._routes = lru_cache(64)(lambda at: _Routes(path.history.producers(path.steps[at])))

    def why(self, node: str, checkpoint: str, task_path: str = "", caller: str | None = None) -> str:
        """Of a task that started from `checkpoint`. Only one that has finished has a path."""
        if caller:
            return f"called by {_name(caller)}"
        origin = self._path.position_of(checkpoint)
        if origin is None or self._path.steps[origin].source == "input":
            return "given by the graph around it" if ":" in node else "the run's input"
        if self._path.steps[origin].edited:
            return "after an edit"
        routes = self._routes(origin)
        number = _SEND_PATH.match(task_path)
        if node in routes.sent and (number or not (task_path or node in routes.plain)):
            return _send(routes, node, int(number[1]) if number else None)
        return self._triggers(node, origin)

    def _triggers(self, node: str, origin: int) -> str:
        topology = self._topology_of(self._path.steps[origin].run)
        edges = {edge.source: edge for edge in topology.edges if edge.target == node}
        is_deferred = any(each.deferred for each in topology.nodes if each.id == node)
        arrivals = self._routes(origin).plain.get(node, [])
        joined = [source for source, edge in edges.items() if edge.kind == "join"]
        since = list(self._arrivals_since_it_ran(node, origin)) if is_deferred or joined else arrivals
        has_joined = set(joined) <= {task.node for task, _ in since}
        causes: Counter[str] = Counter()
        # A wide fan-in repeats a few causes thousands of times.
        alike: defaultdict[object, list[tuple[Task, bool]]] = defaultdict(list)
        for task, is_goto in since if is_deferred else arrivals:
            alike[task.node, task.decisions, is_goto].append((task, is_goto))
        for group in alike.values():
            task, is_goto = group[0]
            if is_goto or task.node not in joined:
                causes[self._cause(task, is_goto, node, edges.get(task.node))] += len(group)
            elif has_joined or len(alike) == 1:
                causes[f"join of {in_prose([_name(each) for each in joined])}"] = 1
        texts = [f"{text} ×{times:,}" if times > 1 else text for text, times in causes.items()]
        if len(texts) > _MOST_CAUSES:
            texts[_MOST_CAUSES:] = [f"{len(texts) - _MOST_CAUSES:,} more"]
        return "; ".join(texts or ["cause not recorded"]) + (", deferred" if is_deferred else "")

    def _arrivals_since_it_ran(self, node: str, origin: int) -> Iterator[tuple[Task, bool]]:
        for position in islice(self._back_from(origin), _MOST_STEPS_BACK):
            yield from self._routes(position).plain.get(node, ())
            if any(task.node == node for task in self._path.history.producers(self._path.steps[position])):
                return

    def _back_from(self, position: int | None) -> Iterator[int]:
        while position is not None:
            yield position
            position = self._path.position_of(self._path.steps[position].parent)

    def _cause(self, task: Task, is_goto: bool, node: str, edge: Edge | None) -> str:
        source = _name(task.node)
        if is_goto:
            return f"goto from {source}"
        if edge and edge.conditional and not task.decisions:
            # A router may hide from callbacks, as those of `create_agent` do.
            return f"conditional edge from {source}"
        if (edge and edge.kind == "edge") or not task.decisions:
            return f"edge from {source}"
        leading = {_name(node), *(edge.label.split(", ") if edge else ())}
        fitting = [
            (router, said) for router, answers in task.decisions for said in answers if said in leading
        ]
        # A router's map of answers is unknown in a subgraph that appears only at run time.
        told = fitting or [(router, ", ".join(answers)) for router, answers in task.decisions]
        return "; ".join(f'router {router} of {source} answered "{said}"' for router, said in told)


def _send(routes: _Routes, node: str, number: int | None) -> str:
    sent = routes.sent[node]
    if number in sent:
        return f"Send from {_name(routes.sends[number][0].node)}, {sent.index(number) + 1:,} of {len(sent):,}"
    senders = dict.fromkeys(_name(routes.sends[index][0].node) for index in sent)
    return f"Send from {' or '.join(senders)}, one of {len(sent):,}"


def _name(node: str) -> str:
    return "start" if node.endswith(START) else short_name(node)
