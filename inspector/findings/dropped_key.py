"""A node, a `Command` or the input gave a key that the schema lacks."""

from collections.abc import Iterator
from difflib import get_close_matches

from inspector.findings.code import is_start
from inspector.findings.items import alike
from inspector.findings.moment import Moment
from inspector.findings.rule import Rule
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Task
from inspector.model.path import sibling
from inspector.model.values import Value
from inspector.probe.names import PUSH

_MOST_KEYS = 10


class DroppedKey(Rule):
    kind = "dropped-key"
    needs = ("journal",)

    def on_task(self, moment: Moment, task: Task) -> Iterator[Finding]:
        if task.status != "done" or task.node not in moment.code.behaviours:
            return
        inner = moment.path.inner_positions(task)
        private = moment.store.state(moment.path.steps[inner[-1]]) if inner else {}
        for key in task.dropped[:_MOST_KEYS]:
            if key not in private and not self._is_used(moment, task, key):
                yield self._dropped(moment, task, key)
        for key in private:
            readers = [] if key in moment.described_keys else self._readers(moment, task, key)
            if readers and not alike(moment.handed_in(task, key), private[key]):
                yield self.found(
                    moment.position,
                    key,
                    (task.node,),
                    f"{task.node} set {key} inside its subgraph, but the parent's schema lacks that key, "
                    f"so {readers[0]} never gets it.",
                    f"Add {key} to the parent's state schema.",
                    cause=moment.place(key),
                    evidence=(Evidence("dropped", private[key], task.node, is_lost=True),),
                    source=moment.code.source(readers[0]),
                )

    def _is_used(self, moment: Moment, task: Task, key: str) -> bool:
        behaviour = moment.code.behaviour(task.node)
        # A task may hand back the argument that it was sent, which was never state.
        if PUSH in task.path and behaviour.use.echoes and key not in dict(behaviour.use.lines):
            return True
        is_routed_by = any(router.sees_update and key in router.use.reads for router in behaviour.routers)
        return is_routed_by and bool(task.decisions) and not self._readers(moment, task, key)

    def _readers(self, moment: Moment, task: Task, key: str) -> list[str]:
        """The other nodes of its graph that ask for the key by name."""
        prefix = sibling(task.node, "")
        return [
            node
            for node in moment.code.readers.get(key, ())
            if node != task.node and sibling(node, "") == prefix
        ]

    def _dropped(self, moment: Moment, task: Task, key: str) -> Finding:
        known, cause = list(moment.described_keys), moment.place(key)
        if is_start(task.node):
            message = f"The input has the key {key}, which the graph's input schema lacks, so it was dropped."
            schema = "input schema" if key in known else "state schema"
        else:
            message = f"{task.node} returned the key {key}, which the state schema lacks, so it was dropped."
            schema = "state schema"
            # Keys that are computed could differ at every step.
            if key not in dict(moment.code.use(task.node).lines):
                cause = f"computed by {task.node}"
        meant = [] if key in known else get_close_matches(key, known, 1, 0.7)
        return self.found(
            moment.position,
            key,
            (task.node,),
            message,
            f"Did you mean {meant[0]}? If not, add {key} to the {schema}."
            if meant
            else f"Add {key} to the {schema}.",
            cause=cause,
            evidence=(
                Evidence("dropped", value, task.node, is_lost=True) for value in _returned(moment, task, key)
            ),
            source=moment.code.source(task.node, key),
        )


def _returned(moment: Moment, task: Task, key: str) -> Iterator[Value]:
    for call in moment.last_calls(task, "task"):
        returned = None if call.output is None else moment.store.call_value(call.output)
        for part in returned if isinstance(returned, list) else [returned]:
            update = part.get("update", part) if isinstance(part, dict) and key not in part else part
            if isinstance(update, list | tuple):
                pairs = (each for each in update if isinstance(each, list | tuple) and len(each) == 2)
                yield from (value for name, value in pairs if name == key)
            elif isinstance(update, dict) and key in update:
                yield update[key]
