"""Paths as users type them, and selectors, which find the same value again in another step's state."""

import ast
import re
import warnings
from dataclasses import dataclass, field

from inspector.model.diff import ABSENT, ValuePath
from inspector.model.errors import UserError
from inspector.model.values import Unreadable, Value

_PART = re.compile(
    r"""(?:^|(?<=.)\.)([^\W\d]\w*) | \[\s*( -?\d{1,18} | "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' )\s*\]""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class ById:
    """The item of a list that has this id, wherever it has moved."""

    id: str | int
    # Where to look first.
    index: int = field(compare=False)


Part = str | int | ById
Selector = tuple[Part, ...]


def parse_path(text: str) -> ValuePath:
    """The reverse of `format_path`."""
    text, parts, at = text.strip(), list[str | int](), 0
    while found := _PART.match(text, at):
        try:
            with warnings.catch_warnings(action="ignore"):
                parts.append(found[1] or ast.literal_eval(found[2]))
        except (SyntaxError, ValueError):
            break
        at = found.end()
    if at < len(text) or not parts or not isinstance(parts[0], str):
        raise UserError(
            f'{text!r} is not a path. Write it like order.items[2].price or headers["user-agent"].'
        )
    return tuple(parts)


def id_of(item: Value) -> str | int | None:
    found = item.get("id") if isinstance(item, dict) else None
    return found if isinstance(found, str | int) else None


def index_in(items: Value, part: Part) -> int | None:
    if not isinstance(items, list | tuple) or isinstance(part, str):
        return None
    if not isinstance(part, ById):
        return part % len(items) if isinstance(part, int) and -len(items) <= part < len(items) else None
    if part.index < len(items) and id_of(items[part.index]) == part.id:
        return part.index
    wanted = part.id
    return next(
        (at for at, item in enumerate(items) if isinstance(item, dict) and item.get("id") == wanted), None
    )


def select(value: Value, selector: Selector) -> Value:
    """ABSENT if there is nothing there. No part of a value that cannot be read can be read."""
    for part in selector:
        if isinstance(value, Unreadable):
            break
        if isinstance(value, dict):
            value = value.get(part, ABSENT)
        elif (index := index_in(value, part)) is not None:
            value = value[index]
        else:
            return ABSENT
    return value


def pinned(value: Value, path: ValuePath) -> Selector:
    """Follows what is now at `path`: an item by its id if that is unique, else by its place."""
    selector: list[Part] = []
    for step in path:
        part: Part = step
        if (index := index_in(value, step)) is not None:
            name = id_of(value[index])
            is_unique = name is not None and sum(id_of(item) == name for item in value) == 1
            part = ById(name, index) if name is not None and is_unique else index
        selector.append(part)
        value = select(value, (part,))
    return tuple(selector)


def located(value: Value, selector: Selector) -> ValuePath:
    """Where a selector leads in `value`, as far as it leads anywhere."""
    path: list[str | int] = []
    for part in selector:
        step = index_in(value, part) if isinstance(part, ById) else part
        holder, value = value, select(value, (part,))
        if step is None or value is ABSENT or isinstance(holder, Unreadable):
            break
        path.append(step)
    return tuple(path)
