"""The types of a graph's keys, and JSON Schemas for its input and context."""

import dataclasses
import json
import warnings
from collections.abc import Callable
from typing import Annotated, Any, NotRequired, Required, get_args, get_origin, get_type_hints

from langchain_core.messages import BaseMessage
from langgraph.pregel import Pregel
from pydantic import TypeAdapter

from . import names
from .anatomy import builder_of, reducer_of
from .description import START, JsonSchema

# Stands in for the schemas of LangChain's message classes, which take long to make and fill 20 kB.
_MESSAGES: JsonSchema = {
    "type": "array",
    "items": {"type": "object", "properties": {"content": {}, "additional_kwargs": {}}},
}


def key_types(graph: Pregel[Any]) -> dict[str, Any]:
    builder = builder_of(graph)
    types = {key: getattr(channel, "ValueType", Any) for key, channel in graph.channels.items()}
    for schema in reversed(list(builder.schemas)) if builder else ():
        types.update(_hints(schema))
    return {key: annotation for key, annotation in types.items() if names.is_state(key)}


def holds_messages(graph: Pregel[Any], key: str, annotation: Any) -> bool:
    return converts_messages(graph, key) or is_message_list(annotation)


def converts_messages(graph: Pregel[Any], key: str) -> bool:
    return "messages" in getattr(reducer_of(graph.channels.get(key)), "__name__", "")


def is_message_list(annotation: Any) -> bool:
    annotation = _bare(annotation)
    origin = get_origin(annotation)
    is_sequence = isinstance(origin, type) and issubclass(list, origin)
    return is_sequence and any(map(_is_message, get_args(annotation)))


def input_keys(graph: Pregel[Any]) -> list[str]:
    builder = builder_of(graph)
    return (
        [key for key in builder.schemas[builder.input_schema] if key in builder.channels] if builder else []
    )


def chat_key(graph: Pregel[Any]) -> str | None:
    types = key_types(graph)
    chats = [key for key in input_keys(graph) if key != names.ROOT and holds_messages(graph, key, types[key])]
    if "messages" in input_keys(graph) and (chats or "list" in str(types["messages"]).lower()):
        return "messages"
    return chats[0] if chats else None


def input_schema(graph: Pregel[Any]) -> JsonSchema:
    builder, types = builder_of(graph), key_types(graph)
    if builder is None or names.ROOT in types:
        return _type_schema(types.get(names.ROOT if builder else START, Any))
    schema = _attempt(graph.get_input_jsonschema) or _object_schema(builder.input_schema)
    keys = input_keys(graph)
    properties = {key: each for key, each in schema.get("properties", {}).items() if key in keys}
    for key, each in properties.items():
        if holds_messages(graph, key, types[key]):
            properties[key] = {
                name: each[name] for name in ("title", "description", "examples") if name in each
            }
            properties[key].update(_MESSAGES)
    required = [key for key in schema.get("required", ()) if key in keys]
    return _without_unused_definitions({**schema, "properties": properties, "required": required})


def context_schema(graph: Pregel[Any]) -> JsonSchema | None:
    if graph.context_schema is None:
        return None
    return _attempt(graph.get_context_jsonschema) or _object_schema(graph.context_schema)


def _type_schema(annotation: Any) -> JsonSchema:
    if is_message_list(annotation):
        return dict(_MESSAGES)
    whole = _attempt(lambda: TypeAdapter(annotation).json_schema())
    return whole or (_object_schema(annotation) if _hints(annotation) else {})


def _object_schema(cls: Any) -> JsonSchema:
    """Field by field, for classes that Pydantic refuses as a whole, such as `typing.TypedDict` on 3.11."""
    properties: JsonSchema = {}
    definitions: JsonSchema = {}
    for key, annotation in _hints(cls).items():
        properties[key] = _attempt(lambda: TypeAdapter(annotation).json_schema())  # noqa: B023
        definitions.update(properties[key].pop("$defs", {}))
    for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        if isinstance(field.default, str | int | float):
            properties[field.name]["default"] = field.default
    return {"type": "object", "properties": properties, "$defs": definitions}


def _attempt(make: Callable[[], JsonSchema | None]) -> JsonSchema:
    try:
        with warnings.catch_warnings(action="ignore"):
            return dict(json.loads(json.dumps(make() or {})))
    except Exception:
        return {}


def _without_unused_definitions(schema: JsonSchema) -> JsonSchema:
    definitions, used = schema.pop("$defs", {}), {}
    text = json.dumps(schema)
    while found := {
        name: each for name, each in definitions.items() if f'/{name}"' in text and name not in used
    }:
        used.update(found)
        text = json.dumps(found)
    return {**schema, "$defs": used} if used else schema


def _hints(cls: Any) -> dict[str, Any]:
    try:
        hints = get_type_hints(cls, include_extras=True)
    except Exception:
        return {}
    return {
        key: get_args(hint)[0] if get_origin(hint) in (Required, NotRequired) else hint
        for key, hint in hints.items()
    }


def _bare(annotation: Any) -> Any:
    while get_origin(annotation) in (Annotated, Required, NotRequired):
        annotation = get_args(annotation)[0]
    return annotation


def _is_message(annotation: Any) -> bool:
    annotation = _bare(annotation)
    if isinstance(annotation, type):
        return issubclass(annotation, BaseMessage)
    return any(map(_is_message, get_args(annotation)))
