"""Checkpoints and their rows as steps and tasks."""

from operator import attrgetter
from typing import Any, NamedTuple

from inspector.model.equality import same
from inspector.model.history import Step, Task, UncertainTask
from inspector.model.values import Unreadable
from inspector.probe import names
from inspector.probe.description import START
from inspector.stores.foreign import channels
from inspector.stores.foreign.attempts import Attempt
from inspector.stores.foreign.changes import Changes, Names
from inspector.stores.foreign.naming import Naming
from inspector.stores.foreign.tree import Saved, Tree

# All that is known of a task but its id.
_LOOK = attrgetter("name", "path", "shape", "sends", "status", "error", "is_called", "is_uncertain")


class _Deed(NamedTuple):
    """The fields of a task that do not depend on its ids and its time."""

    # Its place among its checkpoint's attempts.
    attempt: int
    kind: type[Task]
    is_done: bool
    node_to_status: tuple[Any, ...]
    run_to_failure: tuple[Any, ...]


class _Course(NamedTuple):
    """The same for a checkpoint."""

    next: Names
    changed: Names
    edited: Names
    written: Names
    deeds: list[_Deed]


class Steps:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.naming = Naming(tree)
        # By the id of the task that ran it, a subgraph's latest checkpoint.
        self._inside: dict[str, Saved] = {}
        self._changes = Changes(tree, self._inside)
        self._is_graph: dict[str, bool] = {}
        self._courses: dict[object, _Course] = {}
        # The checkpoint that was told last, and its look.
        self._last: tuple[Saved | None, object] = None, None

    def prepare(self, checkpoints: list[Saved]) -> None:
        """Names their tasks, and reads in one go the checkpoints that the writes do not explain."""
        self._courses, self._last = {}, (None, None)
        self.naming.name_tasks(checkpoints)
        for saved in checkpoints:
            if saved.namespace and (host := _host_task(saved)):
                self._inside[host] = saved
        are_in_writes = self._changes.are_in_writes
        hard = [saved for saved in checkpoints if saved.source != "input" and not are_in_writes(saved)]
        ends = [saved for saved in checkpoints if not saved.children]
        self._tree.read_outlines([*ends, *hard, *(saved.parent for saved in hard if saved.parent)])

    def add_records(self, saved: Saved, branch: int, steps: list[Step], tasks: list[Task]) -> None:
        """Its step, and the tasks that started from it."""
        course = self._course(saved)
        host_task = _host_task(saved) if saved.namespace else None
        fields = (
            saved.row, branch, saved.id, saved.parent_id, None, saved.namespace, saved.owner, saved.host_id,
            host_task, saved.number, saved.source, saved.time, 0, course.next, course.changed, course.edited,
        )  # fmt: skip
        steps.append(Step._make(fields))
        ended = saved.children[0].time if saved.children else saved.time
        for deed in course.deeds:
            tasks.append(self._task(deed, branch, saved.id, saved.attempts[deed.attempt].id, ended))

    def scheduled(self, saved: Saved) -> Names:
        ran = tuple([each.name for each in saved.attempts if each.name and not each.is_called])
        if ran and len(saved.children) == 1 and saved.children[0].follows:
            return ran
        outline = self._tree.outline(saved)
        if outline is None:
            before = saved.parent.attempts if saved.parent else ()
            routed = tuple(node for each in before for node in (*each.shape.targets, *each.sends))
            return ran or ((START,) if saved.source == "input" else routed)
        if ran and outline.next == (START,):
            return ran[:1]
        listed = set(outline.next)
        return (*outline.next, *(name for name in ran if name not in listed))

    def node_of(self, saved: Saved, attempt: Attempt) -> str:
        callers = _node_ids(saved.owner, self.scheduled(saved)) if attempt.is_called else ()
        return names.node_id(callers[0] if callers else saved.owner, attempt.name)

    def unrecorded_tasks(self, saved: Saved, step: Step) -> list[Task]:
        """What led to a step whose writes were not kept as rows, as with durability "exit"."""
        if saved.source != "loop" or saved.producers():
            return []
        noted = self._tree.noted_writes(saved)
        found = {task: (node, tuple(key for key, _ in writes)) for task, (node, writes) in noted.items()}
        node = self._only_node_before(saved) if not found else ""
        tasks = []
        for task, (name, keys) in (found or {saved.id: (node, step.changed)}).items():
            attempt = Attempt(saved.namespace, step.parent or "", task, "", "")
            attempt.name = name
            is_proved = bool(found) or (name == START and saved.follows)
            routes = tuple((target, False) for target in step.next)
            deed = self._deed(saved, 0, attempt, not is_proved)
            made = self._task(deed, step.branch, step.parent or "", task, step.time)
            tasks.append(made._replace(keys=keys, writes=None, routes=routes))
        return tasks

    def _only_node_before(self, saved: Saved) -> str:
        now, before = self._tree.outline(saved), saved.parent and self._tree.outline(saved.parent)
        seen = before.seen if before else {}
        ran = {node for node, versions in (now.seen if now else {}).items() if versions != seen.get(node, {})}
        ran.discard(names.INTERRUPT)
        return ran.pop() if len(ran) == 1 else channels.UNKNOWN

    def _course(self, saved: Saved) -> _Course:
        """A long thread repeats itself, so this is worked out once for all the checkpoints that are alike."""
        (last, before), look = self._last, self._look(saved)
        self._last = saved, look
        if not (look and before and last and last is saved.parent):
            return self._new_course(saved)
        # What was written two steps back decides which keys empty themselves now.
        kind = saved.owner, last.written, before, look
        if course := self._courses.get(kind):
            saved.written = course.written
            return course
        course = self._new_course(saved)
        if self._changes.are_in_writes(saved):
            self._courses[kind] = course
        return course

    def _look(self, saved: Saved) -> object:
        """Its tasks without their ids. None unless they alone tell what ran next and made its one child."""
        if len(saved.children) != 1 or not saved.children[0].follows or saved.has_marks or saved.is_damaged:
            return None
        is_plain = False
        for each in saved.attempts:
            if each.id in self._inside:
                return None
            is_plain |= bool(each.name) and not each.is_called
        return tuple(map(_LOOK, saved.attempts)) if is_plain else None

    def _new_course(self, saved: Saved) -> _Course:
        scheduled, children = self.scheduled(saved), saved.children
        if saved.source == "input":
            changed, edited = self._changes.of_input(saved, scheduled), Names()
        else:
            changed, edited = self._changes.of_step(saved)
        # Replays in older versions share their rows, and an edit at the head may take a pending task's.
        is_shared = any(each.source == "loop" for each in children[1:])
        is_complete = not children or any(each.follows for each in children)
        deeds = [
            self._deed(saved, place, each, is_shared or saved.is_damaged)
            for place, each in enumerate(saved.attempts)
            if each.name and (is_complete or each.status != "done")
        ]
        return _Course(_node_ids(saved.owner, scheduled), changed, edited, saved.written, deeds)

    def _deed(self, saved: Saved, place: int, attempt: Attempt, is_doubted: bool) -> _Deed:
        node, is_done = self.node_of(saved, attempt), attempt.status == "done"
        caller = node.rpartition(":")[0] if attempt.is_called else None
        is_graph = attempt.id in self._inside and self._ran_a_graph(saved, attempt)
        keys, routes = (saved.keys_of(attempt), self._routes(saved, attempt)) if is_done else ((), ())
        return _Deed(
            place,
            UncertainTask if is_doubted or attempt.is_uncertain else Task,
            is_done,
            (node, attempt.path, caller, is_graph, attempt.status),
            (0, 0, False, keys, routes, (), (), attempt.failure(self._tree.contents)),
        )

    def _task(self, deed: _Deed, branch: int, checkpoint: str, task: str, ended: float) -> Task:
        _, kind, is_done, node_to_status, run_to_failure = deed
        row = self._tree.row_of((branch, task))
        timing = ended, None, None, row if is_done else None
        return kind._make((row, branch, checkpoint, task, *node_to_status, *timing, *run_to_failure))

    def _routes(self, saved: Saved, attempt: Attempt) -> tuple[tuple[str, bool], ...]:
        plain = sorted(self.naming.edges.get((saved.owner, attempt.name), ())) if saved.has_marks else ()
        kinds = (attempt.shape.targets, False), (attempt.sends, True), (plain, False)
        return tuple(
            (names.node_id(saved.owner, node), is_sent) for nodes, is_sent in kinds for node in nodes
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


def _host_task(saved: Saved) -> str | None:
    last = channels.host_part(saved.namespace)
    if ":" in last:
        return names.task_of(last)
    # The namespace of a subgraph that keeps its state has no task id.
    return next((each.id for each in (saved.host.attempts if saved.host else ()) if each.name == last), None)


def _node_ids(owner: str, nodes: Names) -> Names:
    return tuple(names.node_id(owner, node) for node in nodes) if owner else nodes
