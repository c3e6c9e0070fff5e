"""Our records to JSON and back, by their fields' names and declared types.

The file never says which class to make. A field that it lacks takes its default or else an empty value,
and one that we lack is ignored, so that records can change without a new version of the format.
"""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from inspector.model.values import Value

Json = Any
# Turns a place in the table of values into its value.
Lookup = Callable[[Json], Value]
_Reader = Callable[[Json, Lookup], Any]

_PLAIN = (str, int, float, bool, NoneType)
# Seconds since 1970 beyond this are no date.
_LARGEST_FLOAT = 1e11


class Word(str):
    """One of a field's few allowed texts. It must stay as it is, even if it is somebody's password."""


def dump(value: Any, kind: Any, add: Callable[[Value], int]) -> Json:
    """`add` puts a value of no declared type into the table."""
    if kind is Any:
        return add(value)
    if value is None or kind in _PLAIN:
        return value
    if isinstance(value, str):
        return Word(value) if value in _words(kind) else value
    origin, parts = _parts(kind)
    if origin is Union:
        return dump(value, next(each for each in parts if each is not NoneType), add)
    if origin is dict:
        return [[key, dump(item, parts[1], add)] for key, item in value.items()]
    if origin is tuple:
        kinds = parts[:1] * len(value) if parts[-1] is ... else parts
        return [dump(item, each, add) for item, each in zip(value, kinds, strict=True)]
    return {name: dump(getattr(value, name), each, add) for name, each in _fields(kind).items()}


def load(stored: Json, kind: Any, lookup: Lookup) -> Any:
    """Raises `ValueError` or `TypeError` unless `stored` fits `kind`."""
    return _reader(kind)(stored, lookup)


@cache
def _reader(kind: Any) -> _Reader:
    origin, parts = _parts(kind)
    if kind is Any:
        return lambda stored, lookup: lookup(stored)
    if kind is float:
        return lambda stored, _: _fitting(stored, abs(stored) < _LARGEST_FLOAT)
    if kind in _PLAIN:
        return lambda stored, _: _fitting(stored, type(stored) is kind or (kind is bool and stored in (0, 1)))
    if origin is Literal:
        return lambda stored, _: _fitting(stored, stored in parts)
    if origin is None:
        return _record_reader(kind)
    readers = [_reader(each) for each in parts if each is not ...]
    if origin is Union:
        return lambda stored, lookup: (
            None if stored is None and NoneType in parts else _first(readers, stored, lookup)
        )
    if origin is dict:
        pair = _reader(tuple[*parts])  # type: ignore[valid-type]
        return lambda stored, lookup: dict([pair(each, lookup) for each in _items(stored)])
    if parts[-1] is ...:
        return lambda stored, lookup: tuple([readers[0](each, lookup) for each in _items(stored)])
    return lambda stored, lookup: tuple(
        [read(each, lookup) for read, each in zip(readers, _items(stored), strict=True)]
    )


def _record_reader(kind: Any) -> _Reader:
    readers = {name: _reader(each) for name, each in _fields(kind).items()}
    empty = _empty_fields(kind)

    def read(stored: Json, lookup: Lookup) -> Any:
        given = _fitting(stored, type(stored) is dict)
        known = {name: readers[name](item, lookup) for name, item in given.items() if name in readers}
        return kind(**empty | known)

    return read


def _first(readers: list[_Reader], stored: Json, lookup: Lookup) -> Any:
    for read in readers[:-1]:
        with suppress(ValueError):
            return read(stored, lookup)
    return readers[-1](stored, lookup)


def _empty_fields(kind: Any) -> dict[str, Any]:
    required = (each for each in inspect.signature(kind).parameters.values() if each.default is each.empty)
    return {each.name: _empty(_fields(kind)[each.name]) for each in required}


def _empty(kind: Any) -> Any:
    origin, parts = _parts(kind)
    if kind is Any or NoneType in parts:
        return None
    if origin in (Literal, Union):
        return parts[0] if origin is Literal else _empty(parts[0])
    is_record = is_dataclass(kind) or hasattr(kind, "_fields")
    return kind(**_empty_fields(kind)) if is_record else (origin or kind)()


def _items(stored: Json) -> Json:
    return _fitting(stored, type(stored) is list)


def _fitting(stored: Json, fits: bool) -> Json:
    if not fits:
        raise ValueError("A field has the wrong type.")
    return stored


@cache
def _words(kind: Any) -> frozenset[str]:
    origin, parts = _parts(kind)
    return frozenset(parts) if origin is Literal else frozenset().union(*map(_words, parts))


@cache
def _parts(kind: Any) -> tuple[Any, tuple[Any, ...]]:
    if hasattr(kind, "__supertype__"):
        return Union, (kind.__supertype__,)
    origin = get_origin(kind)
    return Union if origin is UnionType else origin, get_args(kind)


@cache
def _fields(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind)
