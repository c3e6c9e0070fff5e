"""An action's arguments in a form that keeps their types and hides their secrets."""

from contextlib import suppress

from PySide6.QtCore import QSignalBlocker

from inspector.model.diff import ValuePath
from inspector.model.equality import same
from inspector.model.errors import UserError
from inspector.model.interrupts.review import Action, inferred_schema
from inspector.model.rendering import to_json
from inspector.model.schemas import Mismatch, alternatives
from inspector.model.secrets import MASK, Mask
from inspector.model.values import Value
from inspector.probe.description import JsonSchema
from inspector.ui.forms.schema_form import SchemaForm

_ONE_LINE = 60


class ArgumentsForm(SchemaForm):
    """Empty until it is given a mask."""

    def __init__(self, action: Action) -> None:
        self._original: dict[str, Value] = to_json(action.args, Mask(reveal=True))
        self._action = action
        schema = _form_schema(action.schema(), self._original)
        super().__init__(schema, enforce_required=False)
        self._required = schema["required"] if isinstance(schema["required"], list) else []
        self._mask: Mask | None = None
        # The real value behind each masked text.
        self._hidden: dict[str, Value] = {}

    def set_mask(self, mask: Mask) -> None:
        # A draft that cannot be read stays as it is typed.
        with suppress(UserError), QSignalBlocker(self):
            draft = self.arguments() if self._mask else self._original
            # An untouched argument may be a secret by its type, which the draft has lost.
            untouched = {
                key: item
                for key, item in self._action.args.items()
                if key in draft and same(draft[key], self._original[key])
            }
            self._show(draft | untouched, mask)

    def reset(self) -> None:
        self._show(self._action.args, self._mask or Mask())

    def arguments(self) -> dict[str, Value]:
        args: dict[str, Value] = self._restored(self.value(checked=False), self._original, ())
        for key, before in self._original.items():
            if key not in args and key in self._required:
                # The form leaves out an emptied field.
                if not isinstance(before, str):
                    raise Mismatch((key,), "is required")
                args[key] = ""
        return args

    def is_changed(self) -> bool:
        try:
            return not same(self.arguments(), self._original)
        except UserError:
            return True

    def _show(self, args: dict[str, Value], mask: Mask) -> None:
        self._mask, self._hidden = mask, {}
        self.set_value(self._masked(to_json(args, mask), to_json(args, Mask(reveal=True)), ()))

    def _masked(self, shown: Value, real: Value, path: ValuePath) -> Value:
        """`shown`, with masked texts made distinct, so that they can be moved but never mixed up."""
        # A password field hides its own text, and can show it on request.
        if shown == real or path in self.secret_paths():
            return real
        if isinstance(shown, dict):
            return {key: self._masked(item, real[key], (*path, key)) for key, item in shown.items()}
        if isinstance(shown, list):
            return [self._masked(item, real[index], (*path, index)) for index, item in enumerate(shown)]
        text, number = shown, 1
        while self._hidden.setdefault(text, real) != real:
            number += 1
            text = f"{shown} {number}"
        return text

    def _restored(self, value: Value, before: Value, path: ValuePath) -> Value:
        if isinstance(value, dict):
            known = before if isinstance(before, dict) else {}
            return {key: self._restored(item, known.get(key), (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self._restored(item, None, (*path, index)) for index, item in enumerate(value)]
        if isinstance(value, str) and self._hidden and value != before:
            if MASK[0] * 3 in value and value not in self._hidden:
                raise Mismatch(path, "holds a masked secret. Reveal secrets before editing it, or retype it")
            return self._hidden.get(value, value)
        if type(value) is int and isinstance(before, float):
            with suppress(OverflowError):
                return float(value)
        return value


def _form_schema(schema: JsonSchema, args: dict[str, Value]) -> JsonSchema:
    """`schema` with a field for every argument, and a text area for each long one."""
    form = next(iter(alternatives(schema, schema)), {})
    declared = form.get("properties")
    keys = inferred_schema(args)["properties"] | (declared if isinstance(declared, dict) else {})
    for key, item in args.items():
        if isinstance(item, str) and isinstance(keys[key], dict) and (len(item) > _ONE_LINE or "\n" in item):
            keys[key] = keys[key] | {"maxLength": 2**31}
    return {"$defs": schema.get("$defs", {}), "properties": keys, "required": form.get("required")}
