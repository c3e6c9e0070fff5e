"""The answers that were given around a step."""

from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QWidget

from inspector.debugger import abilities as can
from inspector.model.history import Interrupt
from inspector.model.interrupts import describe_answer, question
from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, clear, column, frame, label, row

_MOST_ANSWERS = 3


class StateAnswers(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._answered: object = None
        self._column = column(margins=(PADDING, 0, PADDING, 0))
        self.setLayout(self._column)

    def show_answers(self, answered: list[Interrupt]) -> None:
        mask = self._debugger.mask
        if self._answered == (now := (answered, mask, can.fork(self._debugger))):
            return
        self._answered = now
        clear(self._column)
        for each in answered[:_MOST_ANSWERS]:
            when = datetime.fromtimestamp(each.answered or 0).strftime("%d %b, %H:%M:%S")
            again = button(
                "Answer differently", partial(self._link.answer_again_requested.emit, each), "link"
            )
            again.setObjectName("answer_differently")
            again.setEnabled(can.fork(self._debugger))
            lines = column(
                ElidedLabel(f"{each.node} asked: {question(each, mask)}"),
                row(
                    ElidedLabel(describe_answer(each, mask), face=font(bold=True)),
                    label(when, "muted", font(SMALL)),
                    STRETCH,
                    again,
                ),
                margins=(GAP + 2, GAP, GAP + 2, GAP - 2),
                gap=2,
            )
            self._column.addWidget(frame("warning-note", lines))
