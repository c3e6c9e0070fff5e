"""The page for an interrupt that takes any answer."""

import json
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from inspector.model.errors import UserError
from inspector.model.interrupts.free_form import FreeForm
from inspector.model.interrupts.yes_or_no import Form
from inspector.model.json_text import JsonError, parse_json
from inspector.model.values import Value
from inspector.ui.approvals.controls import FramedSwitch, action_button
from inspector.ui.approvals.page import Page
from inspector.ui.approvals.payload import details_of
from inspector.ui.forms.text_area import Entry
from inspector.ui.theme import BODY, GAP, SMALL, font
from inspector.ui.widgets import ElidedLabel, column, row

_KEYS = "Enter sends what you type; Shift+Enter adds a line."
_TEXT_IS_TRUE = 'To Python the text "no" is true. If the node wants true or false, choose JSON.'


class FreeFormPage(Page):
    """Text is never taken for JSON, or JSON for text: to a graph, "false" is true."""

    form_chosen = Signal(str)

    def __init__(self, shape: FreeForm, taken: Form | None, chosen: Form | None) -> None:
        """`taken` is the form in which the node's code takes yes or no, if that is known."""
        super().__init__()
        self._taken, self._is_settled = taken, bool(taken or chosen)
        self._no = action_button("no", "No", partial(self._send_flag, False), "danger", "Alt+N")
        self._yes = action_button("yes", "Yes", partial(self._send_flag, True), "success", "Alt+Y")
        self._mode = FramedSwitch({"text": "Text", "json": "JSON"})
        self._entry = Entry("answer")
        self._legend = ElidedLabel("", "muted", font(SMALL))
        controls = (
            self._mode,
            self._entry,
            action_button("send", "Send", partial(self._propose, self._typed), "primary"),
            self._no,
            self._yes,
        )
        line = row(*controls)
        line.insertSpacing(3, GAP)
        for each in controls:
            line.setAlignment(each, Qt.AlignmentFlag.AlignTop)
        self._lay_out(details_of(shape), column(line, self._legend, gap=GAP - GAP // 4))
        self._entry.submitted.connect(self.submit)
        self._entry.textChanged.connect(self.edited)
        self._mode.chosen.connect(self._follow_mode)
        self._mode.choose("json" if (taken or chosen) == "flag" else "text")
        self._mode.chosen.connect(self._choose_form)
        self._no.clicked.connect(self._choose_form)
        if taken == "flag":
            # Any text would count as true. One can still be sent, in JSON's quotes.
            self._mode.hide()

    def submit(self) -> None:
        if self._entry.text().strip():
            self._propose(self._typed)

    def first_control(self) -> QWidget:
        return self._entry

    def decide(self, *, consents: bool) -> None:
        if consents or self._is_settled:
            super().decide(consents=consents)
        else:
            self._ask_for(
                self._no, "It is not known how this node takes no. Press the button if its value is right."
            )

    @property
    def _is_json(self) -> bool:
        return self._mode.current == "json"

    def _typed(self) -> Value:
        if not (text := self._entry.text()).strip():
            raise UserError('Type an answer first. To send an empty text, type "" as JSON.')
        try:
            return parse_json(text) if self._is_json else text
        except JsonError as error:
            advice = " This node takes true or false." if self._taken == "flag" else ""
            raise UserError(f"{error}{advice}") from None

    def _flag(self, flag: bool) -> Value:
        is_flag = self._taken == "flag" if self._taken else self._is_json
        return flag if is_flag else "yes" if flag else "no"

    def _send_flag(self, flag: bool) -> None:
        self.proposed.emit(self._flag(flag))

    def _choose_form(self) -> None:
        self._is_settled = True
        self.form_chosen.emit("flag" if self._is_json else "text")

    def _follow_mode(self) -> None:
        is_json = self._is_json
        self._entry.setFont(font(SMALL if is_json else BODY, monospace=is_json))
        self._entry.setPlaceholderText("Any JSON value" if is_json else "Your answer")
        yes, no = (json.dumps(self._flag(each)) for each in (True, False))
        if self._taken:
            self._legend.setText(f"Yes and No send {yes} and {no}, as this node takes them.")
        else:
            # The buttons then promise no meaning.
            self._yes.setText(f"Send {yes}")
            self._no.setText(f"Send {no}")
            self._legend.setText(_KEYS if is_json else _TEXT_IS_TRUE)
        self.edited.emit()
