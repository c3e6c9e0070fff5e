"""A router, `goto` or `Send` named something that does not exist."""

from collections.abc import Iterator
from difflib import get_close_matches

from inspector.findings.moment import Moment
from inspector.findings.rule import Rule
from inspector.findings.wording import listed, named
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Task
from inspector.model.path import sibling
from inspector.probe.description import END, Router, short_name

_REFUSALS = (
    "KeyError",
    "TypeError: unhashable",
    "TypeError: cannot use",
    "ValueError: Branch did not return",
    "InvalidUpdateError: Cannot send",
)


class BadRoute(Rule):
    kind = "bad-route"
    needs = ("code",)

    def on_task(self, moment: Moment, task: Task) -> Iterator[Finding]:
        if task.node not in moment.code.behaviours:
            return
        for index, (target, is_sent) in enumerate(task.routes):
            is_scheduled = not is_sent and target in moment.step.next and not moment.is_open
            if target not in moment.code.behaviours and not is_scheduled:
                yield self._unknown_node(moment, task, target, is_goto=index < task.gotos, is_sent=is_sent)
        # The router itself returned, since none of the user's lines is in the traceback.
        if task.failure and task.decisions and not task.failure.frames:
            routers = moment.code.behaviour(task.node).routers
            if task.failure.summary.startswith(_REFUSALS) and len(task.decisions) <= len(routers):
                yield self._refused(moment, task, routers[len(task.decisions) - 1])

    def _unknown_node(
        self, moment: Moment, task: Task, target: str, *, is_goto: bool, is_sent: bool
    ) -> Finding:
        router = None if is_goto else next(iter(moment.code.behaviour(task.node).routers), None)
        who = f"The router {router.name} of {named(task.node)}" if router else task.node
        prefix = sibling(task.node, "")
        nodes = [short_name(node) for node in moment.code.behaviours if sibling(node, "") == prefix][1:]
        meant = _closest(short_name(target), nodes)
        return self.found(
            moment.position,
            None,
            (task.node,),
            f"{who} {'sent a task to' if is_sent else 'chose'} {short_name(target)[:80]!r}, "
            "which is not a node. LangGraph only logs that, and the branch ends.",
            f"Did you mean {'the constant END' if meant == END else meant}?"
            if meant
            else f"Name one of {listed(nodes)}, or END.",
            cause=task.node,
            evidence=(Evidence("named", short_name(target), task.node, is_lost=True),),
            source=router.source if router else moment.code.source(task.node),
            affects=(prefix + meant,) if meant else (),
        )

    def _refused(self, moment: Moment, task: Task, router: Router) -> Finding:
        answers = task.decisions[-1][1]
        answer = next((each for each in answers if each not in router.answers), ", ".join(answers))
        meant = _closest(answer, list(router.answers))
        problem = "its path map lacks" if router.answers else "is not a destination"
        fix = (
            "Add that answer to the path map."
            if router.answers
            else "Return a node's name or END on every path."
        )
        return self.found(
            moment.position,
            None,
            (task.node,),
            f"The router {router.name} of {named(task.node)} answered {answer[:80]!r}, which {problem}.",
            f"Did you mean {meant!r}? {fix.replace('Add', 'If not, add')}"
            if meant in router.answers
            else fix,
            cause=task.node,
            evidence=(
                Evidence("answered", answer, task.node, is_lost=True),
                *([Evidence("allowed", list(router.answers))] if router.answers else []),
            ),
            source=router.source,
        )


def _closest(name: str, choices: list[str]) -> str | None:
    by_lower = {"end": END} | {choice.lower(): choice for choice in choices}
    return next((by_lower[each] for each in get_close_matches(name.lower(), by_lower, 1)), None)
