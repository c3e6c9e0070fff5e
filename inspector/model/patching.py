"""From a value and its edited JSON to a patch that keeps what the user left alone."""

import json

from inspector.model.errors import UserError
from inspector.model.rendering import to_json
from inspector.model.secrets import MASK, Mask
from inspector.model.values import Collection, Value
from inspector.probe.key_names import key_name
from inspector.probe.protocol import Fields, Items, Keep, Patch, Replace


def make_patch(old: Value, new: Value, mask: Mask, name: object = None) -> Patch:
    """`new` is what the user made of `old` as `mask` showed it."""
    return _patch(old, to_json(old, mask, name), new)


def whole_value(new: Value) -> Replace:
    if MASK in json.dumps(new, ensure_ascii=False):
        raise UserError("The new value holds a masked secret. Type it in full, or reveal secrets first.")
    return Replace(new)


def _patch(old: Value, shown: Value, new: Value) -> Patch:
    if _text(shown) == _text(new):
        return Keep()
    if isinstance(old, dict) and isinstance(new, dict):
        whole_value(list(new))
        olds = {key_name(key, old): item for key, item in old.items()}
        return Fields(
            {
                key: _patch(olds[key], shown[key], item) if key in olds else whole_value(item)
                for key, item in new.items()
            }
        )
    is_set = isinstance(old, Collection) and "set" in old.type_name
    if isinstance(old, list) and isinstance(new, list) and not is_set:
        origins = _origins(shown, new)
        return Items(
            tuple(
                (origin, whole_value(item) if origin is None else _patch(old[origin], shown[origin], item))
                for origin, item in zip(origins, new, strict=True)
            )
        )
    return whole_value(new)


def _origins(shown: list[Value], new: list[Value]) -> list[int | None]:
    """For each new item, the old one that equals it, else has its id, else stood in its place."""
    origins: list[int | None] = [None] * len(new)
    taken: set[int] = set()
    for identity in (lambda _, item: _text(item), lambda _, item: _id(item), lambda index, _: index):
        free: dict[object, list[int]] = {}
        for index in reversed(range(len(shown))):
            if index not in taken:
                free.setdefault(identity(index, shown[index]), []).append(index)
        free.pop(None, None)
        for index, item in enumerate(new):
            if origins[index] is None and (candidates := free.get(identity(index, item))):
                origins[index] = origin = candidates.pop()
                taken.add(origin)
    return origins


def _id(item: Value) -> str | None:
    return _text(item["id"]) if isinstance(item, dict) and item.get("id") is not None else None


def _text(value: Value) -> str:
    """Unlike `==`, this tells 1 from 1.0 and from true."""
    return json.dumps(value)
