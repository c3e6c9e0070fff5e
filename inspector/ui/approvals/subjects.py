"""The things to decide on: an action to review, or a request from an MCP server."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from inspector.model.errors import UserError
from inspector.model.interrupts.elicitation import Request
from inspector.model.interrupts.free_form import one_line
from inspector.model.interrupts.review import Action, Decision
from inspector.model.schemas import check
from inspector.model.secrets import Mask, secret_settings
from inspector.model.values import Value
from inspector.probe.description import JsonSchema
from inspector.ui.approvals.arguments import ArgumentsForm
from inspector.ui.approvals.controls import action_button
from inspector.ui.approvals.payload import Prose, payload_view
from inspector.ui.conversation.documents import Style
from inspector.ui.forms.schema_form import SchemaForm
from inspector.ui.forms.text_area import Entry
from inspector.ui.theme import SMALL, font
from inspector.ui.widgets import column, label, row


@dataclass(frozen=True)
class Option:
    name: str
    caption: str
    look: str = ""
    tip: str = ""
    takes_note: bool = False


_RESPOND = Option("respond", "Respond", "", "Send your text in place of the action's result.", True)
_IGNORE = Option("ignore", "Ignore", "danger", "Skip this action.")
_REJECT = Option("reject", "Reject", "danger", "Do not run it. Your note, if any, says why.  Alt+N", True)
_APPROVE = Option("approve", "Approve", "success", "Alt+Y")
_APPROVE_EDITED = "Approve edits"
_NOTE_PROMPTS = {
    (_RESPOND,): "Your response",
    (_REJECT,): "A note for a rejection, which Enter sends",
    (_RESPOND, _REJECT): "A note; Enter rejects",
}
_REQUEST_OPTIONS = (
    Option("cancel_call", "Cancel the call", "danger", "Abandon the whole tool call."),
    Option("decline", "Decline", "", "Give no answer, and let the tool go on."),
    Option("accept", "Accept", "success"),
)


class Subject(QWidget):
    changed = Signal()
    submitted = Signal()

    def __init__(self, title: str, options: tuple[Option, ...]) -> None:
        super().__init__()
        self.title, self.options = title, options
        # The option that goes ahead with what the form holds, if that is allowed.
        self.consent = next((option for option in options if option.look == "success"), None)
        self.form: SchemaForm | None = None
        self.note: Entry | None = None
        self.parts = column()
        self.setLayout(self.parts)

    def decide(self, option: str) -> Value:
        raise NotImplementedError

    def caption(self, option: Option) -> str:
        return option.caption

    def _add_form(self, form: SchemaForm) -> None:
        self.form = form
        form.changed.connect(self.changed)
        form.submitted.connect(self.submitted)
        self.parts.addWidget(form)


class ActionSubject(Subject):
    def __init__(self, action: Action) -> None:
        offered = {*action.allowed, "approve"} if "edit" in action.allowed else set(action.allowed)
        options = tuple(each for each in (_RESPOND, _IGNORE, _REJECT, _APPROVE) if each.name in offered)
        super().__init__(action.name, options)
        self._action = action
        self._arguments: ArgumentsForm | None = None
        if action.description.strip():
            secrets = [text for _, text in secret_settings(action.args)]
            style = Style.MARKDOWN if action.is_markdown else Style.NOTE
            self.parts.addWidget(Prose(lambda mask: mask.knowing(secrets).text(action.description), style))
        if "edit" in action.allowed and (form := ArgumentsForm(action)).fields:
            self._arguments = form
            self._add_form(form)
            self._undo = action_button("undo", "Undo my changes", self._reset, "link")
            self.parts.addWidget(self._undo)
            self._undo.hide()
            form.changed.connect(self._offer_undo)
        elif action.args:
            self.parts.addWidget(payload_view(action.args))
        if prompt := _NOTE_PROMPTS.get(tuple(option for option in options if option.takes_note)):
            self.note = Entry("note", prompt)

    def caption(self, option: Option) -> str:
        return _APPROVE_EDITED if option is _APPROVE and self._is_edited() else option.caption

    def decide(self, option: str) -> Decision:
        action, note = self._action, self.note.text() if self.note else ""
        note = note if note.strip() else ""
        if option == "respond":
            if not note:
                raise UserError(f"Type the response to send in place of {action.name}.")
            return Decision("respond", note)
        if option != "approve":
            return Decision("reject", note) if option == "reject" else Decision("ignore")
        if note and self.note and self.note.isVisible():
            raise UserError("A note is not sent with an approval. Clear it, or choose another decision.")
        if "approve" in action.allowed and not self._is_edited():
            return Decision("approve")
        args = self._arguments.arguments() if self._arguments else {}
        check(args, action.args_schema)
        return Decision("edit", name=action.name, args=args)

    def _is_edited(self) -> bool:
        return self._arguments is not None and self._arguments.is_changed()

    def _offer_undo(self) -> None:
        self._undo.setVisible(self._is_edited())

    def _reset(self) -> None:
        if self._arguments:
            self._arguments.setFocus()
            self._arguments.reset()


class RequestSubject(Subject):
    def __init__(self, request: Request, *, is_alone: bool) -> None:
        super().__init__(request.key, _REQUEST_OPTIONS)
        self._has_content = request.schema is not None
        # The card's title holds a lone request's message, if that is short.
        if not is_alone or one_line(request.message, Mask(reveal=True)) != request.message:
            self.parts.addWidget(Prose(lambda mask: mask.text(request.message)))
        if request.schema is None:
            self._add_address(request.url)
        elif (form := SchemaForm(request.schema)).fields:
            # MCP expects the client to fill in the defaults.
            form.set_value(_defaults(request.schema))
            self._add_form(form)

    def decide(self, option: str) -> Value:
        if option == "accept" and self._has_content:
            return {"action": option, "content": self.form.value() if self.form else {}}
        return {"action": option.removesuffix("_call")}

    def _add_address(self, url: str) -> None:
        address = Prose(lambda mask: mask.text(url), Style.CODE)
        copy = action_button("copy", "Copy", lambda: QGuiApplication.clipboard().setText(url))
        self.parts.addLayout(row(address, copy))
        self.parts.addWidget(label("Visit this address if you trust it, then accept.", "muted", font(SMALL)))


def _defaults(schema: JsonSchema) -> dict[str, Value]:
    keys = schema.get("properties", {}).items()
    return {key: item["default"] for key, item in keys if isinstance(item, dict) and "default" in item}
