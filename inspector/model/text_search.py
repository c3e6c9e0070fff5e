"""Finds where a text is new in a value. What the mask hides cannot be found."""

from inspector.model.diff import ABSENT, ValuePath, diff
from inspector.model.rendering import to_json
from inspector.model.secrets import Mask
from inspector.model.values import Secret, Value


def appearance(text: str, key: str, before: Value, after: Value, mask: Mask) -> ValuePath | None:
    """The path of the first part of `after` that holds the text and did not before. Case is ignored."""
    text = text.casefold()
    for change in diff(before, after):
        path = (key, *change.path)
        if change.kind == "added" and change.path and _is_named(text, path[-1], mask):
            return path
        found = _find(text, path, change.after, mask) if change.kind != "moved" else None
        if found and _find(text, path, change.before, mask) is None:
            return found
    return None


def _find(text: str, path: ValuePath, value: Value, mask: Mask) -> ValuePath | None:
    pending = [(path, value)]
    while pending:
        path, value = pending.pop()
        if value is ABSENT or value is None or mask.hides(path[-1], value):
            continue
        if isinstance(value, Secret):
            pending.append((path, value.value))
        elif isinstance(value, dict):
            if named := [name for name in value if type(value) is dict and _is_named(text, name, mask)]:
                return (*path, named[0])
            pending += reversed([((*path, name), item) for name, item in value.items()])
        elif isinstance(value, list | tuple):
            pending += reversed([((*path, index), item) for index, item in enumerate(value)])
        elif text in str(to_json(value, mask)).casefold():
            return path
    return None


def _is_named(text: str, name: object, mask: Mask) -> bool:
    return isinstance(name, str) and text in mask.text(name).casefold()
