"""Finds where a text is new in a value. What the mask hides cannot be found."""

from inspector.model.diff import ABSENT, ValuePath, diff
from inspector.model.rendering import to_json
from inspector.model.secrets import Mask
from inspector.model.values import Secret, Value

# From this many parts on, it pays to ask first whether the text is in any of them.
_MANY = 200


def appearance(text: str, key: str, before: Value, after: Value, mask: Mask) -> ValuePath | None:
    """The path of the first part of `after` that holds the text and did not before. Case is ignored."""
    text = text.casefold()
    for seen, change in enumerate(diff(before, after)):
        if seen == _MANY and not _may_hold(text, after):
            break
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
        if isinstance(value, dict | list) and len(value) >= _MANY and not _may_hold(text, value):
            continue
        if isinstance(value, Secret):
            pending.append((path, value.value))
        elif isinstance(value, dict):
            if named := [name for name in value if type(value) is dict and _is_named(text, name, mask)]:
                return (*path, named[0])
            pending += reversed([((*path, name), item) for name, item in value.items()])
        elif isinstance(value, list | tuple):
            pending += reversed([((*path, index), item) for index, item in enumerate(value)])
        elif isinstance(value, str) and text not in value.casefold():
            continue
        elif text in str(to_json(value, mask)).casefold():
            return path
    return None


def _may_hold(text: str, value: Value) -> bool:
    """At native speed. A `repr` lacks only what it escapes, what a Secret holds, and our own brackets."""
    if not text.isprintable() or set(text) & set("\\'\"<>()"):
        return True
    whole = repr(value)
    return repr(Secret(None)) in whole or text in whole.casefold()


def _is_named(text: str, name: object, mask: Mask) -> bool:
    return isinstance(name, str) and text in mask.text(name).casefold()
