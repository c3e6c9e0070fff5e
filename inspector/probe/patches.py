"""Applies a patch to a live value, keeping its types."""

import dataclasses
import sys
from collections import deque
from collections.abc import Mapping
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_messages
from pydantic import BaseModel, PydanticUserError, TypeAdapter, ValidationError

from .failures import Refusal
from .key_names import key_name
from .protocol import Fields, Items, Keep, Patch

_PLAIN = (dict, list, str, int, float, bool, type(None))


def apply_patch(patch: Patch, old: Any, where: str) -> Any:
    if isinstance(patch, Keep):
        return old
    if isinstance(patch, Items):
        return _items(patch, old, where)
    if isinstance(patch, Fields) and _is_array(old):
        raise Refusal(f"{where} is a NumPy array. Give all of its items, as nested lists.")
    if isinstance(patch, Fields):
        before = _fields(old)
        keys = {key_name(key, before): key for key in before}
        fields = {
            keys.get(name, name): apply_patch(each, before.get(keys.get(name)), f"{where}.{name}")
            for name, each in patch.fields.items()
            # A model's computed fields are shown, but cannot be given.
            if name in keys or not isinstance(each, Keep)
        }
        return _like(fields, old, where)
    return _like(patch.value, old, where)


def _items(patch: Items, old: Any, where: str) -> Any:
    before = list(old)
    if isinstance(old, set | frozenset) and any(index is not None for index, _ in patch.items):
        raise Refusal(f"{where} is a set, whose items have no order. Give all of them.")
    # A new item takes the type that all the old ones share.
    model = before[0] if len({type(each) for each in before}) == 1 else None
    items = [
        apply_patch(each, model if index is None else before[index], f"{where}[{position}]")
        for position, (index, each) in enumerate(patch.items)
    ]
    return _like(items, old, where)


def _fields(value: Any) -> Mapping[Any, Any]:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, BaseModel):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value._asdict() if hasattr(value, "_asdict") else getattr(value, "__dict__", {})


def _like(value: Any, old: Any, where: str) -> Any:
    """`value` as an instance of the class that `old` has."""
    cls = type(old)
    if cls in _PLAIN or value is None:
        return value
    try:
        if isinstance(old, BaseMessage):
            same_role = isinstance(value, dict) and value.get("type") == old.type
            return cls(**value) if same_role else convert_to_messages([value])[0]
        if isinstance(old, set | frozenset | deque) and isinstance(value, list):
            return cls(value)
        if _is_array(old):
            # Its class would take the items for a shape, and fill that with whatever is in memory.
            return sys.modules["numpy"].array(value).astype(old.dtype, casting="same_kind")
        _refuse_unknown_fields(value, old, where)
        try:
            options = {"by_name": True} if isinstance(old, BaseModel) else {}
            return TypeAdapter(cls).validate_python(value, **options)  # type: ignore[arg-type]
        except PydanticUserError:
            return cls(**value) if isinstance(value, dict) else cls(value)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refusal(f"{'.'.join(map(str, (where, *fault['loc'])))}: {fault['msg']}.") from None
    except (TypeError, ValueError, NotImplementedError) as error:
        raise Refusal(f"{where} cannot become a {cls.__name__}: {str(error).splitlines()[0]}") from None


def _is_array(value: Any) -> bool:
    return type(value) is getattr(sys.modules.get("numpy"), "ndarray", None)


def _refuse_unknown_fields(value: Any, old: Any, where: str) -> None:
    """Pydantic would drop them without a word."""
    is_open = isinstance(old, BaseModel) and old.model_config.get("extra") == "allow"
    has_fields = isinstance(old, BaseModel) or dataclasses.is_dataclass(old)
    if (
        has_fields
        and not is_open
        and isinstance(value, dict)
        and (unknown := value.keys() - _fields(old).keys())
    ):
        raise Refusal(f"{where}: {type(old).__name__} has no field {min(unknown)!r}.")
