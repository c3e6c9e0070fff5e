"""One task's attempts and interrupts, and the tree of calls in each attempt."""

from collections import defaultdict
from collections.abc import Iterator

from inspector.model.history import Call, Interrupt, Task
from inspector.model.spans import Attempt, Decision, answered
from inspector.model.spending import Tokens, tokens_of_calls
from inspector.model.thread_history import ThreadHistory


class TaskCalls:
    def __init__(self, history: ThreadHistory, task: Task) -> None:
        self._task = task
        self._inside: defaultdict[tuple[int, int], list[Call]] = defaultdict(list)
        self.roots: list[Call] = []
        self.interrupts = [
            each for each in history.interrupts if (each.task, each.branch) == (task.id, task.branch)
        ]
        for call in history.calls_of(task):
            (self.roots if call.parent is None else self._inside[call.run, call.parent]).append(call)

    @property
    def is_resumed(self) -> bool:
        was_answered = any(each.status == "answered" for each in self.interrupts)
        return was_answered or len({root.run for root in self.roots}) > 1

    def top(self) -> list[Attempt | Call | Decision | Interrupt]:
        """A lone attempt is not worth a row of its own."""
        task, roots = self._task, self.roots
        if len(roots) == 1 and roots[0].run == task.run and not self.is_resumed:
            return [*self.inside(roots[0]), *self.interrupts]
        timed: list[Attempt | Interrupt] = [*self._attempts(), *self.interrupts]
        timed.sort(key=lambda each: each.call.started if isinstance(each, Attempt) else each.asked)
        has_routers = any(root.run == task.run for root in roots)
        return [*timed, *(() if has_routers else map(Decision._make, task.decisions))]

    def inside(self, call: Call) -> list[Call]:
        return self._inside.get((call.run, call.number), [])

    def tokens_inside(self, call: Call) -> Tokens:
        return tokens_of_calls(self._descendants(call))

    def answers_of(self, router: Call) -> tuple[str, ...] | None:
        """Only the last attempt's are kept."""
        last = self.roots[-1]
        routers = [call for call in self.inside(last) if call.kind == "router"]
        decisions = zip(routers, self._task.decisions if last.run == self._task.run else (), strict=False)
        return next((answers for call, (_, answers) in decisions if call is router), None)

    def note_of(self, call: Call) -> str:
        answers = self.answers_of(call) if call.kind == "router" else None
        return "" if answers is None else answered(answers)

    def _attempts(self) -> Iterator[Attempt]:
        task, roots = self._task, list(self.roots)
        if roots and roots[-1].run != task.run and task.seconds is not None:
            # An attempt that made no call has no record but the task's own.
            started = task.ended - task.seconds
            timing = roots[-1]._replace(run=task.run, started=started, ended=task.ended, attempt=1)
            roots.append(timing._replace(row=-roots[-1].row, number=-1, error=None, output=None))
        for number, root in enumerate(roots, 1):
            yield Attempt(root, number, self._reason(root, is_first=number == 1))

    def _reason(self, root: Call, *, is_first: bool) -> str:
        if root.attempt > 1:
            return "retry"
        if any(each.answered and each.answered < root.started for each in self.interrupts):
            return "after the answer"
        if is_first:
            return "before the interrupt" if self.interrupts and not root.error else ""
        return "in a later run"

    def _descendants(self, call: Call) -> Iterator[Call]:
        for inner in self.inside(call):
            yield inner
            yield from self._descendants(inner)
