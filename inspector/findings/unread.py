"""Keeps, for each key, the last write that nothing could have read yet."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from inspector.findings.code import is_start
from inspector.findings.moment import Moment
from inspector.model.history import Task


@dataclass
class Unread:
    """A subgraph shares this with its parent, so that a read in either counts for both."""

    node: str
    position: int
    scope: str
    is_read: bool = False


class UnreadWrites:
    def __init__(self) -> None:
        self._scopes: defaultdict[str, dict[str, Unread]] = defaultdict(dict)

    def take(self, moment: Moment) -> Iterator[tuple[str, Unread, Unread]]:
        """Each key that the step changed while it was unread, with the old write and the new one."""
        if moment.starts_turn or moment.step.edited or self._followed_a_pause(moment):
            # The application has had the state in its hands.
            self._scopes.clear()
        unread = self._scopes[moment.scope]
        for key, write in list(unread.items()):
            write.is_read = write.is_read or any(
                self._reads_before(moment, task, key) for task in moment.tasks
            )
            if write.is_read:
                del unread[key]
        for key, tasks in moment.writers.items():
            if key in moment.step.changed:
                old, new = unread.get(key), self._origin(moment, tasks[-1], key)
                # What a subgraph does to its copy matters only once it hands that back.
                if old and old.scope.startswith(moment.scope) and not moment.is_entry:
                    yield key, old, new
                unread[key] = new
            if key in unread and any(moment.routers_could_read(task, key) for task in tasks):
                unread[key].is_read = True

    def forget(self, scope: str) -> None:
        self._scopes.pop(scope, None)

    def _origin(self, moment: Moment, task: Task, key: str) -> Unread:
        if is_start(task.node) and moment.scope:
            host = moment.history.find(moment.step.host_checkpoint, moment.step.branch)
            inherited = self._scopes[host.namespace].get(key) if host else None
            return inherited or Unread(task.node, moment.position, moment.scope, is_read=True)
        inner = moment.path.inner_positions(task)
        if not inner or moment.key(key).channel == "reducer":
            return Unread(task.node, moment.position, moment.scope)
        # The inner node is the real writer, and another in there may have read what it wrote.
        within = self._scopes[moment.path.steps[inner[-1]].namespace].get(key)
        if within and not within.is_read:
            return Unread(within.node, within.position, moment.scope)
        return Unread(task.node, moment.position, moment.scope, is_read=task.is_graph)

    def _reads_before(self, moment: Moment, task: Task, key: str) -> bool:
        return moment.could_read(task, key) or (key not in task.keys and moment.routers_could_read(task, key))

    def _followed_a_pause(self, moment: Moment) -> bool:
        if moment.parent is None or moment.parent.run == moment.step.run:
            return False
        nodes = [moment.code.nodes[node] for node in moment.nodes if node in moment.code.nodes]
        earlier = (moment.code.nodes.get(task.node) for task in moment.history.producers(moment.parent))
        return (
            moment.was_answered
            or any(node.pause_before for node in nodes)
            or any(node and node.pause_after for node in earlier)
        )
