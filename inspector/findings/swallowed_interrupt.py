"""`interrupt()` was caught by the node's own `except`."""

from collections.abc import Iterator

from inspector.findings.moment import Moment
from inspector.findings.rule import Rule
from inspector.model.finding import Finding
from inspector.model.history import Task


class SwallowedInterrupt(Rule):
    kind = "swallowed-interrupt"
    needs = ("journal",)

    def on_task(self, moment: Moment, task: Task) -> Iterator[Finding]:
        if task.swallowed:
            yield self.found(
                moment.position,
                None,
                (task.node,),
                f"interrupt() was called in {task.node}, but the node caught the exception that "
                "pauses the run. Nobody was asked, and the run went on.",
                "Call interrupt() outside the try block, catch narrower exceptions, "
                "or re-raise GraphInterrupt.",
                cause=task.node,
                source=moment.code.source(task.node),
            )
