"""The values of delta channels, which checkpoints leave out between snapshots."""

from inspector.model.messages import REMOVE, is_message
from inspector.model.values import REBUILT, Record, Unreadable, Value, tagged
from inspector.stores.foreign.contents import Contents
from inspector.stores.foreign.records import Blob, Delta
from inspector.stores.foreign.tree import Saved, Tree

_REMOVE_ALL = "__remove_all__"


def delta_at(tree: Tree, saved: Saved, key: str) -> Delta | Unreadable:
    """The nearest snapshot among a checkpoint and its ancestors, and the writes since."""
    writers: list[Saved] = []
    while True:
        body = None if key in saved.deltas else tree.contents.body(tree.place(saved))
        if isinstance(body, Unreadable):
            return body
        seed = body.values.get(key) if body else None
        if seed or saved.parent_id is None:
            break
        if saved.parent is None:
            return Unreadable("the earlier checkpoints that it is made from are gone")
        # A copy is shown after its original, but does not follow from what that went on to write.
        if not saved.is_copy and any(key in each.shape.keys for each in saved.parent.attempts):
            writers.append(saved.parent)
        saved = saved.parent

    stored: dict[tuple[str, str], list[Blob]] = {}
    for checkpoint, task, _, blob in tree.contents.rows.writes(
        list(map(tree.place, writers)), "channel", key
    ):
        stored.setdefault((checkpoint, task), []).append(blob)
    writes = [
        blob
        for each in reversed(writers)
        for attempt in sorted(each.attempts, key=lambda attempt: (attempt.path, attempt.id))
        for blob in stored.get((each.id, attempt.id), ())
    ]
    return Delta(saved.owner, key, seed, tuple(writes))


def rebuilt(delta: Delta, contents: Contents) -> Value:
    """As far as that can be done without the reducer."""
    value = contents.value(delta.seed) if delta.seed else []
    updates: list[Value] = []
    for write in map(contents.value, delta.writes):
        match write:
            case Record(type_name="Overwrite") | {"type": "__overwrite__"}:
                value, updates = write.get("value"), []
            case {"__overwrite__": whole} if len(write) == 1:
                value, updates = whole, []
            case _:
                updates.append(write)
    if unreadable := next((each for each in (value, *updates) if isinstance(each, Unreadable)), None):
        return unreadable
    given = [each for update in updates for each in (update if isinstance(update, list) else [update])]
    if isinstance(value, list) and all(_is_message(each, delta.key) for each in (*value, *given)):
        return tagged(_add_messages(value, given), REBUILT)
    return Unreadable("needs the graph's reducer; open the project too") if updates else value


def _is_message(value: Value, key: str) -> bool:
    return is_message(value) or (key == "messages" and isinstance(value, str))


def _add_messages(messages: list[Value], given: list[Value]) -> list[Value]:
    """As `add_messages` does: an id that is already there replaces or removes its message."""
    by_id: dict[object, Value] = {}
    for message in (*messages, *given):
        fields = message if isinstance(message, dict) else {}
        name = fields.get("id") if isinstance(fields.get("id"), str) else object()
        if REMOVE not in (fields.get("type"), fields.get("role")):
            by_id[name] = message
        elif name == _REMOVE_ALL:
            by_id.clear()
        else:
            by_id.pop(name, None)
    return list(by_id.values())
