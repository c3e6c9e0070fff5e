"""A value cannot be checkpointed."""

from collections.abc import Iterator

from inspector.findings.moment import Ending, Moment
from inspector.findings.rule import Rule
from inspector.findings.wording import listed
from inspector.model.finding import Finding
from inspector.probe.description import Failure
from inspector.probe.names import KEY_LABELS, is_state


class UnstorableValue(Rule):
    kind = "unstorable-value"
    needs = ("journal",)

    def on_ending(self, ending: Ending) -> Iterator[Finding]:
        # A subgraph fails with the node inside it.
        for moment in reversed(ending.moments):
            failed = [
                (task, task.failure)
                for task in moment.all_tasks
                if task.failure and task.failure.unstorable_key
            ]
            for task, failure in failed:
                yield self._finding(moment, failure, [task.node])
            if failed:
                return
        if ending.failure and (key := ending.failure.unstorable_key) and ending.moments:
            # Each write could be stored, so a reducer made the value or a node changed it in place.
            moment = ending.moments[-1]
            yield self._finding(
                moment, ending.failure, [task.node for task in moment.writers.get(key, moment.tasks)]
            )

    def _finding(self, moment: Moment, failure: Failure, nodes: list[str]) -> Finding:
        channel = failure.unstorable_key or ""
        key = channel if is_state(channel) and channel not in KEY_LABELS else None
        problem = failure.summary.partition("cannot be checkpointed: ")[2].rstrip(".")
        return self.found(
            moment.position,
            key,
            nodes,
            f"{listed(nodes) or 'The run'} {f'put a value in {key}' if key else 'gave a value'} that "
            f"cannot be checkpointed ({problem}). The graph fails as soon as it has a checkpointer.",
            "Store plain data, a dataclass or a Pydantic model. Keep live objects in the run's context, "
            "or in an UntrackedValue channel.",
            cause=key or listed(nodes),
            source=moment.code.source(nodes[0], key) if nodes else None,
        )
