"""The page for an interrupt whose answer has a schema."""

from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QWidget

from inspector.model.errors import UserError
from inspector.model.interrupts.structured import Structured
from inspector.model.rendering import preview
from inspector.model.schemas import alternatives
from inspector.model.secrets import Mask, secret_settings
from inspector.model.values import Value
from inspector.probe.description import JsonSchema
from inspector.ui.approvals.controls import FramedSwitch, action_button
from inspector.ui.approvals.page import Page
from inspector.ui.approvals.payload import details_of
from inspector.ui.forms.json_editor import JsonEditor
from inspector.ui.forms.schema_form import SchemaForm
from inspector.ui.forms.specs import FieldSpec, FormSpec
from inspector.ui.theme import LINE_HEIGHT, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, plain_tooltip, row

# The field that holds an answer that is not an object.
_WHOLE = "answer"
_MOST_BUTTONS, _MOST_CAPTION_LETTERS = 5, 40


class StructuredPage(Page):
    """The first flag or short list of choices becomes the buttons that send the form."""

    def __init__(self, shape: Structured) -> None:
        super().__init__()
        self._is_object = bool(FormSpec(shape.schema).fields)
        schema = _as_object(shape.schema, is_object=self._is_object)
        self._verdict = _verdict(FormSpec(schema).fields)
        self._form = SchemaForm(_without(schema, self._verdict.path[0]) if self._verdict else schema)
        self._json = JsonEditor()
        self._json.set_schema(shape.schema)
        self._json.edit.setFixedHeight(3 * LINE_HEIGHT)
        self._mode = FramedSwitch({"form": "Form", "json": "JSON"})
        self._send = action_button("send", "Send", partial(self._propose, self._value), "primary")
        self._choices = self._choice_buttons(self._verdict) if self._verdict else []
        self._lay_out(
            [*details_of(shape), self._form, self._json], row(self._mode, STRETCH, *self._choices, self._send)
        )
        for editor in (self._form, self._json):
            editor.submitted.connect(self.submit)
            editor.changed.connect(self.edited)
        self._form.rejected.connect(self.body.ensureWidgetVisible)
        self._mode.chosen.connect(self._follow_mode)
        self._mode.choose("form")

    def submit(self) -> None:
        if self._verdict and not self._is_json:
            self._ask_for(self._choices[-1], f"Choose one of the buttons for {self._verdict.title}.")
        elif self._is_json or self._has_draft():
            self._propose(self._value)

    def first_control(self) -> QWidget:
        if self._is_json:
            return self._json
        return self._form if self._form.fields else self._choices[-1]

    @property
    def _is_json(self) -> bool:
        return self._mode.current == "json"

    def _choice_buttons(self, field: FieldSpec) -> list[QWidget]:
        name = ElidedLabel(field.title if self._is_object else "", "muted", font(SMALL))
        name.setToolTip(plain_tooltip(field.description))
        widgets: list[QWidget] = [name]
        is_flag = all(isinstance(choice, bool) for choice in field.choices)
        for choice in sorted(field.choices) if is_flag else field.choices:
            send = partial(self._propose, partial(self._with_choice, field, choice))
            if is_flag:
                key, look = ("yes", "success") if choice else ("no", "danger")
                widgets.append(action_button(key, key.title(), send, look, f"Sends {_caption(choice)}"))
            else:
                widgets.append(action_button(f"choice:{_caption(choice)}", _caption(choice), send))
        return widgets

    def _with_choice(self, field: FieldSpec, choice: Value) -> Value:
        return {field.path[0]: choice} | self._form.value() if self._is_object else choice

    def _value(self) -> Value:
        if self._is_json:
            return self._json.value()
        return self._form.value() if self._is_object else self._form.value()[_WHOLE]

    def _has_draft(self) -> bool:
        with suppress(UserError):
            return bool(self._form.value(checked=False))
        return True

    def _follow_mode(self) -> None:
        if self._is_json and not self._json.text():
            with suppress(UserError):
                if draft := self._form.value(checked=False):
                    value = draft if self._is_object else draft[_WHOLE]
                    secrets = {path for path, _ in secret_settings(value)} | self._form.secret_paths()
                    self._json.set_value(value, secrets)
        self._form.setVisible(not self._is_json and bool(self._form.fields))
        self._json.setVisible(self._is_json)
        self._send.setVisible(self._is_json or not self._choices)
        for each in self._choices:
            each.setVisible(not self._is_json)
        self.edited.emit()


def _as_object(schema: JsonSchema, *, is_object: bool) -> JsonSchema:
    form = (
        alternatives(schema, schema)[0]
        if is_object
        else {"properties": {_WHOLE: schema}, "required": [_WHOLE]}
    )
    return {key: schema[key] for key in ("$defs", "definitions") if key in schema} | form


def _without(schema: JsonSchema, name: str) -> JsonSchema:
    required = schema.get("required")
    return schema | {
        "properties": {key: item for key, item in schema["properties"].items() if key != name},
        "required": [key for key in required if key != name] if isinstance(required, list) else [],
    }


def _verdict(fields: list[FieldSpec]) -> FieldSpec | None:
    for field in fields:
        fits = len(field.choices) <= _MOST_BUTTONS and (
            sum(len(_caption(choice)) for choice in field.choices) <= _MOST_CAPTION_LETTERS
        )
        if field.kind == "choice" and len(field.path) == 1 and (field.required or len(fields) == 1) and fits:
            return field
    return None


def _caption(choice: Value) -> str:
    return choice if isinstance(choice, str) and choice else preview(choice, Mask())
