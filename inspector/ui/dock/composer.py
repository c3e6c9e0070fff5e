"""Takes the graph's input: as a chat message, in a form, or as JSON."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from inspector.debugger import abilities as can
from inspector.debugger.batch import can_run_inputs
from inspector.debugger.changes import Change
from inspector.debugger.live_run import LiveRun
from inspector.model.errors import UserError
from inspector.model.inputs import chat_input, chat_text, example_inputs, input_title
from inspector.model.values import Value
from inspector.probe.description import GraphDescription
from inspector.ui.dock.chat_box import ChatBox
from inspector.ui.forms.specs import FormSpec
from inspector.ui.link import Link
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, plain_caption, row

if TYPE_CHECKING:
    from inspector.ui.forms.value_editor import ValueEditor

_MODES = ("Chat", "Form", "JSON")
_TALLEST_EDITOR = 150


class Composer(QFrame):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._description: GraphDescription | None = None
        # A message stays with its run until that has started, so that a refusal loses nothing.
        self._sent: tuple[LiveRun, str] | None = None
        self.setProperty("look", "card")
        self.modes = Switch(_MODES, font())
        self.modes.chosen.connect(self._switch)
        self._mode = "Chat"
        self.chat = ChatBox(self._earlier_messages)
        self.chat.submitted.connect(self.send)
        self._editor: ValueEditor | None = None
        self.recall = button("Examples and earlier inputs", self._offer_inputs, "quiet")
        self.context = button(
            "Context", link.settings_requested.emit, "quiet", "The run's context and limits"
        )
        self.send_button = button("Send", self.send, "primary")
        self.run_here = button("Run in this thread", partial(self.send, same_thread=True))
        self._note = ElidedLabel(look="muted", face=font(SMALL))
        self._chat_send = button("Send", self.send, "primary")
        self._actions = QWidget()
        self._actions.setLayout(row(STRETCH, self.run_here, self.send_button, margins=(0, GAP, 0, 0)))
        self._body = column(row(self.chat, self._chat_send), self._actions, gap=0)
        header = row(self.modes, self._note, STRETCH, self.recall, self.context, gap=2)
        self.setLayout(
            column(header, self._body, margins=(PADDING - 4, GAP, PADDING - 4, PADDING - 4), gap=GAP - 2)
        )
        link.watch(self, Change.GRAPH | Change.CURSOR | Change.RUN | Change.PREFERENCES, self.refresh)

    @property
    def editor(self) -> "ValueEditor":
        """Built when it is first wanted, which in a chat may be never."""
        if self._editor is None:
            from inspector.ui.forms.value_editor import ValueEditor

            schema = self._description.input_schema if self._description else None
            self._editor = ValueEditor(schema, enforce_required=False)
            self._editor.setMaximumHeight(_TALLEST_EDITOR)
            self._editor.submitted.connect(self.send)
            self._body.insertWidget(1, self._editor)
        return self._editor

    def send(self, *, same_thread: bool = False, single_step: bool = False) -> None:
        """A chat goes on in its thread. Any other input starts a new one, unless `same_thread`."""
        self.refresh()
        debugger, description = self._debugger, self._description
        if description is None or not can.run(debugger):
            return
        text = self.chat.text() if self._mode == "Chat" else ""
        if self._mode == "Chat" and not text.strip():
            self.chat.setFocus()
            return
        try:
            value = self._value()
        except UserError:
            # The editor shows it in place.
            return
        if not (same_thread or description.chat_key):
            debugger.open_thread(None)

        def start() -> None:
            self._sent = debugger.runs.send_input(value, single_step=single_step), text
            self.chat.clear()

        self._link.notice.emit("")
        self._link.attempt(start)

    def fill(self, value: Value) -> None:
        text = chat_text(value, self._description.chat_key) if self._description else None
        if text is not None:
            self.chat.set_text(text)
            self._show("Chat")
        else:
            self.editor.set_value(value)
            self._show("Form" if self.editor.mode == "form" else "JSON")
        self.setFocus()

    def _value(self) -> Value:
        key = self._description and self._description.chat_key
        return chat_input(key, self.chat.text()) if self._mode == "Chat" and key else self.editor.value()

    def refresh(self) -> None:
        debugger = self._debugger
        if (description := debugger.graphs.description) is None:
            return
        shown = self._description
        self._description = description
        if shown is None or (shown.name, shown.input_schema) != (description.name, description.input_schema):
            self._rebuild(description)
        if self._sent and self._sent[0].refusal and not self.chat.text():
            self.chat.set_text(self._sent[1])
            self._sent = None
        has_thread = debugger.cursor.thread is not None
        self.send_button.setText(
            "Send" if description.chat_key else "Run in a new thread" if has_thread else "Run"
        )
        self.run_here.setVisible(has_thread and not description.chat_key)
        for each in (self.send_button, self._chat_send, self.run_here):
            each.setEnabled(can.run(debugger))
        settings = debugger.runs.settings
        given = len(settings.settings.context) + len(settings.settings.configurable)
        self.context.setText(f"Context · {given}" if given else "Context")
        self._note.setText("  A secret of the context must be given again." if settings.missing else "")

    def _rebuild(self, description: GraphDescription) -> None:
        if self._editor:
            self._editor.hide()
            self._editor.deleteLater()
            self._editor = None
        has_form = bool(FormSpec(description.input_schema or {}).fields)
        self.modes.buttons["Chat"].setVisible(description.chat_key is not None)
        self.modes.buttons["Form"].setVisible(has_form)
        examples = (chat_text(each, description.chat_key) for each in example_inputs(description))
        self.chat.setPlaceholderText(next((f"Try: {text}" for text in examples if text), "Type a message"))
        self._show("Chat" if description.chat_key else "Form" if has_form else "JSON")

    def _switch(self, mode: str) -> None:
        if mode != "Chat":
            if self._mode == "Chat" and self.chat.text().strip():
                self.editor.set_value(self._value())
            if not self.editor.set_mode("form" if mode == "Form" else "json"):
                mode = "Form" if self.editor.mode == "form" else "JSON"
        self._show(mode)
        self.setFocus()

    def _show(self, mode: str) -> None:
        self._mode = mode
        self.modes.set_current(mode)
        for each in (self.chat, self._chat_send):
            each.setVisible(mode == "Chat")
        self._actions.setVisible(mode != "Chat")
        self.setFocusProxy(self.chat if mode == "Chat" else self.editor)
        if self._editor:
            self._editor.setVisible(mode != "Chat")

    def _earlier_inputs(self) -> list[Value]:
        return self._debugger.runs.records.earlier_inputs(self._debugger.graph_name or "")

    def _earlier_messages(self) -> list[str]:
        key = self._description.chat_key if self._description else None
        return [text for each in self._earlier_inputs() if (text := chat_text(each, key))]

    def _offer_inputs(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        examples = example_inputs(self._description) if self._description else []
        for title, inputs in (("Earlier inputs", self._earlier_inputs()), ("Examples", examples)):
            if inputs:
                menu.addSeparator()
                menu.addAction(title).setEnabled(False)
            for value in inputs:
                menu.addAction(
                    plain_caption(input_title(value, self._debugger.mask)), partial(self.fill, value)
                )
        if menu.isEmpty():
            menu.addAction("Inputs that you have run will be listed here.").setEnabled(False)
        if can_run_inputs(self._debugger):
            menu.addSeparator()
            menu.addAction("Run a list of inputs…", self._link.inputs_requested.emit)
        corner = self.recall.mapToGlobal(self.recall.rect().topLeft())
        corner.setY(corner.y() - menu.sizeHint().height())
        menu.popup(corner)
