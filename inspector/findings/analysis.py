"""Shows one branch's steps to the rules as they come, a little at a time."""

import time
from dataclasses import replace

from inspector.findings.causes import Causes
from inspector.findings.code import Code
from inspector.findings.kinds import RULES
from inspector.findings.moment import Ending, Moment, is_copied
from inspector.findings.rule import Need, Rule
from inspector.model.finding import Finding
from inspector.model.history import Step
from inspector.model.path import BranchPath
from inspector.probe.description import GraphDescription
from inspector.stores.history import History

NEED_A_JOURNAL = tuple(rule.kind for rule in RULES if "journal" in rule.needs)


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
        self.has_copied_steps = bool(path.steps) and is_copied(store, path.steps[0])
        self._causes = Causes()
        self._position = 0
        self._last_top_step: Step | None = None
        self._codes: dict[int, Code] = {}
        self._unknown = Code(None)
        self._described: dict[int, Code] = {}
        self._strangers: set[str] = set()

    @property
    def uses_current(self) -> bool:
        return self.has_copied_steps or not self._store.has_journal

    @property
    def progress(self) -> tuple[int, int]:
        return self._position, len(self.path.steps)

    @property
    def is_behind(self) -> bool:
        steps = self.path.steps
        # The values of delta channels reach a checkpoint a moment after it was saved.
        is_running = self.path.history.branches[self.path.branch].status == "running"
        is_unsettled = bool(steps) and is_running and self._code_of_run(steps[-1].run).has_deltas
        return self._position < len(steps) - is_unsettled

    def advance(self, deadline: float) -> None:
        """By at least one step, if there is one, and until `time.monotonic()` passes the deadline."""
        while self.is_behind:
            self._position += 1
            self._take(self._position - 1)
            if time.monotonic() > deadline:
                break

    def findings(self) -> list[Finding]:
        if self.is_behind:
            return self._causes.roots([])
        history, branch = self.path.history, self.path.history.branches[self.path.branch]
        moments = [self._open(step, self._position) for step in history.open_steps(branch.row)]
        return self._causes.roots(self._at(Ending(moments, branch.status, branch.reason, branch.failure)))

    def _take(self, position: int) -> None:
        step = self.path.steps[position]
        moment = Moment(self.path, self._store, self._code(step), position, step)
        if moment.starts_turn and (last := self._last_top_step):
            own = self.path.history.find(last.id, step.branch) or last
            for finding in self._at(
                Ending([self._open(own, position)], "stopped" if last.next else "finished")
            ):
                # Its step never came, and that position is now the next turn's.
                self._causes.add(replace(finding, positions=(min(finding.positions[-1], position - 1),)))
        if not step.namespace:
            self._last_top_step = step
        tasks = moment.all_tasks
        found = [each for rule in self._task_rules for task in tasks for each in rule.on_task(moment, task)]
        found += [each for rule in self._rules for each in rule.on_step(moment)]
        # Rows that cannot tell who wrote what prove nothing.
        if not any(task.is_uncertain for task in tasks):
            for finding in found:
                self._causes.add(finding)

    def _at(self, ending: Ending) -> list[Finding]:
        tasks = [(moment, task) for moment in ending.moments for task in moment.all_tasks]
        found = [each for rule in self._task_rules for pair in tasks for each in rule.on_task(*pair)]
        return found + [each for rule in self._rules for each in rule.on_ending(ending)]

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
