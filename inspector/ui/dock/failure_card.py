"""A graph that cannot be loaded, or a run that failed, with the ways on from there."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.debugger.graphs import GraphState
from inspector.debugger.trial import can_try
from inspector.probe.description import Failure
from inspector.ui.dock.reuse import ReuseSwitch
from inspector.ui.link import Link
from inspector.ui.source.failure_view import FailureView
from inspector.ui.theme import GAP, LARGE, PADDING, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, row


class _FailureCard(QFrame):
    def __init__(self, link: Link, *buttons: QPushButton) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._shown: object = None
        self.setProperty("look", "danger-card")
        self.title, self.view = ElidedLabel(face=font(LARGE, bold=True)), FailureView()
        self.view.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        header = row(self.title, STRETCH, *buttons)
        self._page = column(header, self.view, margins=(PADDING, PADDING - 4, PADDING - 4, GAP + 2))
        self.setLayout(self._page)

    def _show(self, title: str, failure: Failure) -> None:
        self.title.setText(title)
        if self._shown != (now := (failure, self._debugger.mask)):
            self._shown = now
            self.view.show_failure(*now, is_local=not self._debugger.graphs.is_recorded)


class LoadFailureCard(_FailureCard):
    def __init__(self, link: Link) -> None:
        self.reload = button("Reload", lambda: link.attempt(link.debugger.reload), "primary")
        super().__init__(
            link, button("Interpreter and environment…", link.environment_requested.emit), self.reload
        )

    def show_failure(self, graph: GraphState) -> None:
        if graph.failure:
            self._show(f"Cannot load {graph.ref.name}", graph.failure)


class RunFailureCard(_FailureCard):
    new_input_requested = Signal()

    def __init__(self, link: Link) -> None:
        self.retry = button("Retry", lambda: link.attempt(link.debugger.runs.go_on), "primary")
        self._reload = button("Reload and retry", self._reload_and_retry, tip="Import the code again first")
        self._environment = button("Environment…", link.environment_requested.emit)
        self._answer = button("Answer differently", self._answer_again)
        new_input = button("New input", lambda: self.new_input_requested.emit(), "quiet")
        self._try = button(
            "Try the node", link.trial_requested.emit, "quiet", "Run it alone, and keep nothing"
        )
        super().__init__(link, self._environment, self._answer, self._reload, self.retry)
        self._page.addLayout(row(new_input, self._try, STRETCH, ReuseSwitch(link), gap=2))
        link.watch(self, Change.CURSOR | Change.RUN | Change.GRAPH | Change.MASK, self._refresh)

    def _refresh(self) -> None:
        outcome, cursor = self._debugger.outcome(), self._debugger.cursor
        if outcome and outcome.failure and cursor.history and cursor.branch:
            self._show(outcome.sentence, outcome.failure)
            self._environment.setVisible(outcome.failure.variable is not None)
            self._answer.setVisible(bool(cursor.history.answers_that_failed(cursor.branch.row)))
            self._try.setVisible(can_try(self._debugger))
            for each in (self.retry, self._reload):
                each.setEnabled(can.go_on(self._debugger))

    def _reload_and_retry(self) -> None:
        if self._link.attempt(self._debugger.reload):
            self._link.attempt(self._debugger.runs.go_on)

    def _answer_again(self) -> None:
        cursor = self._debugger.cursor
        if cursor.history and cursor.branch:
            self._link.answer_again_requested.emit(cursor.history.answers_that_failed(cursor.branch.row)[0])
