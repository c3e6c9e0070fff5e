"""Reading JSON Schema as Pydantic writes it, and checking values against it."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from inspector.model.diff import ValuePath, format_path
from inspector.model.errors import UserError
from inspector.model.messages import is_message
from inspector.model.rendering import preview
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.description import JsonSchema

# References may form a circle.
_MAX_HOPS = 8
_TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
}
_DEMANDS = {
    "const": "must be {}",
    "enum": "must be one of {}",
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "multipleOf": "must be a multiple of {}",
    "minLength": "must have a length of at least {}",
    "maxLength": "must have a length of at most {}",
    "minItems": "must have a length of at least {}",
    "maxItems": "must have a length of at most {}",
    "pattern": "must match {}",
    "uniqueItems": "must not repeat an item",
}


class Mismatch(UserError):
    """The part of a value at `path` is not what its schema asks for."""

    def __init__(self, path: ValuePath, problem: str) -> None:
        super().__init__(f"{format_path(path) or 'The value'} {problem}.")
        self.path = path


def check(value: Value, schema: JsonSchema | None, *, enforce_required: bool = True) -> None:
    """Raise `Mismatch` unless `value` fits. Its message never quotes the value, which may be a secret."""
    if not schema:
        return
    # A reference to the root would bring back the stock validator of the dialect that it names.
    text = json.dumps({key: item for key, item in schema.items() if key != "$schema"})
    try:
        error = next(_validator(text, enforce_required).iter_errors(value), None)
    except Exception:  # An invalid schema can make jsonschema raise anything.
        return
    if error is not None and _is_valid_schema(text):
        raise _mismatch(error)


def alternatives(schema: Value, root: JsonSchema, hops: int = _MAX_HOPS) -> list[JsonSchema]:
    """The forms other than null that `schema` allows, with references followed and unions flattened."""
    if not isinstance(schema, dict) or not hops:
        return [{}]
    if isinstance(reference := schema.get("$ref"), str):
        return alternatives(_target(reference, root), root, hops - 1)
    options = schema.get("anyOf") or schema.get("oneOf")
    if isinstance(wrapped := schema.get("allOf"), list) and len(wrapped) == 1:
        options = wrapped
    if isinstance(options, list):
        return [form for option in options for form in alternatives(option, root, hops - 1)]
    if isinstance(types := schema.get("type"), list):
        return [schema | {"type": name} for name in types if name != "null"]
    return [] if types == "null" else [schema]


def wants_messages(schema: JsonSchema, root: JsonSchema) -> bool:
    """Whether `schema` is a list of LangChain messages."""
    return schema.get("type") == "array" and _wants_message(schema.get("items"), root)


def _wants_message(schema: Value, root: JsonSchema) -> bool:
    return any(
        isinstance(keys := form.get("properties"), dict) and "content" in keys and "additional_kwargs" in keys
        for form in alternatives(schema, root)
    )


def _target(reference: str, root: JsonSchema) -> Value:
    start, *steps = reference.split("/")
    target: Value = root if start == "#" else None
    for step in steps:
        target = target.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
    return target


@lru_cache(maxsize=16)
def _validator(text: str, enforce_required: bool) -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators
    from referencing import Registry

    root, stock = json.loads(text), Draft202012Validator.VALIDATORS

    def is_shorthand(value: Value) -> bool:
        """LangGraph turns text, pairs and role dicts into messages, and one message into a list."""
        return isinstance(value, str) or is_message(value)

    def reference(validator: Any, target: str, value: Value, schema: JsonSchema) -> Iterator[Any]:
        if target.startswith("#") and not (is_shorthand(value) and _wants_message(schema, root)):
            yield from stock["$ref"](validator, target, value, schema)

    def of_type(validator: Any, types: Value, value: Value, schema: JsonSchema) -> Iterator[Any]:
        if not (wants_messages(schema, root) and is_shorthand(value)):
            yield from stock["type"](validator, types, value, schema)

    def items(validator: Any, item: Value, value: Value, schema: JsonSchema) -> Iterator[Any]:
        if not (isinstance(value, list) and wants_messages(schema, root)):
            yield from stock["items"](validator, item, value, schema)
        elif not is_message(value):
            for index, each in enumerate(value):
                if not is_shorthand(each) and not validator.evolve(schema=item).is_valid(each):
                    yield ValidationError("", validator="message", path=[index])

    # Once shorthand is allowed or keys are optional, a good value may fit several forms of a `oneOf`.
    keywords = {"$ref": reference, "type": of_type, "items": items, "oneOf": stock["anyOf"]}
    if not enforce_required:
        keywords["required"] = lambda *_: ()
    # An empty registry replaces the default one, which downloads remote references.
    return validators.extend(Draft202012Validator, keywords)(root, registry=Registry())  # type: ignore[no-untyped-call]


@lru_cache(maxsize=16)
def _is_valid_schema(text: str) -> bool:
    from jsonschema import Draft202012Validator

    return Draft202012Validator(Draft202012Validator.META_SCHEMA).is_valid(json.loads(text))


def _mismatch(error: Any) -> Mismatch:
    path, keyword, demand = tuple(error.absolute_path), error.validator, error.validator_value
    if keyword == "required":
        return Mismatch((*path, next(key for key in demand if key not in error.instance)), "is required")
    if keyword == "additionalProperties":
        known = error.schema.get("properties", {})
        return Mismatch(
            (*path, next(key for key in error.instance if key not in known)), "is not a known key"
        )
    if keyword == "message":
        return Mismatch(path, 'must be a message, such as {"role": "user", "content": "Hello"}')
    if keyword in _DEMANDS:
        return Mismatch(path, _DEMANDS[keyword].format(preview(demand, Mask())))
    # In a union, a form of the right type says more than the types of the others.
    causes = error.context or [error]
    if telling := [cause for cause in error.context if cause.validator != "type" or cause.relative_path]:
        return _mismatch(telling[0])
    if causes[0].validator != "type":
        return Mismatch(path, "does not fit its schema")
    demands = (cause.validator_value for cause in causes)
    types = dict.fromkeys(name for each in demands for name in (each if isinstance(each, list) else [each]))
    return Mismatch(path, "must be " + " or ".join(_TYPE_NAMES.get(name, name) for name in types))
