"""Checkpoints and their rows as steps and tasks. One is read only if its writes do not explain it."""

from functools import lru_cache

from inspector.model.equality import same
from inspector.model.history import Step, Task, UncertainTask
from inspector.model.values import Unreadable
from inspector.probe import names
from inspector.probe.description import START
from inspector.stores.foreign import channels
from inspector.stores.foreign.attempts import Attempt, Shape
from inspector.stores.foreign.naming import Naming
from inspector.stores.foreign.tree import Saved, Tree

Names = tuple[str, ...]


class Steps:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.naming = Naming(tree)
        # By the id of the task that ran it, a subgraph's latest checkpoint.
        self._inside: dict[str, Saved] = {}
        self._is_graph: dict[str, bool] = {}
        # By owner and key: whether it empties itself a step after it was written, as a `Topic` does.
        self._clears: dict[tuple[str, str], bool] = {}
        # By checkpoint, the keys that its tasks wrote.
        self._written: dict[str, Names] = {}

    def prepare(self, checkpoints: list[Saved]) -> None:
        self.naming.name_tasks(checkpoints)
        for saved in checkpoints:
            if saved.namespace and (host := _host_task(saved)):
                self._inside[host] = saved
        hard = [saved for saved in checkpoints if saved.source != "input" and not self._explained(saved)]
        ends = [saved for saved in checkpoints if not saved.children]
        self._tree.read_outlines([*ends, *hard, *(saved.parent for saved in hard if saved.parent)])

    def step(self, saved: Saved) -> Step:
        changed, edited = self._changes(saved)
        return Step._make(
            (
                saved.row,
                saved.line.row,
                saved.id,
                saved.parent_id,
                None,
                saved.namespace,
                saved.owner,
                saved.host_id,
                _host_task(saved) if saved.namespace else None,
                saved.number,
                saved.source,
                channels.time_of(saved.id),
                0,
                _node_ids(saved.owner, self.scheduled(saved)),
                changed,
                edited,
            )
        )

    def scheduled(self, saved: Saved) -> Names:
        ran = tuple([each.name for each in saved.attempts if each.name and not each.is_called])
        if ran and len(saved.children) == 1 and _follows(saved.children[0]):
            return ran
        outline = self._tree.outline(saved)
        if outline is None:
            before = saved.parent.attempts if saved.parent else ()
            routed = tuple(node for each in before for node in (*each.shape.targets, *each.sends))
            return ran or ((START,) if saved.source == "input" else routed)
        if ran and outline.next == (START,):
            return ran[:1]
        return (*outline.next, *(name for name in ran if name not in outline.next))

    def node_of(self, saved: Saved, attempt: Attempt) -> str:
        callers = _node_ids(saved.owner, self.scheduled(saved)) if attempt.is_called else ()
        return names.node_id(callers[0] if callers else saved.owner, attempt.name)

    def tasks(self, saved: Saved, branch: int) -> list[Task]:
        """Those that started from a checkpoint."""
        children = saved.children
        # Replays in older versions share their rows, and an edit at the head may take a pending task's.
        is_shared = len(children) > 1 and any(each.source == "loop" for each in children[1:])
        is_complete = not children or any(map(_follows, children))
        ended = channels.time_of(children[0].id if children else saved.id)
        return [
            self._task(saved, each, branch, ended, is_shared or saved.is_damaged)
            for each in saved.attempts
            if each.name and (is_complete or each.status != "done")
        ]

    def unrecorded_tasks(self, saved: Saved, step: Step) -> list[Task]:
        """What led to a step whose writes were not kept as rows, as with durability "exit"."""
        if saved.source != "loop" or _producers(saved):
            return []
        noted = self._tree.noted_writes(saved)
        found = {task: (node, tuple(key for key, _ in writes)) for task, (node, writes) in noted.items()}
        node = self._only_node_before(saved) if not found else ""
        tasks = []
        for task, (name, keys) in (found or {saved.id: (node, step.changed)}).items():
            attempt = Attempt(saved.namespace, step.parent or "", task, "", "")
            attempt.name = name
            is_proved = bool(found) or (name == START and _follows(saved))
            routes = tuple((target, False) for target in step.next)
            made = self._task(saved, attempt, step.branch, step.time, not is_proved)
            tasks.append(made._replace(checkpoint=step.parent, keys=keys, writes=None, routes=routes))  # type: ignore[arg-type]
        return tasks

    def _only_node_before(self, saved: Saved) -> str:
        now, before = self._tree.outline(saved), saved.parent and self._tree.outline(saved.parent)
        seen = before.seen if before else {}
        ran = {node for node, versions in (now.seen if now else {}).items() if versions != seen.get(node, {})}
        ran.discard(names.INTERRUPT)
        return ran.pop() if len(ran) == 1 else channels.UNKNOWN

    def _task(self, saved: Saved, attempt: Attempt, branch: int, ended: float, doubt: bool) -> Task:
        row, node = self._tree.row_of((branch, attempt.id)), self.node_of(saved, attempt)
        caller = node.rpartition(":")[0] if attempt.is_called else None
        routes = _routes(saved.owner, attempt.shape, attempt.sends)
        if saved.has_marks:
            plain = sorted(self.naming.edges.get((saved.owner, attempt.name), ()))
            routes += tuple((target, False) for target in _node_ids(saved.owner, tuple(plain)))
        is_done = attempt.status == "done"
        return (UncertainTask if doubt or attempt.is_uncertain else Task)._make(
            (
                *(row, branch, saved.id, attempt.id, node, attempt.path, caller),
                attempt.id in self._inside and self._ran_a_graph(saved, attempt),
                *(attempt.status, ended, None, None, row if is_done else None, 0, 0, False),
                *((saved.keys_of(attempt), routes) if is_done else ((), ())),
                *((), (), attempt.error and attempt.failure(self._tree.contents)),
            )
        )

    def _ran_a_graph(self, saved: Saved, attempt: Attempt) -> bool:
        """A node counts as its subgraph if, the first time, it wrote just what that ended with."""
        node, keys = names.node_id(saved.owner, attempt.name), saved.keys_of(attempt)
        if node not in self._is_graph and attempt.status == "done":
            contents = self._tree.contents
            body = contents.body(self._tree.place(self._inside[attempt.id]))
            rebuilt = self._tree.deltas.get(node, {})
            final = {} if isinstance(body, Unreadable) else body.values
            self._is_graph[node] = bool(keys) and all(
                key in rebuilt or (key in final and same(contents.value(blob), contents.value(final[key])))
                for _, _, key, blob in contents.rows.writes([self._tree.place(saved)], "task_id", attempt.id)
                if key in keys
            )
        return self._is_graph.get(node, False)

    def _explained(self, saved: Saved) -> list[Attempt]:
        """Its producers, unless one ran a subgraph, which hands back keys whether it changed them or not."""
        producers = _producers(saved)
        return [] if self._inside and any(each.id in self._inside for each in producers) else producers

    def _changes(self, saved: Saved) -> tuple[Names, Names]:
        """The keys that changed, and those of them that came from outside."""
        parent = saved.parent
        if saved.source == "input":
            self._written[saved.id] = () if self.scheduled(saved) == (START,) else (START,)
            return self._written[saved.id] + self._cleared(saved), ()
        producers = _producers(saved)
        written = self._written[saved.id] = _merged([parent.keys_of(each) for each in producers if parent])
        edited: Names = ()
        if parent and producers and len(parent.attempts) > len(producers):
            given = (each.shape.keys for each in parent.attempts if each.id == channels.OUTSIDE)
            edited = tuple(key for keys in given for key in keys if key not in written)
        if parent and self._explained(saved):
            return written + edited + self._cleared(saved), edited
        changed, touched = self._compared(saved)
        if saved.source == "update":
            return changed, touched
        was_compared = self._tree.outline(saved) and (parent is None or self._tree.outline(parent))
        return changed if was_compared else written, edited

    def _cleared(self, saved: Saved) -> Names:
        """Whether a key empties itself is looked up once, the first time that it is not written again."""
        earlier, written = self._written.get(saved.parent_id or "", ()), self._written[saved.id]
        if earlier == written:
            return ()
        left = [key for key in earlier if key not in written]
        for key in left:
            if (saved.owner, key) not in self._clears:
                self._clears[saved.owner, key] = key in self._compared(saved)[0]
        return tuple(key for key in left if self._clears[saved.owner, key])

    def _compared(self, saved: Saved) -> tuple[Names, Names]:
        """The keys whose bytes differ from the parent's, and those whose versions do."""
        now, before = self._tree.outline(saved), saved.parent and self._tree.outline(saved.parent)
        if now is None or (saved.parent and before is None):
            return (), ()
        digests, versions = (before.digests, before.versions) if before else ({}, {})
        deltas = self._tree.deltas.get(saved.owner, {})
        keys = [key for key in {**now.digests, **digests, **deltas} if key != START or saved.source == "loop"]
        touched = tuple(key for key in keys if now.versions.get(key) != versions.get(key))
        changed = tuple(
            key
            for key in keys
            if (key in touched if key in deltas else now.digests.get(key) != digests.get(key))
            and (key != START or key in self._written.get(saved.parent_id or "", ()))
        )
        return changed, tuple(key for key in touched if key in now.digests or key in deltas)


