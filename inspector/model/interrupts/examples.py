"""A small value made to fit a JSON Schema. A pattern, for one, is beyond it."""

from inspector.model.schemas import alternatives
from inspector.model.values import Value
from inspector.probe.description import JsonSchema

_MAX_DEPTH = 4


def example_of(root: JsonSchema) -> Value:
    return _example(root, root, _MAX_DEPTH)


def _example(schema: Value, root: JsonSchema, depth: int) -> Value:
    form = next(iter(alternatives(schema, root)), None)
    match form if depth else None:
        case None:
            return None
        case {"const": value} | {"enum": [value, *_]} | {"examples": [value, *_]}:
            return value
        case {"type": "boolean"}:
            return True
        case {"minimum": int(least) | float(least)}:
            return least
        case {"maximum": int(most) | float(most)}:
            return most
        case {"exclusiveMinimum": int(bound) | float(bound)}:
            return bound + 1
        case {"type": "integer" | "number"}:
            return 1
        case {"type": "array"} as array:
            return [_example(array.get("items"), root, depth - 1)]
        case {"properties": dict(keys), "required": list(required)}:
            return {key: _example(item, root, depth - 1) for key, item in keys.items() if key in required}
        case {"type": "object"} | {"properties": _}:
            return {}
    return "text"
