"""Which fields a form has, as read from a JSON Schema."""

import re
from dataclasses import dataclass, field
from typing import Literal

from inspector.model.rendering import preview
from inspector.model.schemas import alternatives, wants_messages
from inspector.model.secrets import Mask, is_secret_setting
from inspector.model.values import Value
from inspector.probe.description import JsonSchema

Kind = Literal["line", "secret", "text", "messages", "integer", "number", "choice", "json"]

_MAX_NESTING = 3
_LONG_TEXT = 80
_PROSE_NAME = re.compile(
    r"(prompt|instructions?|text|content|body|description|document|code)$", re.IGNORECASE
)
_TYPE_HINTS = {"integer": "Whole number", "number": "Number", "array": "JSON list", "object": "JSON object"}


@dataclass(frozen=True)
class FieldSpec:
    path: tuple[str, ...]
    kind: Kind
    title: str
    description: str
    placeholder: str
    required: bool
    has_default: bool
    choices: tuple[Value, ...]


@dataclass
class FormSpec:
    """A nested object has no field of its own: its keys are fields with longer paths."""

    root: JsonSchema
    fields: list[FieldSpec] = field(default_factory=list)
    required_objects: list[tuple[str, ...]] = field(default_factory=list)

    def __post_init__(self) -> None:
        forms = alternatives(self.root, self.root)
        if _is_record(forms):
            self._add_keys((), [forms[0]], is_required=True)

    def _add_keys(self, path: tuple[str, ...], enclosing: list[JsonSchema], *, is_required: bool) -> None:
        demanded = enclosing[-1].get("required")
        for name, schema in enclosing[-1]["properties"].items():
            forms = alternatives(schema, self.root)
            required = isinstance(demanded, list) and name in demanded
            if _is_record(forms) and len(enclosing) < _MAX_NESTING and forms[0] not in enclosing:
                if required:
                    self.required_objects.append((*path, name))
                self._add_keys((*path, name), [*enclosing, forms[0]], is_required=is_required and required)
            else:
                own = schema if isinstance(schema, dict) else {}
                self.fields.append(self._field((*path, name), own, forms, is_required and required))

    def _field(
        self, path: tuple[str, ...], own: JsonSchema, forms: list[JsonSchema], required: bool
    ) -> FieldSpec:
        name, facts = path[-1], (forms[0] if len(forms) == 1 else {}) | own
        choices = tuple(choice for form in forms for choice in _choices(form))
        kind: Kind
        if forms and all(map(_choices, forms)):
            kind = "choice"
        elif any(wants_messages(form, self.root) for form in forms):
            kind = "messages"
        else:
            kind = _kind(name, [form.get("type") for form in forms], facts)
        # Pydantic makes up a title from the key, which is what users know the field by.
        title = str(own.get("title") or name)
        if title.lower() == name.replace("_", " ").strip().lower():
            title = name
        return FieldSpec(
            path=path,
            kind=kind,
            title=".".join((*path[:-1], title)),
            description=str(facts.get("description") or ""),
            placeholder=_placeholder(name, kind, facts),
            required=required,
            has_default=facts.get("default") not in (None, ""),
            choices=choices,
        )


def _is_record(forms: list[JsonSchema]) -> bool:
    return len(forms) == 1 and isinstance(keys := forms[0].get("properties"), dict) and bool(keys)


def _choices(form: JsonSchema) -> list[Value]:
    if "const" in form:
        return [form["const"]]
    if isinstance(form.get("enum"), list):
        return list(form["enum"])
    return [True, False] if form.get("type") == "boolean" else []


def _kind(name: str, types: list[Value], facts: JsonSchema) -> Kind:
    if types == ["integer"]:
        return "integer"
    if types and all(each in ("integer", "number") for each in types):
        return "number"
    if not types or any(each != "string" for each in types):
        return "json"
    if facts.get("format") == "password" or is_secret_setting(name):
        return "secret"
    default, longest = str(facts.get("default", "")), facts.get("maxLength")
    is_long = "\n" in default or len(default) > _LONG_TEXT or (isinstance(longest, int) and longest > 255)
    return "text" if is_long or _PROSE_NAME.search(name) else "line"


def _placeholder(name: str, kind: Kind, facts: JsonSchema) -> str:
    def shown(value: Value) -> str:
        if isinstance(value, str) and kind != "json":
            return " ".join(Mask().text(value).split())[:300]
        return preview(value, Mask(), name)

    if kind == "messages":
        return "A message from the user"
    if facts.get("default") not in (None, ""):
        return "Has a default" if kind == "secret" else shown(facts["default"])
    if isinstance(examples := facts.get("examples"), list) and examples:
        return f"e.g. {shown(examples[0])}"
    if kind == "choice":
        return "Not set"
    return _TYPE_HINTS.get(str(facts.get("type")), "JSON" if kind == "json" else "")
