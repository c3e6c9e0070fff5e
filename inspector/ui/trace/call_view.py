"""The selected task or call: what it was given, and what came of it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from inspector.debugger.call_details import record_of
from inspector.model.messages import is_message, is_message_list, parse_message
from inspector.model.rendering import preview, to_text
from inspector.model.secrets import Mask
from inspector.model.spans import Span
from inspector.model.values import Record, Value
from inspector.ui.conversation.view import ConversationView
from inspector.ui.forms.json_editor import JsonText
from inspector.ui.source.code_edit import CodeEdit
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.trace.painting import status_colour
from inspector.ui.values.copying import copy_value
from inspector.ui.values.pill import Pill
from inspector.ui.values.value_tree import KeyRow, ValueTree
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, hint, label, row

# A longer value is shown as a tree, which opens on demand.
_LONGEST_JSON = 3000
_LONGEST_TEXT, _LONGEST_NOTE = 50_000, 300


class CallView(QWidget):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._span, self._mask = Span("", ""), Mask()
        self._parts: dict[str, Value] = {}
        self._messages: list[Value] = []
        self.title, self.status = ElidedLabel(face=font(bold=True)), Pill()
        self.facts, self.error = (
            label("", "muted", font(SMALL), wrap=True),
            label("", "danger", font(SMALL), wrap=True),
        )
        for each in (self.facts, self.error):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.switch = Switch()
        self.switch.chosen.connect(self._show_part)
        self.conversation, self.tree, self.json, self.text = (
            ConversationView(),
            ValueTree(),
            JsonText(),
            CodeEdit(),
        )
        self.conversation.copy_json_requested.connect(
            lambda at: copy_value(self._messages[at], self._mask, ())
        )
        for edit in (self.json, self.text):
            edit.setReadOnly(True)
            edit.setProperty("look", "flat")
            edit.document().setDocumentMargin(GAP)
        for view in (self.tree, self.json, self.text):
            view.setAccessibleName("Value")
        self._nothing = hint("It has no input or output of its own.")
        self._pages = QStackedWidget()
        for page in (self.conversation, self.tree, self.json, self.text, self._nothing):
            self._pages.addWidget(page)
        copy = button("Copy as JSON", self.copy, "link", "Copy it whole, with its input and output")
        close = button("✕", self.closed.emit, "quiet", "Close")
        close.setAccessibleName("Close")
        copy.setFont(font(SMALL))
        heading = column(
            row(self.title, self.status, STRETCH, copy, close),
            self.facts,
            self.error,
            margins=(PADDING, GAP - 2, GAP, 0),
            gap=2,
        )
        layout = column(heading, row(self.switch, STRETCH, margins=(GAP, 0, GAP, 0)), gap=GAP // 2)
        layout.addWidget(self._pages, 1)
        self.setLayout(layout)

    def show_span(self, span: Span, mask: Mask) -> None:
        self._span, self._mask = span, mask
        self.title.setText(mask.text(span.name))
        self.status.set(span.status, status_colour(span.status))
        self.facts.setText(
            self._short(" · ".join(filter(None, (span.kind, span.duration, span.tokens, span.note))))
        )
        self.error.setText(self._short(span.error))
        self.error.setVisible(bool(span.error))

    def show_parts(self, parts: dict[str, Value]) -> None:
        self._parts = parts
        self.switch.set_names([name.capitalize() for name in parts])
        self._show_part()

    def copy(self) -> None:
        copy_value(record_of(self._span, self._parts), self._mask, ())

    def _short(self, text: str) -> str:
        text = " ".join(self._mask.text(text[:_LONGEST_TEXT]).split())
        return text if len(text) <= _LONGEST_NOTE else f"{text[:_LONGEST_NOTE]}…"

    def _show_part(self) -> None:
        name, mask = self.switch.current.lower(), self._mask
        value: Value = self._parts.get(name)
        if not name:
            self._pages.setCurrentWidget(self._nothing)
        elif isinstance(value, str):
            # With room to spare, so that no secret is cut in two before it is masked.
            text = mask.text(value[: 2 * _LONGEST_TEXT])
            cut = "\n… Copy as JSON gives the rest." if len(text) > _LONGEST_TEXT else ""
            self._show_text(self.text, text[:_LONGEST_TEXT] + cut)
        elif self._span.kind == "model" and (is_message_list(value) or _is_real_message(value)):
            self._messages = list(value) if is_message_list(value) else [value]
            self._pages.setCurrentWidget(self.conversation)
            self.conversation.set_messages([parse_message(each) for each in self._messages], mask)
            self.conversation.verticalScrollBar().setValue(0)
        elif _is_short(value, mask, _LONGEST_TEXT if name == "tools" else _LONGEST_JSON):
            self._show_text(self.json, to_text(value, mask))
        else:
            keys = value if isinstance(value, dict) else {name: value}
            self.tree.set_rows([KeyRow(str(key), item) for key, item in keys.items()], mask)
            self._pages.setCurrentWidget(self.tree)

    def _show_text(self, edit: CodeEdit, text: str) -> None:
        self._pages.setCurrentWidget(edit)
        edit.setPlainText(text)


def _is_real_message(value: Value) -> bool:
    return isinstance(value, Record) and is_message(value)


def _is_short(value: Value, mask: Mask, longest: int) -> bool:
    """A preview leaves out most of a message, which a tree shows better anyway."""
    holds_messages = isinstance(value, dict) and any(map(is_message_list, value.values()))
    return not holds_messages and len(preview(value, mask, width=longest)) < longest
