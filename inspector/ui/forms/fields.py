"""The fields of a form, one class for each way of entering a value."""

import json
import math
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy, QWidget

from inspector.model.diff import ABSENT
from inspector.model.errors import UserError
from inspector.model.messages import USER, ChatMessage, is_message_list, parse_message
from inspector.model.rendering import count, preview
from inspector.model.schemas import Mismatch
from inspector.model.secrets import Mask, is_secret_setting, secret_settings
from inspector.model.values import Value
from inspector.ui.forms.json_editor import JsonEditor
from inspector.ui.forms.keys import SubmitKey
from inspector.ui.forms.specs import FieldSpec
from inspector.ui.forms.stand_ins import LONGEST_LINE
from inspector.ui.forms.text_area import TextArea, may_paste
from inspector.ui.theme import GAP, LINE_HEIGHT, SMALL, font
from inspector.ui.widgets import ElidedLabel, button, column, plain_tooltip, restyle, row

_ONE_LINE_OF_JSON = 40


class Field(QWidget):
    """Gives back the very value that it was given until it is edited, even one that it cannot show."""

    changed = Signal()
    submitted = Signal()

    def __init__(self, spec: FieldSpec, editor: QWidget, *, starred: bool) -> None:
        super().__init__()
        self.spec, self.editor = spec, editor
        self._given: Value = ABSENT
        self._is_edited = False
        self._title = ElidedLabel(spec.title + (" *" if starred else ""), face=font(SMALL))
        self.note = ElidedLabel(face=font(SMALL))
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._caption = row(self._title)
        self._caption.addWidget(self.note, 1)
        self.setLayout(column(self._caption, editor, gap=GAP // 2))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusProxy(editor)
        editor.setAccessibleName(spec.title)
        editor.setFixedHeight(LINE_HEIGHT)
        SubmitKey(editor).pressed.connect(self.submitted)
        self.show_problem("")

    def value(self) -> Value:
        """`ABSENT` if the field is empty."""
        return self._read() if self._is_edited else self._given

    def set_value(self, value: Value) -> None:
        is_shown = self._write(value)
        self._show_placeholder(self.spec.placeholder if is_shown or value is ABSENT else self._summary(value))
        self._given, self._is_edited = value, False
        self.show_problem("")

    def show_problem(self, problem: str) -> None:
        self.note.setText(problem or self.spec.description)
        self.setToolTip(plain_tooltip(problem or self.spec.description))
        restyle(self.note, "look", "danger" if problem else "muted")
        restyle(self.editor, "invalid", bool(problem))

    def _edited(self) -> None:
        if not self._is_edited:
            self._is_edited = True
            self._show_placeholder(self.spec.placeholder)
        self.show_problem("")
        self.changed.emit()

    def _summary(self, value: Value) -> str:
        shown = count(len(value), "message") if is_message_list(value) else preview(value, Mask(), width=60)
        return f"{shown} (kept; type to replace)"

    def _read(self) -> Value:
        raise NotImplementedError

    def _write(self, value: Value) -> bool:
        """Show `value`, or else empty the field and return False."""
        raise NotImplementedError

    def _show_placeholder(self, text: str) -> None:
        self.editor.setProperty("placeholderText", text)


class LineField(Field):
    """Short text, a secret or a number."""

    def __init__(self, spec: FieldSpec, *, starred: bool) -> None:
        self._line = QLineEdit(maxLength=2**31 - 1)
        self._line.setValidator(_PasteLimit(self._line))
        super().__init__(spec, self._line, starred=starred)
        self._is_number = spec.kind in ("integer", "number")
        self.reveal = button("Show", self._toggle_reveal, "link")
        self.reveal.setFont(font(SMALL - 1))
        self.reveal.setFixedHeight(self.note.sizeHint().height())
        self._caption.addWidget(self.reveal)
        self._line.textChanged.connect(self._edited)
        self._line.returnPressed.connect(self.submitted)

    def _read(self) -> Value:
        text = self._line.text()
        if not self._is_number:
            return text or ABSENT
        if not text.strip():
            return ABSENT
        with suppress(ValueError):
            return int(text)
        with suppress(ValueError):
            if self.spec.kind == "number" and math.isfinite(number := float(text)):
                return number
        raise Mismatch(self.spec.path, f"must be a {'whole ' * (self.spec.kind == 'integer')}number")

    def _write(self, value: Value) -> bool:
        fits = type(value) in (int, float) if self._is_number else _is_short_text(value)
        is_secret = self.spec.kind == "secret" or is_secret_setting(self.spec.path[-1], value)
        self._line.setText(str(value) if fits else "")
        self._line.setCursorPosition(0)
        self.reveal.setVisible(is_secret)
        self._conceal(is_secret)
        return fits

    def _toggle_reveal(self) -> None:
        self._conceal(self._line.echoMode() == QLineEdit.EchoMode.Normal)

    def _conceal(self, concealed: bool) -> None:
        self._line.setEchoMode(QLineEdit.EchoMode.Password if concealed else QLineEdit.EchoMode.Normal)
        self.reveal.setText("Show" if concealed else "Hide")


class TextField(Field):
    """Several lines of text, which may stand for one message from the user."""

    def __init__(self, spec: FieldSpec, *, starred: bool) -> None:
        self._text = TextArea()
        super().__init__(spec, self._text, starred=starred)
        self._placeholder = ""
        self._text.grow_with_text()
        self._text.textChanged.connect(self._edited)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_placeholder(self._placeholder)

    def _read(self) -> Value:
        if not (text := self._text.text()):
            return ABSENT
        return [{"role": USER, "content": text}] if self.spec.kind == "messages" else text

    def _write(self, value: Value) -> bool:
        if self.spec.kind == "messages" and isinstance(value, list) and len(value) == 1:
            message = parse_message(value[0])
            if message == ChatMessage(id=message.id, text=message.text):
                value = message.text
        fits = _is_short_text(value) and Mask().text(value) == value
        self._text.setPlainText(value if fits else "")
        return fits

    def _show_placeholder(self, text: str) -> None:
        # Qt would wrap it, and show half of its second line.
        self._placeholder = text
        room = self.width() - 3 * GAP
        self._text.setPlaceholderText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room))


