"""Gives JSON the types that a graph's schema asks for, and checks edits against that schema."""

from typing import Any

from langchain_core.messages import BaseMessage
from langgraph.graph.message import add_messages
from langgraph.pregel import Pregel
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from .anatomy import builder_of
from .description import START
from .failures import Refusal
from .schemas import converts_messages, holds_messages, is_message_list, key_types

_JSON_SCALARS = (str, int, float, bool, type(None))


def typed_input(graph: Pregel[Any], value: Any) -> Any:
    """JSON cannot hold objects. What does not fit the schema passes as it is, as it would outside."""
    types = key_types(graph)
    if builder_of(graph) is None:
        return _lenient(value, types.get(START, Any))
    if not isinstance(value, dict):
        return value
    return {
        key: item if converts_messages(graph, key) else _lenient(item, types.get(key, Any))
        for key, item in value.items()
    }


def typed_edit(graph: Pregel[Any] | None, key: str, value: Any, old: Any) -> Any:
    annotation = key_types(graph).get(key, Any) if graph else Any
    had_messages = isinstance(old, list) and bool(old) and all(isinstance(each, BaseMessage) for each in old)
    if had_messages or (graph and holds_messages(graph, key, annotation)):
        return _messages(key, value)
    # Nothing enforces a TypedDict, so only faults that the edit brings in count.
    old_faults = _check(old, annotation)[1]
    validated, faults = _check(value, annotation)
    if new_faults := [fault for fault in faults if fault not in old_faults]:
        raise Refusal(f"{key}{new_faults[0]}")
    return _with_objects(value, validated)


def check_state(graph: Pregel[Any], values: dict[str, Any], edited: list[str]) -> None:
    """A Pydantic state has rules of its own, which would otherwise fail in the next node."""
    builder = builder_of(graph)
    schema = builder and builder.state_schema
    if isinstance(schema, type) and issubclass(schema, BaseModel):
        try:
            schema(**{key: value for key, value in values.items() if key in schema.model_fields})
        except ValidationError as error:
            for fault in error.errors():
                if not fault["loc"] or fault["loc"][0] in edited:
                    raise Refusal(_fault(fault["loc"], fault["msg"]).lstrip(".: ")) from None


def _messages(key: str, value: Any) -> Any:
    if not isinstance(value, list):
        raise Refusal(f"{key} must be a list of messages.")
    try:
        return add_messages([], value)
    except Exception as error:
        raise Refusal(f"{key} holds something that is not a message: {str(error).splitlines()[0]}") from None


def _lenient(value: Any, annotation: Any) -> Any:
    if is_message_list(annotation) and isinstance(value, list):
        return _messages("The input", value)
    return _with_objects(value, _check(value, annotation)[0])


def _check(value: Any, annotation: Any) -> tuple[Any, list[str]]:
    try:
        # The list lets a config apply to models and dataclasses too.
        adapter = TypeAdapter(list[annotation], config=ConfigDict(arbitrary_types_allowed=True))
        validated = adapter.validate_python([value])[0]
    except ValidationError as error:
        return value, [_fault(fault["loc"][1:], fault["msg"]) for fault in error.errors()]
    except Exception:
        return value, _check_outline(value, annotation)
    return validated, _coercions(value, validated, ())


def _check_outline(value: Any, annotation: Any) -> list[str]:
    """For types that Pydantic refuses, such as `typing.TypedDict` on Python 3.11."""
    origin = getattr(annotation, "__origin__", annotation)
    expected = next(
        (each for each in (dict, list) if isinstance(origin, type) and issubclass(origin, each)), None
    )
    return (
        [_fault((), f"Input should be a {expected.__name__}")]
        if expected and not isinstance(value, expected)
        else []
    )


def _coercions(value: Any, validated: Any, path: tuple[Any, ...]) -> list[str]:
    """Pydantic would take "5" for a number, but the node would get the text."""
    if type(value) is dict and type(validated) is dict:
        pairs = [(key, item, validated[key]) for key, item in value.items() if key in validated]
    elif type(value) is list and type(validated) is list:
        pairs = [(index, *pair) for index, pair in enumerate(zip(value, validated, strict=False))]
    elif type(value) is str and type(validated) in (int, float, bool):
        return [_fault(path, f"Input should be of type {type(validated).__name__}, not text")]
    elif (type(value), type(validated)) in (
        (bool, int),
        (bool, float),
        (float, int),
        (int, bool),
        (float, bool),
    ):
        return [_fault(path, f"Input should be of type {type(validated).__name__}")]
    else:
        return []
    return [fault for key, item, new in pairs for fault in _coercions(item, new, (*path, key))]


def _with_objects(value: Any, validated: Any) -> Any:
    """`value`, with only those parts taken from `validated` that JSON could not express."""
    if type(value) is dict and type(validated) is dict and all(type(key) is str for key in validated):
        return {key: _with_objects(item, validated.get(key, item)) for key, item in value.items()}
    if type(value) is list and type(validated) is list and len(value) == len(validated):
        return [_with_objects(*pair) for pair in zip(value, validated, strict=True)]
    is_json = type(value) in (dict, list, *_JSON_SCALARS)
    return validated if is_json and type(validated) not in _JSON_SCALARS else value


def _fault(path: tuple[Any, ...], message: str) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path) + f": {message}."
