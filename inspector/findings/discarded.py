"""Which of the writes that one step made to a key its reducer threw away."""

from typing import NamedTuple

from inspector.findings.items import alike, is_map, is_number, missing_items
from inspector.findings.moment import Moment, Write
from inspector.model.messages import is_message_list
from inspector.model.values import Value


class Discarded(NamedTuple):
    loser: Write
    winner: Write
    lost: Value
    is_proven: bool


def discarded(moment: Moment, key: str) -> list[Discarded]:
    writes = moment.writes(key)
    if winner := next((write for write in writes if write.overwrites), None):
        return _beaten(moment, key, winner, is_proven=True)
    described = moment.key(key)
    if "compares" in described.reducer_habits or described.reducer == "add":
        return []
    if all(is_map(write.value) or is_message_list(write.value) for write in writes) and (
        found := _clashing_entries(moment, key)
    ):
        return found
    keeps = "keeps" in described.reducer_habits
    # An unknown reducer may well choose between single values, but seldom between lists.
    if not keeps and (described.reducer or not isinstance(writes[0].value, list)):
        return []
    if "either" in described.reducer_habits and all(isinstance(write.value, bool) for write in writes):
        return []
    winner = next((write for write in reversed(writes) if alike(write.value, moment.after.get(key))), None)
    if winner is None:
        return []
    # A reducer that keeps the first, or one that is unknown, may be meant to choose.
    is_last = all(not write.value for write in writes[writes.index(winner) + 1 :])
    return _beaten(moment, key, winner, is_proven=keeps and is_last)


def _beaten(moment: Moment, key: str, winner: Write, *, is_proven: bool) -> list[Discarded]:
    before, after, found = moment.before.get(key), moment.after.get(key), []
    for write in moment.writes(key):
        has_nothing_to_say = not write.value and not isinstance(write.value, int | float)
        if write.task is winner.task or has_nothing_to_say or alike(write.value, after):
            continue
        if _only_passed_on(moment, write, key, before):
            continue
        lost = missing_items(write.value, after) if isinstance(write.value, list) else write.value
        if lost != []:
            found.append(Discarded(write, winner, lost, is_proven))
    return found


def _only_passed_on(moment: Moment, write: Write, key: str, before: Value) -> bool:
    is_echo = (
        write.task.is_graph
        or moment.code.use(write.node).could_read(key)
        or moment.code.use(write.node).echoes
    )
    return is_echo and alike(write.value, before)


def _clashing_entries(moment: Moment, key: str) -> list[Discarded]:
    """A reducer that merges by name or by id keeps one value for each."""
    givers: dict[Value, list[tuple[Write, Value]]] = {}
    for write in moment.writes(key):
        for name, value in _entries(write.value).items():
            givers.setdefault(name, []).append((write, value))
    clashes = {
        name: given
        for name, given in givers.items()
        if not all(alike(given[0][1], each) for _, each in given)
    }
    if not clashes:
        return []
    before, after = _entries(moment.before.get(key)), _entries(moment.after.get(key))
    is_known = moment.key(key).reducer is not None
    return [
        Discarded(write, given[-1][0], {name: value}, is_known)
        for name, given in clashes.items()
        if alike(given[-1][1], after.get(name))
        for write, value in given
        if value
        and write.task is not given[-1][0].task
        and (is_known or not is_number(value))
        and not (
            alike(value, after.get(name)) or alike(value, before.get(name)) or _holds(after.get(name), value)
        )
    ]


def _holds(whole: Value, part: Value) -> bool:
    return isinstance(part, list) and not missing_items(part, whole)


def _entries(value: Value) -> dict[Value, Value]:
    if is_map(value):
        return value
    items = value if isinstance(value, list) else ()
    return {item["id"]: item for item in items if isinstance(item, dict) and isinstance(item.get("id"), str)}
