"""The pages on which one subject, or each of several, gets a decision."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from inspector.model.errors import UserError
from inspector.model.values import Value
from inspector.ui.approvals.controls import FramedSwitch, action_button
from inspector.ui.approvals.page import Page
from inspector.ui.approvals.subjects import Option, Subject
from inspector.ui.forms.text_area import Entry
from inspector.ui.theme import GAP, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, column, frame, label, row

_CONSENT_WIDTH = 132

# Makes the answer out of a decision for each subject.
Assemble = Callable[[Sequence[Value]], Value]


def decisions_page(subjects: Sequence[Subject], assemble: Assemble) -> Page:
    return SinglePage(subjects[0], assemble) if len(subjects) == 1 else BatchPage(subjects, assemble)


class SinglePage(Page):
    """Each button sends its decision at once."""

    def __init__(self, subject: Subject, assemble: Assemble) -> None:
        super().__init__()
        self._subject, self._assemble = subject, assemble
        self._buttons = {
            option: action_button(
                option.name, option.caption, partial(self._send, option), option.look, option.tip
            )
            for option in subject.options
        }
        self._lay_out(
            [subject] if subject.parts.count() else [], row(subject.note or STRETCH, *self._buttons.values())
        )
        if subject.consent and subject.form:
            # Its caption grows with an edit, and must not then cover the place of another button.
            self._buttons[subject.consent].setMinimumWidth(_CONSENT_WIDTH)
        subject.changed.connect(self._recaption)
        subject.submitted.connect(self.submit)
        if subject.note:
            subject.note.submitted.connect(self._submit_note)
            subject.note.textChanged.connect(self.edited)

    def submit(self) -> None:
        if self._subject.consent:
            self._send(self._subject.consent)
        else:
            self._submit_note()

    def first_control(self) -> QWidget:
        subject = self._subject
        if subject.consent:
            return subject.form or self._buttons[subject.consent]
        return subject.note or self._buttons[subject.options[-1]]

    def _submit_note(self) -> None:
        """A reason against an action must never approve it, whichever key sends it."""
        if self._subject.note and self._subject.note.text().strip():
            self._send([option for option in self._subject.options if option.takes_note][-1])

    def _send(self, option: Option) -> None:
        self._propose(lambda: self._assemble([self._subject.decide(option.name)]))

    def _recaption(self) -> None:
        for option, each in self._buttons.items():
            each.setText(self._subject.caption(option))
        self.edited.emit()


class BatchPage(Page):
    """Nothing is decided at first, so that a subject out of view is never approved by default."""

    def __init__(self, subjects: Sequence[Subject], assemble: Assemble) -> None:
        super().__init__()
        self._assemble = assemble
        self._rows = [_Row(number, subject) for number, subject in enumerate(subjects, 1)]
        self._progress = label("", "muted", font(SMALL))
        footer = row(self._progress, STRETCH)
        if (consent := subjects[0].consent) and all(subject.consent for subject in subjects):
            footer.addWidget(action_button("all", f"{consent.caption} the rest", self._consent_to_rest))
        footer.addWidget(action_button("send", "Send", self.submit, "primary", "Ctrl+Enter"))
        self._lay_out([part for each in self._rows for part in (frame("rule"), each)], footer)
        for each in self._rows:
            each.switch.chosen.connect(self._count)
            each.subject.submitted.connect(self.submit)
            if each.subject.note:
                each.subject.note.submitted.connect(partial(self._submit_note, each.subject.note))
                each.subject.note.textChanged.connect(self.edited)
        self._count()

    def submit(self) -> None:
        decisions = []
        for each in self._rows:
            if not each.switch.current:
                return self._ask_for(each.first_control(), f"Decide on {each.title} first.")
            try:
                decisions.append(each.subject.decide(each.switch.current))
            except UserError as error:
                return self._ask_for(each.draft(), f"{each.title}: {error}")
        return self._propose(lambda: self._assemble(decisions))

    def first_control(self) -> QWidget:
        return self._rows[0].first_control()

    def _submit_note(self, note: Entry) -> None:
        if note.text().strip():
            self.submit()

    def _consent_to_rest(self) -> None:
        for each in self._rows:
            if each.subject.consent and not each.switch.current:
                each.switch.choose(each.subject.consent.name)

    def _count(self) -> None:
        decided = sum(bool(each.switch.current) for each in self._rows)
        self._progress.setText(f"{decided} of {len(self._rows)} decided")
        self.edited.emit()


class _Row(QWidget):
    def __init__(self, number: int, subject: Subject) -> None:
        super().__init__()
        self.setObjectName(f"subject{number}")
        self.subject, self.title = subject, f"{subject.title} (no. {number})"
        self.switch = FramedSwitch({option.name: option.caption for option in subject.options})
        name = ElidedLabel(f"{number}. {subject.title}", face=font(bold=True))
        layout = column(row(name, STRETCH, self.switch), subject, gap=GAP // 2)
        self.setLayout(layout)
        if subject.note:
            layout.addWidget(subject.note)
            subject.note.hide()
        subject.changed.connect(self._follow_form)
        self.switch.chosen.connect(self._follow_switch)

    def first_control(self) -> QWidget:
        return self.switch.buttons[self.subject.options[-1].name]

    def draft(self) -> QWidget:
        """Where the chosen decision is filled in."""
        note = self.subject.note
        return note if note and not note.isHidden() else self.subject.form or self.first_control()

    def _follow_form(self) -> None:
        if consent := self.subject.consent:
            self.switch.buttons[consent.name].setText(self.subject.caption(consent))
            self.switch.choose(self.switch.current or consent.name)

    def _follow_switch(self) -> None:
        if self.subject.note:
            noted = [option.name for option in self.subject.options if option.takes_note]
            self.subject.note.setVisible(self.switch.current in noted)
