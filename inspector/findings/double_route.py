"""`Command(goto)` and an edge of the same node both fired."""

from collections.abc import Iterator

from inspector.findings.moment import Moment
from inspector.findings.rule import Rule
from inspector.findings.wording import listed
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Task
from inspector.probe.description import short_name


class DoubleRoute(Rule):
    kind = "double-route"
    needs = ("journal",)

    def on_task(self, moment: Moment, task: Task) -> Iterator[Finding]:
        behaviour = moment.code.behaviour(task.node)
        if task.status != "done" or not (task.gotos or behaviour.goes_to_end):
            return
        chosen = [target for target, _ in task.routes[: task.gotos]]
        joined = {join.target for join in moment.code.joins_from.get(task.node, ())}
        # A deferred node and a join are meant to follow whichever way the run goes.
        others = [
            target
            for target, _ in task.routes[task.gotos :]
            if target not in chosen and target not in joined and not moment.code.is_deferred(target)
        ]
        if not others or task.node not in moment.code.behaviours:
            return
        if chosen and not any(target in moment.code.behaviours for target in chosen):
            return
        static = [target for target in others if target in behaviour.successors]
        edge = "static edge" if static else "router"
        if chosen:
            message = (
                f"{task.node} chose {listed(chosen)} with goto, "
                f"and its {edge} started {listed(others)} as well."
            )
        else:
            message = (
                f"{task.node} can return goto=END, "
                f"but its static edge starts {listed(others)} whatever it returns."
            )
        yield self.found(
            moment.position,
            None,
            (task.node,),
            f"{message} goto adds to a node's edges and does not replace them.",
            f"Remove the {edge} from {short_name(task.node)}, and name the next node in goto on every path.",
            cause=task.node,
            is_proven=bool(static) and any(not is_sent for _, is_sent in task.routes[: task.gotos]),
            evidence=(Evidence("goto", chosen or ["END"], task.node), Evidence(edge, others)),
            source=moment.code.source(task.node),
            affects=moment.code.downstream([*chosen, *others]),
        )