class ChoiceField(Field):
    """Also for flags, since a check box cannot say "not set"."""

    def __init__(self, spec: FieldSpec, *, starred: bool) -> None:
        self._box = _ChoiceBox()
        super().__init__(spec, self._box, starred=starred)
        self._box.addItems(
            ["", *(each if _is_short_text(each) else json.dumps(each) for each in spec.choices)]
        )
        self._box.currentIndexChanged.connect(self._edited)

    def _read(self) -> Value:
        return (ABSENT, *self.spec.choices)[self._box.currentIndex()]

    def _write(self, value: Value) -> bool:
        fits = value in self.spec.choices
        self._box.setCurrentIndex(self.spec.choices.index(value) + 1 if fits else 0)
        return fits

    def _summary(self, value: Value) -> str:
        return f"{preview(value, Mask(), width=60)} (kept)"

    def _show_placeholder(self, text: str) -> None:
        is_default = text == self.spec.placeholder and self.spec.has_default
        self._box.setItemText(0, f"Default ({text})" if is_default else text)


class JsonField(Field):
    def __init__(self, spec: FieldSpec, *, starred: bool) -> None:
        self._json = JsonEditor()
        super().__init__(spec, self._json.edit, starred=starred)
        # The field says what is wrong in its own caption, so the rest of the editor stays out of sight.
        self._json.setParent(self)
        self._json.hide()
        self._json.edit.grow_with_text()
        self._json.changed.connect(self._edited)

    def _read(self) -> Value:
        try:
            return self._json.value() if self._json.text().strip() else ABSENT
        except UserError as error:
            raise Mismatch(self.spec.path, f"is not valid JSON. {error}".removesuffix(".")) from None

    def _write(self, value: Value) -> bool:
        if value is ABSENT:
            self._json.set_text("")
        else:
            secrets = {path[1:] for path, _ in secret_settings({self.spec.path[-1]: value})}
            is_short = len(preview(value, Mask())) <= _ONE_LINE_OF_JSON
            self._json.set_value(value, secrets, indent=None if is_short else 2)
        return True


def make_field(spec: FieldSpec, *, starred: bool) -> Field:
    classes = {"text": TextField, "messages": TextField, "choice": ChoiceField, "json": JsonField}
    field: Field = classes.get(spec.kind, LineField)(spec, starred=starred)
    return field


class _ChoiceBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the form must not change the choices that pass under the pointer.
        event.ignore()


class _PasteLimit(QValidator):
    def __init__(self, line: QLineEdit) -> None:
        super().__init__(line)
        self._line = line

    def validate(self, text: str, position: int) -> QValidator.State:
        return self.State.Acceptable if may_paste(text, self._line) else self.State.Invalid


def _is_short_text(value: Value) -> bool:
    return isinstance(value, str) and 0 < len(value) <= LONGEST_LINE
