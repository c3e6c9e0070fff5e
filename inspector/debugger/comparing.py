"""Finds where two runs part."""

from dataclasses import dataclass

from inspector.debugger.reading import label_of
from inspector.model.diff import ABSENT, same
from inspector.model.history import Step
from inspector.model.outcome import outcome_of
from inspector.model.path import BranchPath
from inspector.model.work import Work
from inspector.stores.history import History


@dataclass(frozen=True)
class Side:
    store: History
    path: BranchPath
    position: int

    @property
    def step(self) -> Step:
        return self.path.steps[self.position]

    @property
    def failure(self) -> str | None:
        """Where its run failed, if it did so right after this step."""
        outcome = outcome_of(self.path.history, self.path.branch)
        return outcome.sentence if outcome.failure and self.position == len(self.path.steps) - 1 else None


@dataclass(frozen=True)
class Parting:
    sentence: str
    # The first steps that differ, if any do.
    positions: tuple[int, int] | None = None


def find_parting(a: Side, b: Side) -> Work[Parting]:
    ours, theirs = _in_fixed_order(a), _in_fixed_order(b)
    for left, right in zip(ours, theirs, strict=False):
        one, other = a.path.steps[left], b.path.steps[right]
        if one.id == other.id and one.time == other.time:
            continue
        where = f"step {left}" if left == right else f"step {left} of A and {right} of B"
        titles = _title(a, left), _title(b, right)
        if titles[0] != titles[1]:
            return Parting(f"Their paths part at {where}: A {titles[0]}, and B {titles[1]}.", (left, right))
        states = a.store.state(one), b.store.state(other)
        keys = [
            label_of(key)
            for key in dict.fromkeys((*one.changed, *other.changed))
            if not same(states[0].get(key, ABSENT), states[1].get(key, ABSENT), ignore_volatile=True)
        ]
        if keys:
            return Parting(
                f"Their values part at {where}, {a.path.title(left)}: {', '.join(keys)}.", (left, right)
            )
        yield
    ahead = len(theirs) - len(ours)
    for name, side, is_shorter in (("A", a, ahead >= 0), ("B", b, ahead <= 0)):
        if side.failure and is_shorter and a.failure != b.failure:
            failed = side.failure.replace("Failed", "failed", 1)
            return Parting(f"They agree up to step {side.position}. Then {name} {failed}.")
    further = f", and {'B' if ahead > 0 else 'A'} goes {abs(ahead):,} further" if ahead else ""
    return Parting(f"Their paths and values agree at every step{further}.")


def _title(side: Side, position: int) -> str:
    step, title = side.path.steps[position], side.path.title(position)
    if step.edited:
        return f"had {', '.join(map(label_of, step.edited))} edited"
    if title in ("input", "enter"):
        return f"entered {step.owner}" if step.owner else "got an input"
    return f"ran {title}{f' in {step.owner}' if step.owner else ''}"


def _in_fixed_order(side: Side) -> list[int]:
    """Parallel subgraphs save their steps in any order, which is no difference."""
    history, steps = side.path.history, side.path.steps[: side.position + 1]
    task_paths: dict[str, str] = {}
    known_hosts: set[int] = set()

    def order(step: Step) -> tuple[object, ...]:
        host = history.find(step.host_checkpoint, step.branch) if step.host_checkpoint else None
        if host is None:
            return (step.copy_of or step.row,)
        if host.row not in known_hosts:
            known_hosts.add(host.row)
            task_paths.update((task.id, task.path) for task in history.tasks_from(host))
        return (*order(host), step.owner, task_paths.get(step.host_task or "", ""), step.copy_of or step.row)

    return sorted(range(len(steps)), key=lambda position: order(steps[position]))
