"""A form made from a JSON Schema."""

from copy import deepcopy
from functools import reduce

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from inspector.model.diff import ABSENT, ValuePath, format_path
from inspector.model.rendering import count, to_json
from inspector.model.schemas import Mismatch, check
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.description import JsonSchema
from inspector.ui.forms.fields import Field, make_field
from inspector.ui.forms.specs import FormSpec
from inspector.ui.theme import GAP, SMALL, font
from inspector.ui.widgets import STRETCH, button, column, label, restyle

_COLUMN_WIDTH = 210
_MOST_COLUMNS = 3
# Each takes a millisecond or two to build.
_FIELDS_AT_ONCE = 48
_WIDE_KINDS = ("text", "messages")


class SchemaForm(QWidget):
    changed = Signal()
    submitted = Signal()
    # Carries the widget that says what is wrong.
    rejected = Signal(object)

    def __init__(self, schema: JsonSchema, *, enforce_required: bool = True) -> None:
        super().__init__()
        self._spec, self._enforce_required = FormSpec(schema), enforce_required
        self._given: dict[str, Value] = {}
        self._columns = _MOST_COLUMNS
        # By path, such as "address.city".
        self.fields: dict[str, Field] = {}
        self.more = button("", self._add_and_focus_fields, "link")
        self.note = label(face=font(SMALL), wrap=True)
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(GAP + GAP // 2)
        self._grid.setVerticalSpacing(GAP)
        self.setLayout(column(self._grid, self.more, self.note, STRETCH, gap=GAP // 2))
        self._add_fields()
        self._show_extras()
        if self.fields:
            self.setFocusProxy(next(iter(self.fields.values())))

    def set_value(self, value: dict[str, Value]) -> None:
        """Keys that have no field are kept, and come back from `value`."""
        self._given = to_json(value, Mask(reveal=True))
        with QSignalBlocker(self):
            for field in self.fields.values():
                field.set_value(_at(self._given, field.spec.path))
        self._show_extras()
        self.changed.emit()

    def value(self, *, checked: bool = True) -> dict[str, Value]:
        """Shows the error that it raises. With `checked` off, the value need not fit the schema."""
        self._show_extras()
        value = self._given
        try:
            for field in self.fields.values():
                field.show_problem("")
                value = _with(value, field.spec.path, field.value())
            if checked:
                for path in self._spec.required_objects if self._enforce_required else ():
                    if _at(value, path) is ABSENT and isinstance(_at(value, path[:-1]), dict):
                        value = _with(value, path, {})
                check(value, self._spec.root, enforce_required=self._enforce_required)
        except Mismatch as error:
            self._reject(error)
            raise
        return deepcopy(value)

    def secret_paths(self) -> set[ValuePath]:
        return {spec.path for spec in self._spec.fields if spec.kind == "secret"}

    def resizeEvent(self, event: QResizeEvent) -> None:
        columns = max(1, min(self.width() // _COLUMN_WIDTH, _MOST_COLUMNS))
        if columns != self._columns:
            self._columns = columns
            self._arrange()

    def _add_fields(self) -> None:
        for spec in self._spec.fields[len(self.fields) :][:_FIELDS_AT_ONCE]:
            field = make_field(spec, starred=spec.required and self._enforce_required)
            field.set_value(_at(self._given, spec.path))
            field.changed.connect(self.changed)
            field.submitted.connect(self.submitted)
            self.fields[format_path(spec.path)] = field
        left = len(self._spec.fields) - len(self.fields)
        self.more.setText(f"Show more: {count(left, 'field')} left")
        self.more.setVisible(bool(left))
        self._arrange()

    def _add_and_focus_fields(self) -> None:
        before = len(self.fields)
        self._add_fields()
        list(self.fields.values())[before].setFocus()

    def _arrange(self) -> None:
        """Fill rows in the schema's order. The last field of a row takes what is left of it."""
        columns = self._columns
        rows: list[list[Field]] = []
        for field in self.fields.values():
            self._grid.removeWidget(field)
            is_wide = any(each.spec.kind in _WIDE_KINDS for each in (field, *(rows[-1] if rows else ())))
            if is_wide or not rows or len(rows[-1]) == columns:
                rows.append([])
            rows[-1].append(field)
        for number, fields in enumerate(rows):
            for place, field in enumerate(fields):
                span = columns - place if field is fields[-1] else 1
                self._grid.addWidget(field, number, place, 1, span, Qt.AlignmentFlag.AlignTop)
        for place in range(_MOST_COLUMNS):
            self._grid.setColumnStretch(place, int(place < columns))

    def _reject(self, error: Mismatch) -> None:
        for name, field in self.fields.items():
            if error.path[: len(field.spec.path)] == field.spec.path:
                field.show_problem(str(error).removeprefix(f"{name} "))
                self.rejected.emit(field)
                return
        self._show_note(str(error), "danger")
        self.rejected.emit(self.note)

    def _show_extras(self) -> None:
        known = {spec.path[0] for spec in self._spec.fields}
        extras = ", ".join(key for key in self._given if key not in known)
        self._show_note(extras and f"Also set, as JSON: {extras[:200]}", "muted")

    def _show_note(self, text: str, look: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))
        restyle(self.note, "look", look)


def _at(value: Value, path: tuple[str, ...]) -> Value:
    return reduce(lambda item, key: item.get(key, ABSENT) if isinstance(item, dict) else ABSENT, path, value)


def _with(value: Value, path: tuple[str, ...], item: Value) -> Value:
    """`value` with `item` at `path`. A nested object goes when its last key does."""
    if _at(value, path) is item:
        return value
    key, result = path[0], dict(value) if isinstance(value, dict) else {}
    if path[1:]:
        item = _with(result.get(key), path[1:], item) or ABSENT
    if item is ABSENT:
        del result[key]
    else:
        result[key] = item
    return result
