"""The changes that a user has made to a state, before they become a fork."""

import copy
from collections.abc import Mapping

from inspector.model.diff import ABSENT, ValuePath, format_path
from inspector.model.errors import UserError
from inspector.model.rendering import to_json
from inspector.model.secrets import Mask
from inspector.model.values import Value, value_at
from inspector.probe.key_names import key_name


class Draft:
    """Works on the state as JSON, as `mask` shows it. Paths always mean the original's positions."""

    def __init__(self, state: Mapping[str, Value], mask: Mask) -> None:
        self.state = state
        self.mask = mask
        # Values that go through their key's reducer, in place of any other change to that key.
        self.merged: dict[str, Value] = {}
        self._shown: dict[str, Value] = {}
        self._changes: dict[ValuePath, Value] = {}

    def get(self, path: ValuePath) -> Value:
        """The value there with the changes so far, or ABSENT."""
        path = self._in_json(path)
        try:
            return self._without_removed(path, value_at(self._changed(str(path[0])), path[1:]))
        except (LookupError, TypeError):
            return ABSENT

    def set(self, path: ValuePath, value: Value) -> None:
        """ABSENT removes an item."""
        path = self._in_json(path)
        if len(path) > 1 and self.get(path) is ABSENT:
            raise UserError(f"{format_path(path)} is no longer there after your other changes.")
        self._changes = {at: each for at, each in self._changes.items() if at[: len(path)] != path}
        self._changes[path] = value

    def values(self) -> dict[str, Value]:
        keys = dict.fromkeys(str(path[0]) for path in self._changes)
        return {**{key: self._without_removed((key,), self._changed(key)) for key in keys}, **self.merged}

    def _changed(self, key: str) -> Value:
        if key not in self._shown:
            self._shown[key] = to_json(self.state[key], self.mask, key) if key in self.state else ABSENT
        holder = {key: self._shown[key]}
        for path, value in self._changes.items():
            if path[0] == key:
                parent: Value = holder
                for part in path[:-1]:
                    parent[part] = parent = copy.copy(parent[part])
                parent[path[-1]] = value
        return holder[key]

    def _without_removed(self, path: ValuePath, value: Value) -> Value:
        has_removal = any(at[0] == path[0] and each is ABSENT for at, each in self._changes.items())
        return _without_absent(value) if has_removal else value

    def _in_json(self, path: ValuePath) -> ValuePath:
        """JSON makes every key of a mapping a string."""
        parts, value = [], self.state
        for part in path:
            parts.append(part if isinstance(value, list) else key_name(part, value))
            try:
                value = value[part]  # type: ignore[index]
            except (LookupError, TypeError):
                value = {}
        return tuple(parts)


def _without_absent(value: Value) -> Value:
    if isinstance(value, list):
        return [_without_absent(item) for item in value if item is not ABSENT]
    if isinstance(value, dict):
        return {key: _without_absent(item) for key, item in value.items() if item is not ABSENT}
    return value
