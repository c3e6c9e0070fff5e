"""A router reads a key that its input schema hides."""

from collections.abc import Iterator

from inspector.findings.moment import Moment
from inspector.findings.rule import Rule
from inspector.findings.wording import named
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Task


class BlindRouter(Rule):
    kind = "blind-router"
    needs = ("code",)

    def on_task(self, moment: Moment, task: Task) -> Iterator[Finding]:
        for router in moment.code.behaviour(task.node).routers:
            for key in router.use.reads:
                if key not in router.use.unseen or (router.sees_update and key in task.keys):
                    continue
                crashed = task.failure is not None and repr(key) in task.failure.summary
                if not crashed and (task.status != "done" or key not in moment.after):
                    continue
                if crashed and key in moment.code.use(task.node).reads:
                    continue
                schema = (
                    f"inherits the input schema of {named(task.node)}, which"
                    if router.sees_update
                    else "has an input schema that"
                )
                value = moment.after.get(key)
                yield self.found(
                    moment.position,
                    key,
                    (task.node,),
                    f"The router {router.name} reads {key}, but {schema} leaves that key out, "
                    "so it never gets the value.",
                    f"Annotate the router's parameter with a schema that has {key}, "
                    "such as the graph's state.",
                    cause=f"{task.node} {router.name}",
                    is_proven=crashed or bool(value),
                    evidence=(Evidence("hidden", value, is_lost=True),) if key in moment.after else (),
                    source=router.source,
                )
