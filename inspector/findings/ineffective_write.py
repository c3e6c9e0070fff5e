"""An attempt to clear or remove changed nothing, and it mattered."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from inspector.findings.items import missing_items
from inspector.findings.moment import Moment
from inspector.findings.removals import Attempt, failed_removals
from inspector.findings.rule import Rule
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Task


@dataclass
class _Pending:
    attempt: Attempt
    # A router has since asked whether the key is empty.
    is_tested: bool = False


class IneffectiveWrite(Rule):
    kind = "ineffective-write"
    needs = ("code",)

    def __init__(self) -> None:
        self._pending: defaultdict[str, dict[str, _Pending]] = defaultdict(dict)
        # In each subgraph, the keys that lost items which nothing in there has looked at since.
        self._removed: defaultdict[str, set[str]] = defaultdict(set)

    def on_step(self, moment: Moment) -> Iterator[Finding]:
        pending = self._pending[moment.scope]
        for key, each in list(pending.items()):
            if key in moment.step.edited or (moment.starts_turn and not each.attempt.is_meant):
                del pending[key]
            elif finding := self._consequence(moment, key, each):
                yield finding
        for key, tasks in moment.writers.items():
            attempts = list(self._attempts(moment, key))
            if (
                key in moment.step.changed
                and not attempts
                and key in pending
                and self._is_settled(moment, key)
            ):
                del pending[key]
            for attempt in attempts:
                if attempt.is_explicit:
                    yield self._finding(moment, key, attempt, "", is_proven=True)
                elif key not in pending or (attempt.is_meant and not pending[key].attempt.is_meant):
                    pending[key] = _Pending(attempt)
            is_meant = any(attempt.is_meant and not attempt.is_explicit for attempt in attempts)
            if is_meant and any(moment.routers_could_read(task, key) for task in tasks):
                yield self._finding(moment, key, pending[key].attempt, "Its router then got the old items.")
        for key, each in pending.items():
            each.is_tested |= any(key in use.tests for task in moment.tasks for use in moment.deciders(task))
        if moment.scope:
            self._note_removals(moment)

    def forget(self, scope: str) -> None:
        self._pending.pop(scope, None)
        self._removed.pop(scope, None)

    def _attempts(self, moment: Moment, key: str) -> Iterator[Attempt]:
        if moment.key(key).channel in ("value", "reducer", "delta"):
            yield from failed_removals(moment, key)
            for task in moment.writers[key]:
                yield from self._left_in_subgraph(moment, task, key)

    def _is_settled(self, moment: Moment, key: str) -> bool:
        """The old items have gone after all, or new ones give a router fresh cause."""
        is_meant = self._pending[moment.scope][key].attempt.is_meant
        return (
            not is_meant or not moment.after.get(key) or any(write.overwrites for write in moment.writes(key))
        )

    def _consequence(self, moment: Moment, key: str, pending: _Pending) -> Finding | None:
        attempt = pending.attempt
        if pending.is_tested and attempt.node in moment.nodes and key not in moment.step.changed:
            effect = f"A router still found {key} filled, and sent the run round again."
            return self._finding(moment, key, attempt, effect, is_proven=True)
        if attempt.is_meant:
            for task in moment.tasks:
                if moment.code.use(task.node).could_read(key) or moment.routers_could_read(task, key):
                    return self._finding(moment, key, attempt, f"{task.node} then got the old items.")
        return None

    def _note_removals(self, moment: Moment) -> None:
        removed = self._removed[moment.scope]
        for key in list(removed):
            # A subgraph may trim its own copy for its own use, or to hand back only what it adds.
            if key in moment.writers or any(moment.could_read(task, key) for task in moment.tasks):
                removed.discard(key)
        for key in moment.writers:
            if key in moment.step.changed and any(
                w.overwrites or w.asks_to_remove for w in moment.writes(key)
            ):
                removed.add(key)

    def _left_in_subgraph(self, moment: Moment, task: Task, key: str) -> Iterator[Attempt]:
        inner = moment.path.inner_positions(task)
        if not inner or key not in self._removed[moment.path.steps[inner[-1]].namespace]:
            return
        wrote = next(write for write in moment.writes(key) if write.task is task)
        gone = missing_items(moment.handed_in(task, key), wrote.value)
        if (
            gone
            and not wrote.overwrites
            and not wrote.asks_to_remove
            and not missing_items(gone, moment.after.get(key))
        ):
            yield Attempt(
                task.node,
                moment.position,
                wrote.value,
                f"The subgraph {task.node} removed items from its own copy of {key}. "
                "The parent merged the shorter result into its own, and so still has them",
                "Remove them in a node of the parent, "
                "or send the update there with Command(graph=Command.PARENT).",
                is_meant=True,
                is_explicit=True,
            )

    def _finding(
        self, moment: Moment, key: str, attempt: Attempt, effect: str, *, is_proven: bool = False
    ) -> Finding:
        return self.found(
            attempt.position,
            key,
            (attempt.node,),
            f"{attempt.account}. {effect}".strip(),
            attempt.fix,
            cause=key,
            is_proven=is_proven,
            evidence=(
                Evidence("wrote", attempt.wrote, attempt.node, is_lost=True),
                Evidence(
                    "still there",
                    (moment.after if attempt.position == moment.position else moment.before).get(key),
                ),
            ),
            source=moment.code.source(attempt.node, key),
            lost_at=(attempt.position,),
        )
