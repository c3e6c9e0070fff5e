"""A thread's branches as lanes of columns, with subgraph steps folded into their parent step or not."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from inspector.model.history import Branch
from inspector.model.path import BranchPath
from inspector.model.thread_history import ThreadHistory

# A step whose subgraphs took more steps than this starts folded.
_MOST_UNFOLDED = 8


@dataclass(frozen=True)
class Group:
    """The subgraph steps inside one step. It is known by the checkpoint that the step started from."""

    checkpoint: str
    first: int
    # The position of the step itself, or None while it has not ended.
    parent: int | None
    size: int
    is_folded: bool
    # Several subgraphs may run side by side.
    owners: tuple[str, ...]


@dataclass(frozen=True)
class Lane:
    branch: Branch
    path: BranchPath
    # The position of the step in each column.
    positions: Sequence[int]
    groups: tuple[Group, ...]

    @property
    def first_own(self) -> int:
        return self.column_of(self.path.shared)

    def column_of(self, position: int) -> int:
        """A folded step lies in its parent's column."""
        return bisect_left(self.positions, position)

    def span(self, column: int) -> range:
        """The positions that a column stands for. One past the last is the step that has not ended."""
        start = self.positions[column - 1] + 1 if column else 0
        return range(start, (self.positions[column] if column < len(self.positions) else start) + 1)

    def groups_in(self, columns: range) -> list[Group]:
        if not columns:
            return []
        first, last = self.span(columns[0]).start, self.span(columns[-1])[-1]
        return [each for each in self.groups if each.first <= last and (each.parent or first) >= first]


def branches_in_tree_order(history: ThreadHistory) -> list[Branch]:
    """Each fork lies under its parent, the latest to leave it nearest, so that no two lines cross."""
    children: defaultdict[int | None, list[Branch]] = defaultdict(list)
    for branch in history.branches.values():
        children[branch.parent].append(branch)
    ordered, pending = [], children[None]
    while pending:
        ordered.append(pending.pop())
        pending += sorted(children[ordered[-1].row], key=lambda each: (each.forked_at, -each.row))
    return ordered


def lane_of(history: ThreadHistory, branch: Branch, folded: Mapping[str, bool]) -> Lane:
    """`folded` holds what the user chose."""
    path = history.path(branch.row)
    inside: dict[str, list[int]] = {}
    parents: dict[str | None, int] = {}
    for position, step in enumerate(path.steps):
        if step.host_checkpoint:
            inside.setdefault(step.host_checkpoint, []).append(position)
        if step.parent in inside:
            parents[step.parent] = position
    groups: dict[str, Group] = {}
    # With the group whose folding hides each.
    hidden: dict[int | None, str] = {}
    for checkpoint, positions in inside.items():
        parent = parents.get(checkpoint)
        if outer := hidden.get(parent) or hidden.get(path.position_of(checkpoint)):
            hidden.update(dict.fromkeys(positions, outer))
            groups[outer] = replace(groups[outer], size=groups[outer].size + len(positions))
            continue
        is_folded = parent is not None and folded.get(checkpoint, len(positions) > _MOST_UNFOLDED)
        owners = tuple(dict.fromkeys(path.steps[position].owner for position in positions))
        groups[checkpoint] = Group(checkpoint, positions[0], parent, len(positions), is_folded, owners)
        if is_folded:
            hidden.update(dict.fromkeys(positions, checkpoint))
    everything = range(len(path.steps))
    shown = [position for position in everything if position not in hidden] if hidden else everything
    return Lane(branch, path, shown, tuple(groups.values()))