def _follows(saved: Saved) -> bool:
    """Whether it is the result of one step from its parent."""
    return saved.source == "loop" and saved.parent is not None and saved.number == saved.parent.number + 1


def _producers(saved: Saved) -> list[Attempt]:
    attempts = saved.parent.attempts if saved.parent and _follows(saved) else ()
    return [each for each in attempts if each.status == "done" and each.name]


def _host_task(saved: Saved) -> str | None:
    last = next((part for part in reversed(saved.namespace.split("|")) if not part.isdigit()), "")
    if ":" in last:
        return names.task_of(last)
    # The namespace of a subgraph that keeps its state has no task id.
    return next((each.id for each in (saved.host.attempts if saved.host else ()) if each.name == last), None)


def _merged(lists: list[Names]) -> Names:
    return lists[0] if len(lists) == 1 else tuple({key: None for keys in lists for key in keys})


@lru_cache(maxsize=4096)
def _node_ids(owner: str, nodes: Names) -> Names:
    return tuple(names.node_id(owner, node) for node in nodes)


@lru_cache(maxsize=4096)
def _routes(owner: str, shape: Shape, sends: Names) -> tuple[tuple[str, bool], ...]:
    pulled = ((node, False) for node in _node_ids(owner, shape.targets))
    return (*pulled, *((node, True) for node in _node_ids(owner, sends)))
