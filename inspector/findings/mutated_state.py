"""A node, a router or a reducer changed state in place."""

from collections.abc import Iterator

from inspector.findings.code import is_start, is_within_any, narrowed
from inspector.findings.items import alike, is_map, is_number, tally
from inspector.findings.moment import Moment
from inspector.findings.rule import Rule
from inspector.findings.wording import listed
from inspector.model.finding import Evidence, Finding
from inspector.model.history import Task
from inspector.model.messages import as_list
from inspector.model.values import Value
from inspector.probe.names import KEY_LABELS, PUSH

_APPENDERS = ("add", "concat", "add_messages")
_FIX = "Leave the state as it came, and return the new value: {{{key!r}: …}}."


class MutatedState(Rule):
    kind = "mutated-state"

    def __init__(self) -> None:
        # A change inside a subgraph shows again in the parent, which holds the same object.
        self._reported: dict[str, set[str]] = {}

    def on_step(self, moment: Moment) -> Iterator[Finding]:
        if moment.step.source != "loop" or moment.step.edited or not moment.tasks:
            return
        for key in moment.step.changed:
            if key in KEY_LABELS or moment.key(key).channel in ("passing", "topic", "delta"):
                continue
            if key not in moment.writers:
                yield from self._without_a_write(moment, key)
            elif "mutates" in moment.key(key).reducer_habits:
                yield from self._by_reducer(moment, key)
            elif moment.key(key).reducer in _APPENDERS:
                yield from self._beside_a_write(moment, key)
        for task in moment.tasks:
            yield from self._stranded(moment, task)

    def _without_a_write(self, moment: Moment, key: str) -> Iterator[Finding]:
        if (
            key not in moment.before
            or key not in moment.after
            or alike(moment.before[key], moment.after[key])
        ):
            return
        # An unknown channel may be one that empties itself.
        if moment.key(key).channel == "other" and (moment.described_keys or not moment.after[key]):
            return
        known = self._mutators(moment, key)
        # A value that was loaded again need not come back just as it was.
        is_reloaded = moment.is_entry or (moment.parent and moment.parent.run != moment.step.run)
        if is_reloaded and not known:
            return
        able = [node for node in moment.nodes if any(use.could_read(key) for use in moment.code.uses(node))]
        nodes = known or able or moment.nodes
        if not any(
            is_within_any(inner, nodes) and inner not in nodes for inner in self._reported.get(key, ())
        ):
            self._reported.setdefault(key, set()).update(nodes)
            who = listed(nodes) if known or len(set(nodes)) == 1 else f"One of {listed(nodes)}"
            yield self._changed(moment, key, nodes, f"{who} changed {key} in place and did not return it")

    def _beside_a_write(self, moment: Moment, key: str) -> Iterator[Finding]:
        nodes = [node for node in self._mutators(moment, key) if key not in moment.code.use(node).hands_back]
        if not nodes or any(write.overwrites or write.asks_to_remove for write in moment.writes(key)):
            return
        before, after = moment.before.get(key), moment.after.get(key)
        written = [item for write in moment.writes(key) for item in as_list(write.value)]
        if isinstance(before, list) and isinstance(after, list):
            is_explained = not tally(after) - tally([*before, *written])
            if not is_explained and all(not isinstance(item, str) or item in after for item in written):
                account = f"{listed(nodes)} changed {key} in place, beyond what was written to it"
                yield self._changed(moment, key, nodes, account)

    def _mutators(self, moment: Moment, key: str) -> list[str]:
        nodes = dict.fromkeys(moment.nodes)
        return [node for node in nodes if any(key in use.mutates for use in moment.code.uses(node))]

    def _changed(self, moment: Moment, key: str, nodes: list[str], account: str) -> Finding:
        return self.found(
            moment.position,
            key,
            nodes,
            f"{account}. No write records that, so another checkpointer can give a different state.",
            _FIX.format(key=key),
            cause=f"by {nodes[0]}",
            evidence=(
                Evidence("before", moment.before.get(key)),
                Evidence("after", moment.after[key], nodes[0]),
            ),
            source=moment.code.source(nodes[0], key),
        )

    def _by_reducer(self, moment: Moment, key: str) -> Iterator[Finding]:
        """A router is shown its node's writes early, on the same object, and then they are applied again."""
        routed = [task.node for task in moment.writers[key] if moment.code.behaviour(task.node).routers]
        if not routed:
            return
        values = [write.value for write in moment.writes(key)]
        if _applied_twice(moment.before.get(key), values, moment.after.get(key)):
            described = moment.key(key)
            yield self.found(
                moment.position,
                key,
                routed,
                f"The reducer of {key} changes its argument in place. A router makes LangGraph apply a write "
                f"twice, so what {listed(routed)} wrote counts double.",
                f"Make {described.reducer} return a new value, such as old + new.",
                cause=f"reducer of {key}",
                evidence=(Evidence("wrote", values[0], routed[0]), Evidence("after", moment.after[key])),
                source=described.reducer_source or moment.code.source(routed[0], key),
            )

    def _stranded(self, moment: Moment, task: Task) -> Iterator[Finding]:
        """Each node and router gets a state of its own, so an assignment leaves no trace."""
        behaviour = moment.code.behaviour(task.node)
        places = [(f"The router {each.name}", each.use, each.source) for each in behaviour.routers]
        if PUSH not in task.path and not is_start(task.node):
            places.append((task.node, behaviour.use, moment.code.source(task.node)))
        for who, use, source in places:
            for key in use.strands:
                is_lost = use is not behaviour.use or key not in task.keys
                if (
                    is_lost
                    and key in moment.described_keys
                    and (key in task.keys or key not in moment.step.changed)
                ):
                    yield self.found(
                        moment.position,
                        key,
                        (task.node,),
                        f"{who} sets {key} on the state that it was given, which is a copy, "
                        "so the change is lost.",
                        _FIX.format(key=key)
                        if use is behaviour.use
                        else "A router cannot write. Set it in a node.",
                        cause=f"by {task.node}",
                        is_proven=False,
                        evidence=(Evidence("unchanged", moment.after[key]),) if key in moment.after else (),
                        source=narrowed(source, use, key),
                    )


def _applied_twice(before: Value, values: list[Value], after: Value) -> bool:
    if isinstance(after, list):
        written = tally(item for value in values for item in as_list(value))
        gained = tally(after) - tally(before if isinstance(before, list) else [])
        return any(gained[item] > times for item, times in written.items())
    if is_number(after) and all(map(is_number, values)):
        start = before if is_number(before) else 0
        return any(value and after == start + sum(values) + value for value in values)
    if not (is_map(after) and all(map(is_map, values))):
        return False
    old = before if is_map(before) else {}
    return any(
        _applied_twice(old.get(name), [value[name] for value in values if name in value], item)
        for name, item in after.items()
    )
