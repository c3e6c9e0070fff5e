"""All that is known of one thread. It grows as a run goes on."""

from collections import defaultdict
from collections.abc import Iterable

from inspector.model.history import Branch, Call, Interrupt, Step, Task
from inspector.model.path import BranchPath


class ThreadHistory:
    def __init__(self, row: int) -> None:
        self.row = row
        self.branches: dict[int, Branch] = {}
        self.interrupts: list[Interrupt] = []
        # By task id, on all branches, oldest first. A task that made no call has none.
        self.calls: defaultdict[str, list[Call]] = defaultdict(list)
        self.last_call_row = 0
        self.last_step_row = 0
        self.last_task_row = 0
        # The rows of steps with no child yet. The probe may still amend them.
        self.unsettled: dict[tuple[int, str], int] = {}
        self._steps: defaultdict[int, dict[str, Step]] = defaultdict(dict)
        self._heads: defaultdict[int, dict[str, Step]] = defaultdict(dict)
        self._tasks: defaultdict[tuple[int, str | None], dict[str, Task]] = defaultdict(dict)
        self._paths: dict[int, BranchPath] = {}
        # Each distinct way that a task went: its node, its caller and its routes.
        self.moves: dict[tuple[str, str | None, tuple[tuple[str, bool], ...] | None], None] = {}

    def add_tasks(self, tasks: Iterable[Task]) -> None:
        for task in tasks:
            self._tasks[task.branch, task.checkpoint][task.id] = task
            self.moves[task.node, task.caller, task.routes if task.status == "done" else None] = None
            self.last_task_row = task.row

    def add_calls(self, calls: Iterable[Call]) -> None:
        for call in calls:
            self.calls[call.task].append(call)
            self.last_call_row = call.row

    def calls_of(self, task: Task) -> list[Call]:
        """Of all its attempts. A branch that took the task over finished has its parent's."""
        calls = self.calls.get(task.id, ())
        own = [call for call in calls if call.branch == task.branch]
        return own or [call for call in calls if call.run == task.run]

    def add_steps(self, steps: Iterable[Step]) -> None:
        for step in steps:
            known = self._steps[step.branch].get(step.id)
            self._steps[step.branch][step.id] = step
            heads = self._heads[step.branch]
            if known is None:
                if not step.namespace and len(self.unsettled) > 1:
                    self.unsettled = {at: row for at, row in self.unsettled.items() if at[0] != step.branch}
                self.unsettled[step.branch, step.namespace] = self.last_step_row = step.row
            if known is None or heads[step.namespace] is known:
                heads[step.namespace] = step
            path = self._paths.get(step.branch)
            if path and step != known and not path.take(step):
                self._paths.clear()

    @property
    def newest_branch(self) -> Branch:
        return self.branches[max(self.branches)]

    def steps(self, branch: int) -> list[Step]:
        """A branch's own checkpoints in all namespaces, oldest first."""
        return [step for step in self._steps[branch].values() if step.copy_of is None]

    def find(self, checkpoint: str | None, branch: int | None = None) -> Step | None:
        """The branch's own row of a checkpoint, or else the original."""
        if branch is not None and (own := self._steps[branch].get(checkpoint or "")):
            return own
        rows = (steps.get(checkpoint or "") for steps in self._steps.values())
        return next((step for step in rows if step and step.copy_of is None), None)

    def head(self, branch: int) -> Step | None:
        return self._heads[branch].get("")

    def open_steps(self, branch: int) -> list[Step]:
        """The head, and the latest step of each subgraph that it has under way, outermost first."""
        head = self.head(branch)
        found = {head.id: head} if head else {}
        if head and head.next:
            recent = (step for step in self._heads[branch].values() if step.namespace)
            for step in sorted(recent, key=lambda step: len(step.namespace)):
                host = self._tasks.get((branch, step.host_checkpoint), {}).get(step.host_task or "")
                if step.host_checkpoint in found and not (host and host.status == "done"):
                    found[step.id] = step
        return list(found.values())

    def tasks_from(self, step: Step) -> list[Task]:
        return list(self._tasks.get((step.branch, step.id), {}).values())

    def producers(self, step: Step) -> list[Task]:
        """The tasks whose writes made a step, in the order in which LangGraph applied them."""
        tasks = self._tasks.get((step.branch, step.parent)) if step.source == "loop" else None
        if not tasks:
            return []
        done = [task for task in tasks.values() if task.status == "done"]
        return sorted(done, key=lambda task: task.path) if len(done) > 1 else done

    def path(self, branch: int) -> BranchPath:
        if branch not in self._paths:
            record, shared = self.branches[branch], []
            if record.parent is not None:
                shared = [
                    step for step in self.path(record.parent).steps if step.row <= (record.forked_at or 0)
                ]
            own = [step for step in self.steps(branch) if not step.is_bookkeeping]
            self._paths[branch] = BranchPath(self, branch, shared, own)
        return self._paths[branch]

    def waiting(self, branch: int) -> list[Interrupt]:
        return [each for each in self.interrupts if each.branch == branch and each.status == "waiting"]

    def asked_at(self, step: Step, branch: int) -> list[Interrupt]:
        """The interrupts of the tasks that started from a step, and of their subgraphs, on one branch."""
        found = []
        for each in self.interrupts:
            place = self.find(each.checkpoint, branch) if each.branch == branch else None
            while place and place.id != step.id:
                place = self.find(place.host_checkpoint, branch)
            if place:
                found.append(each)
        return found

    def answered_around(self, step: Step, branch: int) -> list[Interrupt]:
        """The answers that went into a step, then those given to the nodes that follow it on a branch."""
        owner = self.path(branch).owner_of_tasks_from(step)
        places = ((step.branch, step.parent if step.source == "loop" else None), (owner, step.id))
        answered = [each for each in self.interrupts if each.status == "answered"]
        return [each for place in places for each in answered if (each.branch, each.checkpoint) == place]

    def failed_tasks(self, branch: int) -> list[Task]:
        """Innermost first, since a subgraph fails with the node inside it."""
        tasks = [task for step in self.open_steps(branch) for task in self.tasks_from(step)]
        failed = [task for task in tasks if task.status == "failed"]
        return sorted(failed, key=lambda task: (-task.node.count(":"), task.caller is None, task.ended))

    def answers_that_failed(self, branch: int) -> list[Interrupt]:
        """The last answer of each task that then failed. It may be replaced, or the thread would jam."""
        failed = {task.id for task in self.failed_tasks(branch)}
        given = (each for each in self.interrupts if each.branch == branch and each.status == "answered")
        return list({each.task: each for each in given if each.task in failed}.values())
