"""What an edit leads to, and the writes that may bring it about. A server does not name its reducers."""

import json
from dataclasses import dataclass

from inspector.model.equality import same
from inspector.model.errors import UserError
from inspector.model.messages import is_message, is_message_list, parse_message
from inspector.model.schemas import wants_messages
from inspector.model.values import Record, Value
from inspector.probe.description import END, JsonSchema
from inspector.probe.protocol import Edit
from inspector.stores.server.values import patched

_CLASS_MARKS = ('"$ref"', '"format"', '"uniqueItems"')
_REMOVE_ALL = {"type": "remove", "id": "__remove_all__", "content": ""}


@dataclass(frozen=True)
class Edited:
    # The whole state, before `merged` goes through the reducers.
    values: dict[str, Value]
    merged: dict[str, Value]
    keys: list[str]


def apply_edits(values: dict[str, Value], edits: tuple[Edit, ...], state: JsonSchema) -> Edited:
    schemas = state.get("properties", {})
    if edits and END in schemas:
        raise UserError("A server cannot edit the state of an entrypoint.")
    edited = Edited(dict(values), {}, [edit.key for edit in edits])
    for edit in edits:
        if edit.key not in (keys := {**schemas, **values}):
            raise UserError(f"The state has no key {edit.key!r}. Its keys are: {', '.join(keys)}.")
        new = patched(edit.patch, values.get(edit.key))
        schema = schemas.get(edit.key, {})
        declared = {} if wants_messages(schema, state) else schema
        _refuse_lost_classes(edit.key, values.get(edit.key), new, declared)
        (edited.merged if edit.merge else edited.values)[edit.key] = new
    return edited


def ways_to_replace(old: Value, new: Value, is_reduced: bool) -> list[Value]:
    """The likeliest first. On a key without a reducer, the overwrite's wrapper would become the value."""
    if _is_conversation(old):
        # An overwrite would skip `add_messages`, which is what turns JSON into messages.
        return [[_REMOVE_ALL, *new]]
    ways = [new, {"__overwrite__": new}]
    return ways[::-1] if is_reduced and old != [] else ways


def has_arrived(wanted: Value, stored: Value) -> bool:
    """The server fills in the fields that a new message leaves out."""
    if is_message_list(wanted) and isinstance(stored, list):
        return list(map(_gist, wanted)) == list(map(_gist, stored))
    return same(wanted, stored)


def _gist(value: Value) -> object:
    message = parse_message(value)
    return message.role, message.text, [(call.name, call.args) for call in message.tool_calls]


def _is_conversation(value: Value) -> bool:
    """`add_messages` leaves only message objects, each with an id."""
    return isinstance(value, list) and bool(value) and all(_is_object(each) and each["id"] for each in value)


def _is_object(value: Value) -> bool:
    return isinstance(value, Record) and "id" in value


def _has_objects(value: Value) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return _is_object(value) or any(map(_has_objects, items))


def _refuse_lost_classes(key: str, old: Value, new: Value, schema: JsonSchema) -> None:
    if _is_conversation(old):
        if not (isinstance(new, list) and all(map(is_message, new))):
            raise UserError(f"{key} takes a list of messages.")
        return
    is_declared = any(mark in json.dumps(schema) for mark in _CLASS_MARKS)
    if new not in (None, [], {}) and (is_declared or _has_objects(old)):
        raise UserError(
            f"{key} holds objects of a class. A server takes only JSON, so the nodes would get plain data"
            " in their place. Open the project itself to edit it."
        )
