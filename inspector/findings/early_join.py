"""A merge node ran before all its branches had arrived, and then again."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from inspector.findings.moment import Ending, Moment
from inspector.findings.rule import Rule
from inspector.findings.wording import listed, stems, suggests
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Task
from inspector.probe.description import short_name

# Nodes that are meant to run after every stage.
_OBSERVERS = stems("log audit notif progress trace metric monitor record heartbeat track")


class _Arrival(NamedTuple):
    task: Task
    # The runs that led to it, among those that had others beside them: each node's position.
    lineage: dict[str, int]


class _Run(NamedTuple):
    position: int
    triggers: list[Task]


@dataclass
class _Scope:
    arrivals: defaultdict[str, list[_Arrival]] = field(default_factory=lambda: defaultdict(list))
    # Each node's latest run, if other nodes ran beside it.
    runs: dict[str, _Run] = field(default_factory=dict)
    written: dict[str, int] = field(default_factory=dict)


class EarlyJoin(Rule):
    kind = "early-join"

    def __init__(self) -> None:
        self._scopes: defaultdict[str, _Scope] = defaultdict(_Scope)

    def on_step(self, moment: Moment) -> Iterator[Finding]:
        if moment.is_entry or moment.step.edited:
            self.forget(moment.scope)
        scope, lineages = self._scopes[moment.scope], {}
        nodes = dict.fromkeys(moment.nodes)
        for node in nodes:
            arrivals, earlier = scope.arrivals.pop(node, []), scope.runs.pop(node, None)
            if earlier:
                yield from self._again(moment, node, earlier, arrivals)
            lineage = lineages[node] = _merged(arrivals)
            if len(nodes) > 1:
                lineage[node] = moment.position
                if triggers := [each.task for each in arrivals if (node, False) in each.task.routes]:
                    scope.runs[node] = _Run(moment.position, triggers)
        for task in moment.tasks:
            for target in dict(task.routes):
                scope.arrivals[target].append(_Arrival(task, lineages[task.node]))
        scope.written.update(dict.fromkeys(moment.writers, moment.position))

    def forget(self, scope: str) -> None:
        self._scopes.pop(scope, None)

    def on_ending(self, ending: Ending) -> Iterator[Finding]:
        """It never gets to run again if it fails for want of the other branch's key."""
        for moment in ending.moments:
            for task in moment.tasks:
                summary = task.failure.summary if task.failure else ""
                wanted = [key for key in moment.code.use(task.node).reads if summary == f"KeyError: {key!r}"]
                triggers = [each.task.node for each in self._scopes[moment.scope].arrivals.get(task.node, ())]
                if wanted and (late := _feeders(moment, task.node, wanted[0], triggers)):
                    effect = f"and failed for want of {wanted[0]}"
                    yield self._finding(moment, task.node, triggers, late, effect, is_proven=True)

    def _again(self, moment: Moment, node: str, earlier: _Run, arrivals: list[_Arrival]) -> Iterator[Finding]:
        first = list(dict.fromkeys(task.node for task in earlier.triggers))
        late = [
            each.task.node
            for each in arrivals
            if each.lineage.get(node) != earlier.position
            and each.task.node not in first
            and (node, False) in each.task.routes
        ]
        if not late or any(
            join.target == node for each in (*first, *late) for join in moment.code.joins_from.get(each, ())
        ):
            return
        if any(len(task.routes) > 1 for task in earlier.triggers):
            # The first to arrive also started the other branch, as when a node follows every stage.
            use, written = moment.code.use(node), self._scopes[moment.scope].written
            missed = any(
                position >= earlier.position and use.could_read(key) for key, position in written.items()
            )
            if not missed or suggests(node, _OBSERVERS):
                return
        is_static = all(node in moment.code.behaviour(each).successors for each in (*first, *late))
        yield self._finding(moment, node, first, late, "and then ran again", is_proven=is_static)

    def _finding(
        self, moment: Moment, node: str, first: list[str], late: list[str], effect: str, *, is_proven: bool
    ) -> Finding:
        sources = [short_name(each) for each in dict.fromkeys((*first, *late))]
        return self.found(
            moment.position,
            None,
            (node,),
            f"{node} ran after {listed(first)}, before {listed(late)} had arrived, {effect}. "
            "Separate edges start a node once for each arrival.",
            f"Wait for all with add_edge({sources!r}, {short_name(node)!r}),"
            " or add the node with defer=True.",
            cause=node,
            is_proven=is_proven,
            evidence=(Evidence("early", first), Evidence("late", list(dict.fromkeys(late)))),
            source=moment.code.source(node),
            affects=(node,),
        )


def _merged(arrivals: list[_Arrival]) -> dict[str, int]:
    merged: dict[str, int] = {}
    for lineage in {id(each.lineage): each.lineage for each in arrivals}.values():
        merged.update({node: at for node, at in lineage.items() if at > merged.get(node, -1)})
    return merged


def _feeders(moment: Moment, node: str, key: str, triggers: list[str]) -> list[str]:
    """The nodes with an edge to it that other tasks of this step lead to, if they would have set the key."""
    ahead = moment.code.downstream(set(moment.step.next) - {node}, stop=node)
    if not any(key in dict(moment.code.use(each).lines) for each in ahead):
        return []
    return [each for each in ahead if node in moment.code.behaviour(each).successors and each not in triggers]
