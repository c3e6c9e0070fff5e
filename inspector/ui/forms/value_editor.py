"""One value, edited in a form or as JSON."""

from typing import Literal

from PySide6.QtCore import QSignalBlocker, QSize, Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from inspector.model.errors import UserError
from inspector.model.schemas import check
from inspector.model.secrets import secret_settings
from inspector.model.values import Value
from inspector.probe.description import JsonSchema
from inspector.ui.forms.json_editor import JsonEditor
from inspector.ui.forms.schema_form import SchemaForm
from inspector.ui.theme import GAP
from inspector.ui.widgets import scrolled

Mode = Literal["form", "json"]

_JSON_HEIGHT = 110


class ValueEditor(QWidget):
    """Starts as a form if the schema has fields. An editor that is left empty holds `{}`."""

    changed = Signal()
    submitted = Signal()
    mode_changed = Signal(str)

    def __init__(self, schema: JsonSchema | None, *, enforce_required: bool) -> None:
        super().__init__()
        self._schema, self._enforce_required = schema, enforce_required
        self.form = SchemaForm(schema or {}, enforce_required=enforce_required)
        self.json = JsonEditor()
        self.json.set_schema(schema, enforce_required=enforce_required)
        self.json.set_placeholder("{}")
        self._area = scrolled(self.form, "Form")
        self._area.verticalScrollBar().rangeChanged.connect(self._make_room_for_bar)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._area)
        self._pages.addWidget(self.json)
        for editor in (self.form, self.json):
            editor.changed.connect(self.changed)
            editor.submitted.connect(self.submitted)
        self.form.changed.connect(self.updateGeometry)
        self.form.rejected.connect(self._reveal)
        self.mode: Mode = "form"
        self._show("form" if self.has_form else "json")

    @property
    def has_form(self) -> bool:
        return bool(self.form.fields)

    def set_mode(self, mode: Mode) -> bool:
        """Return False, and say why in place, if what has been entered cannot be carried over."""
        if mode == self.mode:
            return True
        try:
            value = self._value(checked=False)
        except UserError:
            return False
        if mode == "form" and not (self.has_form and isinstance(value, dict)):
            self.json.show_error(UserError("This value has no form. Edit it as JSON."))
            return False
        with QSignalBlocker(self):
            self._fill(mode, value)
        self._show(mode)
        return True

    def set_value(self, value: Value) -> None:
        """A value that is not an object switches the editor to JSON."""
        if not isinstance(value, dict):
            self._show("json")
        self._fill(self.mode, value)

    def value(self) -> Value:
        return self._value(checked=True)

    def sizeHint(self) -> QSize:
        """As tall as the form, for a card that can afford it."""
        height = self.form.sizeHint().height() if self.mode == "form" else _JSON_HEIGHT
        return QSize(super().sizeHint().width(), height)

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(self.sizeHint())

    def _value(self, *, checked: bool) -> Value:
        if self.mode == "form":
            return self.form.value(checked=checked)
        if self.json.text().strip():
            return self.json.value(checked=checked)
        try:
            check({}, self._schema if checked else None, enforce_required=self._enforce_required)
        except UserError as error:
            self.json.show_error(error)
            raise
        return {}

    def _fill(self, mode: Mode, value: Value) -> None:
        if mode == "form":
            self.form.set_value(value)
        elif value == {}:
            self.json.set_text("")
        else:
            secrets = {path for path, _ in secret_settings(value)}
            self.json.set_value(value, secrets | self.form.secret_paths())

    def _show(self, mode: Mode) -> None:
        self._pages.setCurrentWidget(self._area if mode == "form" else self.json)
        self.setFocusProxy(self.form if mode == "form" else self.json)
        if mode != self.mode:
            self.mode = mode
            self.updateGeometry()
            self.mode_changed.emit(mode)

    def _make_room_for_bar(self) -> None:
        self.form.setContentsMargins(0, 0, GAP if self._area.verticalScrollBar().maximum() else 0, 0)

    def _reveal(self, widget: QWidget) -> None:
        self._area.ensureWidgetVisible(widget, 0, widget.height())
