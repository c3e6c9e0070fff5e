"""The selected thread, branch and step, which drive every panel."""

from inspector.debugger.changes import Change, Notify
from inspector.model.errors import UserError
from inspector.model.history import Branch, Step, ThreadSummary
from inspector.model.path import BranchPath
from inspector.model.thread_history import ThreadHistory
from inspector.stores.history import History


class Cursor:
    def __init__(self, store: History, notify: Notify) -> None:
        self.thread: ThreadSummary | None = None
        self.history: ThreadHistory | None = None
        self._branch = 0
        # None follows the branch's head.
        self._position: int | None = None
        self.store = store
        self._notify = notify

    @property
    def branch(self) -> Branch | None:
        # Another cursor on the same history may have found the thread deleted.
        return self.history.branches.get(self._branch) if self.history else None

    @property
    def path(self) -> BranchPath | None:
        return self.history.path(self._branch) if self.history and self.branch else None

    @property
    def at_head(self) -> bool:
        return self._position is None

    @property
    def position(self) -> int:
        """In the branch's path, or -1 while that is empty."""
        return self._head_position() if self._position is None else self._position

    @property
    def step(self) -> Step | None:
        path, position = self.path, self.position
        return path.steps[position] if path and position >= 0 else None

    def open(
        self, thread: ThreadSummary | None, branch: int | None = None, store: History | None = None
    ) -> None:
        """Goes to the head of a branch, by default the newest. None makes way for a new thread."""
        is_elsewhere, self.store = store not in (None, self.store), store or self.store
        if thread is None or self.history is None or self.history.row != thread.row or is_elsewhere:
            self.history = ThreadHistory(thread.row) if thread else None
        self.thread = thread
        self._branch, self._position = branch or 0, None
        self.refresh()

    def open_beside(self, other: "Cursor", branch: int | None) -> None:
        """On the same thread, without reading it again."""
        self.store, self.history = other.store, other.history
        self.open(other.thread, branch)

    def refresh(self) -> None:
        if self.history:
            self.store.refresh(self.history)
            if not self.history.branches:
                self.thread = self.history = None
            elif self._branch not in self.history.branches:
                self._branch = self.history.newest_branch.row
        self._notify(Change.CURSOR)

    def go_to(self, position: int | None, branch: int | None = None) -> None:
        """None is the head."""
        if self.history is None:
            return
        self._branch = branch or self._branch
        last = len(self.history.path(self._branch).steps) - 1
        position = None if position is None or position > last else max(position, 0)
        self._position = None if last < 0 or position == self._head_position() == last else position
        self._notify(Change.CURSOR)

    def move(self, steps: int) -> None:
        if self.path:
            last = len(self.path.steps) - 1
            start = self._position if self._position is not None else last + (self._head_position() != last)
            self.go_to(start + steps)

    def find_branch(self, name: str | None) -> Branch:
        """By its id or its title, or else the newest."""
        assert self.history is not None
        branches = list(self.history.branches.values())
        if name is None:
            return branches[-1]
        found = [each for each in branches if each.id == name] or [
            each for each in branches if each.title == name
        ]
        if not found:
            raise UserError(
                f"The thread has no branch {name!r}. It has: {', '.join(each.id for each in branches)}."
            )
        return found[-1]

    def find_step(self, checkpoint: str) -> Step:
        assert self.history is not None and self.thread is not None
        step = self.history.find(checkpoint)
        if step is None:
            raise UserError(f"The thread {self.thread.id} has no checkpoint {checkpoint!r}.")
        return step

    def _head_position(self) -> int:
        """The last step may belong to a subgraph that has finished while another is still open."""
        if self.history is None or self.branch is None:
            return -1
        path = self.history.path(self._branch)
        last = len(path.steps) - 1
        if (
            last < 0
            or not path.steps[last].namespace
            or self.history.branches[self._branch].status == "running"
        ):
            return last
        positions = (path.position_of(step.id) for step in self.history.open_steps(self._branch))
        return max((position for position in positions if position is not None), default=last)
