"""Inert values: JSON's types, some tagged with the class that they stand for. None of them runs code."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

Value = Any

# The type name of a list of messages that was put together from stored writes, without its reducer.
REBUILT = "rebuilt"


class Record(dict[Any, Value]):
    """The fields of a message, a Pydantic model or a dataclass."""

    __slots__ = ("type_name",)
    type_name: str


class Collection(list[Value]):
    """The items of a set, a deque or the like."""

    __slots__ = ("type_name",)
    type_name: str


class Text(str):
    """A date, a UUID, a path or the like, in the form that JSON gives it."""

    type_name: str


@dataclass(frozen=True)
class Secret:
    """A `SecretStr` or `SecretBytes`."""

    value: Value = field(repr=False)


@dataclass(frozen=True)
class Unreadable:
    """Stands for a value that cannot be shown."""

    reason: str


_TAGS: dict[type, type] = {dict: Record, list: Collection, str: Text}


def tagged(value: Value, type_name: str) -> Value:
    """`value` with a class name attached. Numbers and flags cannot carry one and stay as they are."""
    tag = _TAGS.get(type(value))
    if tag is None:
        return value
    result = tag(value)
    result.type_name = type_name
    return result


def value_at(value: Value, path: Iterable[Any]) -> Value:
    for part in path:
        if not isinstance(value, dict | list):
            raise LookupError(part)
        value = value[part]
    return value


def type_name(value: Value) -> str:
    return "None" if value is None else getattr(value, "type_name", type(value).__name__)
