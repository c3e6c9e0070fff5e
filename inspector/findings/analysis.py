"""Shows one branch's steps to the rules as they come, a little at a time."""

import time
from dataclasses import replace

from inspector.findings.causes import Causes
from inspector.findings.code import Code
from inspector.findings.kinds import RULES
from inspector.findings.moment import Ending, Moment
from inspector.findings.rule import Need, Rule
from inspector.model.finding import Finding
from inspector.model.history import Step
from inspector.model.path import BranchPath
from inspector.model.work import Work
from inspector.probe.description import GraphDescription
from inspector.stores.history import History


class Analysis:
    def __init__(self, path: BranchPath, store: History, current: GraphDescription | None) -> None:
        """`current` stands in for runs whose own description was not recorded."""
        self.path, self._store, self.current = path, store, current
        has: dict[Need, bool] = {
            "journal": store.has_journal,
            "code": store.has_journal or bool(current and current.behaviours),
        }
        self._rules = [rule() for rule in RULES if all(has[need] for need in rule.needs)]
        self._task_rules = [rule for rule in self._rules if type(rule).on_task is not Rule.on_task]
        self.unchecked = tuple(rule.kind for rule in RULES if not all(has[need] for need in rule.needs))
        # They lie among recorded steps, but ran elsewhere.
        self._has_copied_steps = store.has_journal and bool(path.steps) and not path.steps[0].run
        self._causes = Causes()
        self._position = 0
        self._work: Work[None] | None = None
        # What was found in the steps that have not ended, and how the branch stood then.
        self._at_head: list[Finding] = []
        self._judged_head: object = None
        self._last_top_step: Step | None = None
        self._codes: dict[int, Code] = {}
        self._unknown = Code(None)
        self._described: dict[int, Code] = {}
        self._strangers: set[str] = set()

    @property
    def uses_current(self) -> bool:
        return self._has_copied_steps or not self._store.has_journal

    @property
    def limitation(self) -> str:
        """What could not be looked for."""
        if self._has_copied_steps:
            kinds = ", ".join(rule.kind for rule in RULES if "journal" in rule.needs)
            return f"Some steps were copied from a store. For those, these kinds need a live run: {kinds}."
        if kinds := ", ".join(self.unchecked):
            return f"This thread was not recorded here. These kinds need a live run: {kinds}."
        return ""

    @property
    def progress(self) -> tuple[int, int]:
        return self._position, len(self.path.steps)

    @property
    def is_behind(self) -> bool:
        return self._work is not None or self._has_steps_left() or self._judged_head != self._head()

    def advance(self, deadline: float) -> None:
        """By a part of a step at least, and until `time.monotonic()` passes the deadline."""
        while self.is_behind:
            work = self._work or (self._take() if self._has_steps_left() else self._judge_head())
            self._work = None
            for _ in work:
                if time.monotonic() > deadline:
                    self._work = work
                    return

    def findings(self) -> list[Finding]:
        return self._causes.roots(self._at_head)

    def _has_steps_left(self) -> bool:
        steps = self.path.steps
        # The values of delta channels reach a checkpoint a moment after it was saved.
        is_unsettled = bool(steps) and self._is_running() and self._code_of_run(steps[-1].run).has_deltas
        return self._position < len(steps) - is_unsettled

    def _is_running(self) -> bool:
        return self.path.history.branches[self.path.branch].status == "running"

    def _head(self) -> object:
        history = self.path.history
        return self._position, history.branches[self.path.branch], history.last_task_row

    def _take(self) -> Work[None]:
        position, step = self._position, self.path.steps[self._position]
        self._position, self._at_head = position + 1, []
        moment = Moment(self.path, self._store, self._code(step), position, step)
        if moment.starts_turn and (last := self._last_top_step):
            own = self.path.history.find(last.id, step.branch) or last
            ending = Ending([self._open(own, position)], "stopped" if last.next else "finished")
            for finding in (yield from self._at(ending)):
                # Its step never came, and that position is now the next turn's.
                self._causes.add(replace(finding, positions=(min(finding.positions[-1], position - 1),)))
        if not step.namespace:
            self._last_top_step = step
        found = yield from self._in_tasks(moment)
        for rule in self._rules:
            found += rule.on_step(moment)
            yield
        # Rows that cannot tell who wrote what prove nothing.
        if not any(task.is_uncertain for task in moment.all_tasks):
            for finding in found:
                self._causes.add(finding)
        for scope in moment.ended_scopes():
            self._strangers.discard(scope)
            for rule in self._rules:
                rule.forget(scope)
            yield

    def _judge_head(self) -> Work[None]:
        self._judged_head = self._head()
        history, branch = self.path.history, self.path.history.branches[self.path.branch]
        moments = [self._open(step, self._position) for step in history.open_steps(branch.row)]
        self._at_head = yield from self._at(Ending(moments, branch.status, branch.reason, branch.failure))

    def _at(self, ending: Ending) -> Work[list[Finding]]:
        found: list[Finding] = []
        # A step that is running would be read again for each task that ends.
        for moment in () if ending.is_running else ending.moments:
            found += yield from self._in_tasks(moment)
        for rule in self._rules:
            found += rule.on_ending(ending)
            yield
        return found

    def _in_tasks(self, moment: Moment) -> Work[list[Finding]]:
        """Their writes are read here, one task at a time, since a rule would read them all at once."""
        found: list[Finding] = []
        for task in moment.all_tasks:
            moment.read_writes(task)
            for rule in self._task_rules:
                found += rule.on_task(moment, task)
            yield
        return found

    def _open(self, step: Step, position: int) -> Moment:
        return Moment(self.path, self._store, self._code(step), position, step, is_open=True)

    def _code(self, step: Step) -> Code:
        code = self._code_of_run(step.run)
        # A function may call other subgraphs than the one that was described, under the same id.
        if step.namespace and not step.number and not self._fits(step, code):
            self._strangers.add(step.namespace)
        return self._unknown if step.namespace in self._strangers else code

    def _fits(self, step: Step, code: Code) -> bool:
        has_nodes = not step.next or any(node in code.nodes for node in step.next)
        return has_nodes and self._store.state(step).keys() <= code.keys[step.owner].keys()

    def _code_of_run(self, run: int) -> Code:
        if run not in self._codes:
            recorded = self._store.code(run)
            description = recorded.description if recorded else self.current
            if id(description) not in self._described:
                self._described[id(description)] = Code(description)
            self._codes[run] = self._described[id(description)]
        return self._codes[run]
