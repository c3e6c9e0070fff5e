"""A node or a subgraph handed existing items back to a reducer that appends."""

from collections.abc import Iterator

from inspector.findings.code import is_start
from inspector.findings.items import alike, is_number, likeness, tally
from inspector.findings.moment import Moment, Write
from inspector.findings.rule import Rule
from inspector.model.finding import Evidence, Finding
from inspector.model.messages import as_list
from inspector.model.reducing import accumulates
from inspector.model.rendering import count
from inspector.model.values import Value

# Handing back a whole list about doubles its bytes.
_DOUBLED = 1.6


class DuplicatedItems(Rule):
    kind = "duplicated-items"

    def __init__(self) -> None:
        self._last_writes: dict[tuple[str, str], Value] = {}

    def on_step(self, moment: Moment) -> Iterator[Finding]:
        for key in moment.writers:
            if key not in moment.step.changed or moment.key(key).channel in ("value", "passing"):
                continue
            for write in moment.writes(key):
                if write.value and not write.overwrites and (finding := self._judge(moment, key, write)):
                    yield finding
                self._last_writes[write.node, key] = write.value

    def _judge(self, moment: Moment, key: str, write: Write) -> Finding | None:
        use, is_list = moment.code.use(write.node), isinstance(write.value, list)
        has_subgraph = bool(moment.path.inner_positions(write.task))
        # An item may simply occur again. It is a copy only if the old value found its way into the write.
        is_carried = key in use.hands_back + use.narrows or (has_subgraph and write.task.is_graph)
        may_be_carried = has_subgraph or (
            is_list and len(write.value) > 1 and (moment.starts_turn or use.could_read(key))
        )
        if not (is_carried or may_be_carried):
            return None
        if not is_list:
            repeated = _added_again(moment, key, write)
            is_proven = isinstance(repeated, str) or has_subgraph or use.echoes
            return self._finding(moment, key, write, repeated, is_proven=is_proven) if repeated else None
        # Long conversations are decoded only when their size gives cause.
        merges_by_id = moment.merges_messages(key)
        is_costly = merges_by_id or not is_carried
        if is_costly and moment.sizes.get(key, 0) < _DOUBLED * moment.sizes_before.get(key, 0):
            return None
        before, after = moment.before.get(key), as_list(moment.after.get(key))
        if not (before and isinstance(before, list)) or len(after) < len(before) + len(write.value):
            return None
        source = as_list(moment.handed_in(write.task, key)) if has_subgraph else before
        if merges_by_id or not (is_carried and tally(source) & tally(before)):
            is_carried = has_subgraph and alike(source, before)
            if not _starts_with(write.value, before) or not (is_carried or self._is_more(write, key, before)):
                return None
            source = before
        repeated = _appended_again(before, source, write.value, after)
        is_proven = is_carried or (len(before) > 1 and not is_start(write.node))
        return self._finding(moment, key, write, repeated, is_proven=is_proven) if repeated else None

    def _is_more(self, write: Write, key: str, before: list[Value]) -> bool:
        """Than a node that says the same thing each time."""
        if alike(self._last_writes.get((write.node, key)), write.value):
            return False
        return len(write.value) > len(before) or (len(before) > 1 and not is_start(write.node))

    def _finding(
        self, moment: Moment, key: str, write: Write, repeated: Value, *, is_proven: bool
    ) -> Finding:
        what = count(len(repeated), "item") if isinstance(repeated, list) else "the value"
        if is_start(write.node):
            who, fix = "The input brought", "On a thread, send only what is new."
        elif moment.path.inner_positions(write.task) or write.task.is_graph:
            who = f"The subgraph {write.node} handed back"
            fix = f"Leave {key} out of the subgraph's input schema, or return only its new items."
        elif moment.code.use(write.node).echoes:
            who, fix = f"{write.node} returned", "Return only the keys that changed, not the whole state."
        else:
            who = f"{write.node} returned"
            fix = f"Return only what is new. To replace {key}, wrap the value in Overwrite."
        return self.found(
            moment.position,
            key,
            (write.node,),
            f"{who} {what} that {key} already held, and the reducer added that again.",
            fix,
            cause=key,
            is_proven=is_proven,
            evidence=(
                Evidence("before", moment.before.get(key)),
                Evidence("wrote", write.value, write.node),
                Evidence("after", moment.after.get(key)),
            ),
            source=moment.code.source(write.node, key),
        )


def _starts_with(items: list[Value], first: list[Value]) -> bool:
    return list(map(likeness, items[: len(first)])) == list(map(likeness, first))


def _appended_again(
    before: list[Value], source: list[Value], given: list[Value], after: list[Value]
) -> list[Value]:
    old, written = tally(before), tally(given)
    shared, gained = tally(source) & old & written, tally(after) - old
    # A reducer that merges by id, or drops repeats, lets fewer in than it was given.
    is_appended = all(gained[item] >= written[item] for item in shared)
    return [item for item in before if likeness(item) in shared] if is_appended else []


def _added_again(moment: Moment, key: str, write: Write) -> Value:
    """A total or a text, with a reducer that adds."""
    if not (isinstance(write.value, str) or is_number(write.value)):
        return None
    before = moment.before.get(key)
    if moment.path.inner_positions(write.task) and not alike(moment.handed_in(write.task, key), before):
        return None
    if isinstance(before, str) and not str(write.value).startswith(before):
        return None
    values = [each.value for each in moment.writes(key)]
    return before if accumulates(before, moment.after.get(key), values) else None
