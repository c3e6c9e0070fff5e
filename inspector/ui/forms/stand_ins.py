"""Short texts that take the place of secrets and of huge strings while a value is edited as JSON."""

from collections.abc import Callable, Collection

from inspector.model.diff import ValuePath
from inspector.model.rendering import count
from inspector.model.schemas import Mismatch
from inspector.model.secrets import MASK
from inspector.model.values import Value

# Qt lays out a whole line again at every key press.
LONGEST_LINE = 50_000
_START_SHOWN = 80
_KEPT = "kept unless you replace this text"


class StandIns:
    """A stand-in is known by its text and its key, so that it may be moved but never taken for another."""

    def __init__(self) -> None:
        self._originals: dict[tuple[str, str], str] = {}

    def hide(self, value: Value, secrets: Collection[ValuePath] = ()) -> Value:
        def shorten(path: ValuePath, text: str) -> str:
            if path in secrets or text.startswith(MASK):
                base = MASK
            elif len(text) > LONGEST_LINE:
                base = f"{text[:_START_SHOWN]}… ({count(len(text), 'character')}, {_KEPT})"
            else:
                return text
            stand_in, number = base, 1
            while self._originals.setdefault((_key(path), stand_in), text) != text:
                number += 1
                stand_in = f"{base} {number}"
            return stand_in

        return _map_strings(value, shorten)

    def restore(self, value: Value) -> Value:
        def original(path: ValuePath, text: str) -> str:
            if (_key(path), text) in self._originals:
                return self._originals[_key(path), text]
            if text.startswith(MASK[0] * 3) or _KEPT in text:
                raise Mismatch(
                    path, "stood for a hidden value and was changed or renamed. Enter the whole value"
                )
            return text

        return _map_strings(value, original) if self._originals else value


def _key(path: ValuePath) -> str:
    return next((step for step in reversed(path) if isinstance(step, str)), "")


def _map_strings(value: Value, change: Callable[[ValuePath, str], str], path: ValuePath = ()) -> Value:
    if isinstance(value, dict):
        return {key: _map_strings(item, change, (*path, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_map_strings(item, change, (*path, index)) for index, item in enumerate(value)]
    return change(path, value) if isinstance(value, str) else value
