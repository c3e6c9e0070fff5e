"""JSON as text, checked as it is typed."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QColor, QTextCharFormat
from PySide6.QtWidgets import QTextEdit, QWidget

from inspector.model.diff import ValuePath
from inspector.model.errors import UserError
from inspector.model.json_text import JsonError, parse_json
from inspector.model.rendering import to_json
from inspector.model.schemas import check
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.description import JsonSchema
from inspector.ui.forms.keys import SubmitKey
from inspector.ui.forms.stand_ins import LONGEST_LINE, StandIns
from inspector.ui.forms.text_area import MOST_PASTED
from inspector.ui.source.code_edit import CodeEdit, Run, qt_length
from inspector.ui.theme import GAP, SMALL, font, theme, tint
from inspector.ui.widgets import column, label, restyle

_TOKEN = re.compile(
    r'(?P<name>"(?:[^"\\]|\\.)*+"(?=\s*:))|(?P<string>"(?:[^"\\]|\\.)*+"?)'
    r"|(?P<number>-?\d[\d.eE+-]*)|(?P<keyword>\b(?:true|false|null)\b)"
)
# Characters that JSON allows in a string but that break a line in Qt.
_LINE_BREAKS = re.compile("[\u2028\u2029\ufdd0\ufdd1]")
_PAUSE_MS = 200
# Checking more than this takes long enough to be felt, so it waits until the value is asked for.
_SCHEMA_CHECKED_LIVE, _SYNTAX_CHECKED_LIVE = 30_000, 1_000_000


class JsonText(CodeEdit):
    def __init__(self) -> None:
        super().__init__()
        self.stand_ins = StandIns()
        self.error_position: int | None = None

    def formatted(self, value: Value, secrets: Collection[ValuePath] = (), indent: int | None = 2) -> str:
        text = json.dumps(self.stand_ins.hide(value, secrets), indent=indent, ensure_ascii=False)
        return _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)

    def editable(self, text: str) -> str:
        """`text`, spread over lines and shortened if it is JSON that is too much for Qt."""
        if len(text) > MOST_PASTED or max(map(len, text.split("\n"))) > LONGEST_LINE:
            with suppress(JsonError):
                return self.formatted(parse_json(text))
        return text

    def runs(self, line: int, text: str) -> Iterator[Run]:
        return ((*token.span(), str(token.lastgroup)) for token in _TOKEN.finditer(text))

    def marks(self) -> list[QTextEdit.ExtraSelection]:
        if self.error_position is None:
            return []
        end = min(self.error_position + 1, self.document().characterCount() - 1)
        mark = self.mark(max(end - 1, 0), end)
        mark.format.setBackground(tint(theme.colours.danger, 0.3))
        mark.format.setUnderlineColor(QColor(theme.colours.danger))
        mark.format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        return [mark]


class JsonEditor(QWidget):
    changed = Signal()
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._schema: JsonSchema | None = None
        self._enforce_required = True
        self.edit = JsonText()
        self.edit.setAccessibleName("JSON")
        self.error = label(look="danger", face=font(SMALL), wrap=True)
        self.error.hide()
        self.setLayout(column(self.edit, self.error, gap=GAP // 2))
        self.setFocusProxy(self.edit)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._check_live)
        self.edit.textChanged.connect(self._pause.start)
        self.edit.textChanged.connect(self.changed)
        SubmitKey(self.edit).pressed.connect(self.submitted)

    def set_schema(self, schema: JsonSchema | None, *, enforce_required: bool = True) -> None:
        self._schema, self._enforce_required = schema, enforce_required
        self._pause.start()

    def set_placeholder(self, text: str) -> None:
        self.edit.setPlaceholderText(text)

    def text(self) -> str:
        return self.edit.text()

    def set_text(self, text: str) -> None:
        self.show_error(None)
        self.edit.setPlainText(self.edit.editable(text))

    def set_value(self, value: Value, secrets: Collection[ValuePath] = (), *, indent: int | None = 2) -> None:
        """The strings at the paths in `secrets` show masked; `value` restores them if untouched."""
        self.edit.stand_ins = StandIns()
        self.show_error(None)
        self.edit.setPlainText(self.edit.formatted(to_json(value, Mask(reveal=True)), secrets, indent))

    def value(self, *, checked: bool = True) -> Value:
        """Shows the error that it raises. With `checked` off, the value need not fit the schema."""
        self._pause.stop()
        try:
            if not (text := self.text()).strip():
                raise UserError("Enter a JSON value.")
            value = self.edit.stand_ins.restore(parse_json(text))
            if checked:
                check(value, self._schema, enforce_required=self._enforce_required)
        except UserError as error:
            self.show_error(error)
            raise
        self.show_error(None)
        return value

    def show_error(self, error: UserError | None) -> None:
        """It stays until the text is edited."""
        self._pause.stop()
        self.error.setText(str(error or ""))
        self.error.setVisible(error is not None)
        restyle(self.edit, "invalid", error is not None)
        self.edit.error_position = None
        if isinstance(error, JsonError):
            # Text that ends too soon is marked at its last character, since a line break cannot be seen.
            text = self.text().rstrip()
            self.edit.error_position = qt_length(text[: min(error.position, len(text) - 1)])
        self.edit.recolour()

    def _check_live(self) -> None:
        size = self.edit.document().characterCount()
        if size > _SYNTAX_CHECKED_LIVE or not self.text().strip():
            self.show_error(None)
        else:
            with suppress(UserError):
                self.value(checked=size <= _SCHEMA_CHECKED_LIVE)
