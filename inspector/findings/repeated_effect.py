"""A model or tool call before `interrupt()` ran again on resume."""

from collections.abc import Iterator
from itertools import pairwise

from inspector.findings.code import is_within_any
from inspector.findings.moment import Moment
from inspector.findings.rule import Rule
from inspector.findings.wording import listed
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Call, Task


class RepeatedEffect(Rule):
    kind = "repeated-effect"
    needs = ("journal",)

    def on_task(self, moment: Moment, task: Task) -> Iterator[Finding]:
        calls = moment.history.calls_of(task)
        if not calls or calls[0].run == calls[-1].run:
            return
        effects = [call for call in calls if call.kind in ("model", "tool") and call.output is not None]
        asked = [each.asked for each in moment.history.interrupts if is_within_any(each.node, [task.node])]
        attempts = [call for call in calls if call.kind == "task"]
        # A failure or a breakpoint also makes a task start again, but that is not the node's doing.
        interrupted = {
            attempt.run
            for attempt, following in pairwise(attempts)
            if not attempt.error and any(attempt.started <= time <= following.started for time in asked)
        }
        repeated = [
            call
            for call in effects
            if call.run in interrupted
            and any(later.run > call.run and _is_again(call, later) for later in effects)
        ]
        if not repeated:
            return
        first = repeated[0]
        times = len({call.run for call in effects if _is_again(first, call)})
        yield self.found(
            moment.position,
            None,
            (task.node,),
            f"{task.node} calls {listed(f'the {call.kind} {call.name}' for call in repeated)} before "
            f"interrupt(). A node starts over when it is resumed, so that happened {times} times.",
            "Move the call to a node of its own before this one, put it after interrupt(), "
            "or wrap it in @task.",
            cause=task.node,
            evidence=[Evidence("arguments", moment.store.call_value(first.input), task.node)]
            if first.kind == "tool" and first.input
            else [],
            source=moment.code.source(task.node),
        )


def _is_again(call: Call, later: Call) -> bool:
    return (call.kind, call.name) == (later.kind, later.name)
