"""The part of a branch that a test goes through: its steps, tasks and interrupts."""

from inspector.debugger.keeping.forms import Visit
from inspector.model.history import Interrupt, Step, Task
from inspector.model.path import BranchPath


class Course:
    """What ran in a step that was never completed is left out, unless that step came to ask something."""

    def __init__(self, path: BranchPath) -> None:
        self.history = history = path.history
        self._by_id = {step.id: step for step in path.steps}
        owners = {step.id: path.owner_of_tasks_from(step) for step in path.steps}
        asked = [each for each in history.interrupts if owners.get(each.checkpoint) == each.branch]
        # The top-level steps at which a turn ended with a question.
        self.asking = {self.top(each.checkpoint) for each in asked if each.status != "answered"}
        begun = self.asking | {step.parent for step in path.steps if step.source != "input"}
        self.steps = [step for step in path.steps if not step.namespace or self.top(step.id) in begun]
        self.interrupts: list[Interrupt] = [each for each in asked if self.top(each.checkpoint) in begun]
        self.tasks: list[Task] = []
        self.visits: dict[str, Visit] = {}
        for step in self.steps:
            if (parent := self.parent(step)) and parent.is_bookkeeping:
                self.tasks += history.producers(step)
            if self.top(step.id) in begun:
                self._add_tasks(history.find(step.id, owners[step.id]) or step)

    @property
    def last(self) -> Step:
        return next(step for step in reversed(self.steps) if not step.namespace)

    def parent(self, step: Step) -> Step | None:
        return self._by_id.get(step.parent or "") or self.history.find(step.parent, step.branch)

    def outwards(self, step: Step) -> list[Step]:
        """The step, and then those in whose subgraphs it lies."""
        host = self._by_id.get(step.host_checkpoint or "")
        return [step, *(self.outwards(host) if host else ())]

    def top(self, checkpoint: str) -> str:
        return self.outwards(self._by_id[checkpoint])[-1].id

    def _add_tasks(self, step: Step) -> None:
        for task in self.history.tasks_from(step):
            self.tasks.append(task)
            self.visits[task.id] = Visit(
                task.node, step.namespace, step.id, step.host_task, task.path, bool(task.caller)
            )
