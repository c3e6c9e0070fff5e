"""All that is known of one thread. It grows as a run goes on."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

from inspector.model.history import Branch, Call, Interrupt, Step, Task
from inspector.model.path import BranchPath

_ROW, _PATH = attrgetter("row"), attrgetter("path")


class ThreadHistory:
    def __init__(self, row: int) -> None:
        self.row = row
        self.clear()

    def clear(self) -> None:
        self.branches: dict[int, Branch] = {}
        self.interrupts: list[Interrupt] = []
        # By task id, on all branches, oldest first. A task that made no call has none.
        self.calls: defaultdict[str, list[Call]] = defaultdict(list)
        self.last_call_row = 0
        self.last_step_row = 0
        self.last_task_row = 0
        # By branch and namespace, the rows of steps with no child yet. The probe may still amend them.
        self.unsettled: dict[tuple[int, str], int] = {}
        # Each distinct way that a task went: its node, its caller and its routes.
        self.moves: dict[tuple[str, str | None, tuple[tuple[str, bool], ...] | None], None] = {}
        self._steps: defaultdict[int, dict[str, Step]] = defaultdict(dict)
        self._originals: dict[str, Step] = {}
        self._heads: defaultdict[int, dict[str, Step]] = defaultdict(dict)
        # By branch, the namespaces of the subgraphs that have run since its last step at the top.
        self._recent_subgraphs: defaultdict[int, set[str]] = defaultdict(set)
        self._tasks: defaultdict[tuple[int, str], dict[str, Task]] = defaultdict(dict)
        self._paths: dict[int, BranchPath] = {}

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
        """New ones in the order of their rows, or amended ones."""
        for step in steps:
            branch, namespace = step.branch, step.namespace
            own, heads = self._steps[branch], self._heads[branch]
            known = own.get(step.id)
            own[step.id] = step
            if step.copy_of is None:
                self._originals[step.id] = step
            if known is None:
                heads[namespace] = step
                self.unsettled[branch, namespace] = self.last_step_row = step.row
                if namespace:
                    self._recent_subgraphs[branch].add(namespace)
                elif branch in self._recent_subgraphs:
                    for each in self._recent_subgraphs.pop(branch):
                        del self.unsettled[branch, each]
            elif heads[namespace] is known:
                heads[namespace] = step
            if branch in self._paths and step != known and not self._paths[branch].take(step):
                self._paths.clear()

    @property
    def newest_branch(self) -> Branch:
        return self.branches[max(self.branches)]

    def steps(self, branch: int) -> list[Step]:
        """A branch's own checkpoints in all namespaces, oldest first."""
        return [step for step in self._steps[branch].values() if step.copy_of is None]

    def all_steps(self) -> list[Step]:
        """Of all branches, with their copies, oldest first."""
        return sorted((step for own in self._steps.values() for step in own.values()), key=_ROW)

    def all_tasks(self) -> list[Task]:
        return sorted((task for some in self._tasks.values() for task in some.values()), key=_ROW)

    def find(self, checkpoint: str | None, branch: int | None = None) -> Step | None:
        """The branch's own row of a checkpoint, or else the original."""
        if checkpoint is None:
            return None
        own = None if branch is None else self._steps[branch].get(checkpoint)
        return own or self._originals.get(checkpoint)

    def head(self, branch: int) -> Step | None:
        return self._heads[branch].get("")

    def open_steps(self, branch: int) -> list[Step]:
        """The head, and the latest step of each subgraph that it has under way, outermost first."""
        head = self.head(branch)
        found = {head.id: head} if head else {}
        if head and head.next:
            recent = (step for step in self._heads[branch].values() if step.namespace)
            for step in sorted(recent, key=lambda step: len(step.namespace)):
                host = self._tasks.get((branch, step.host_checkpoint or ""), {}).get(step.host_task or "")
                if step.host_checkpoint in found and not (host and host.status == "done"):
                    found[step.id] = step
        return list(found.values())

    def tasks_from(self, step: Step) -> list[Task]:
        return list(self._tasks.get((step.branch, step.id), {}).values())

    def producers(self, step: Step) -> list[Task]:
        """The tasks whose writes made a step, in the order in which LangGraph applied them."""
        tasks = self._tasks.get((step.branch, step.parent or "")) if step.source == "loop" else None
        done = []
        for task in tasks.values() if tasks else ():
            if task.status == "done":
                done.append(task)
        return sorted(done, key=_PATH) if len(done) > 1 else done

    def path(self, branch: int) -> BranchPath:
        # Forks of forks may go deeper than Python can recurse.
        missing: list[Branch] = []
        row: int | None = branch
        while row is not None and row not in self._paths:
            missing.append(self.branches[row])
            row = missing[-1].parent
        for record in reversed(missing):
            before = [] if record.parent is None else self._paths[record.parent].steps
            shared = before[: bisect_right(before, record.forked_at or 0, key=_ROW)]
            own = [step for step in self.steps(record.row) if not step.is_bookkeeping]
            self._paths[record.row] = BranchPath(self, record.row, shared, own)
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
