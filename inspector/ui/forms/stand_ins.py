"""Short texts that take the place of secrets and of huge values while a value is edited as JSON."""

from collections.abc import Collection

from inspector.model.diff import ValuePath
from inspector.model.rendering import count
from inspector.model.schemas import Mismatch
from inspector.model.secrets import MASK
from inspector.model.values import Value

# Qt lays out a whole line again at every key press, and takes about a second for 400,000 lines.
LONGEST_LINE, _MOST_LINES = 50_000, 25_000
_LINE_WIDTH = 80
_KEPT = "kept unless you replace this text"


class StandIns:
    """A stand-in is known by its text and its key, so that it may be moved but never taken for another."""

    def __init__(self) -> None:
        self._originals: dict[tuple[str, str], Value] = {}

    def hide(self, value: Value, secrets: Collection[ValuePath] = ()) -> Value:
        return self._shortened(value, secrets, ())[0]

    def restore(self, value: Value, path: ValuePath = ()) -> Value:
        if not self._originals:
            return value
        if isinstance(value, dict):
            return {key: self.restore(item, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self.restore(item, (*path, index)) for index, item in enumerate(value)]
        if not isinstance(value, str):
            return value
        if (_key(path), value) not in self._originals and (value.startswith(MASK[0] * 3) or _KEPT in value):
            raise Mismatch(path, "stood for a hidden value and was changed or renamed. Enter the whole value")
        return self._originals.get((_key(path), value), value)

    def _shortened(self, value: Value, secrets: Collection[ValuePath], path: ValuePath) -> tuple[Value, int]:
        """With about as many lines as it takes."""
        if isinstance(value, str):
            if path in secrets or value.startswith(MASK):
                return self._stand_in(path, value, MASK), 1
            if len(value) > LONGEST_LINE:
                about = f"{value[:_LINE_WIDTH]}… ({count(len(value), 'character')}, {_KEPT})"
                return self._stand_in(path, value, about), 1
            return value, 1 + len(value) // _LINE_WIDTH
        if not isinstance(value, dict | list):
            return value, 1
        items, lines = {}, 1
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            items[key], taken = self._shortened(item, secrets, (*path, key))
            if (lines := lines + taken) > _MOST_LINES:
                return self._stand_in(path, value, f"… ({count(len(value), 'item')}, {_KEPT})"), 1
        return (items if isinstance(value, dict) else list(items.values())), lines

    def _stand_in(self, path: ValuePath, original: Value, base: str) -> str:
        text, number = base, 1
        while self._originals.setdefault((_key(path), text), original) != original:
            number += 1
            text = f"{base} {number}"
        return text


def _key(path: ValuePath) -> str:
    return next((step for step in reversed(path) if isinstance(step, str)), "")
