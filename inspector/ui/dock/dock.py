"""Chooses the card that fits the cursor."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.debugger.live_run import LiveRun
from inspector.debugger.stored_context import NOT_KEPT
from inspector.model.diff import ValuePath
from inspector.model.errors import UserError
from inspector.model.history import Interrupt
from inspector.model.interrupts import describe_answer
from inspector.model.values import Value
from inspector.ui.confirm import confirm
from inspector.ui.dock.cards import CardName, Cards
from inspector.ui.dock.copying import copy_then
from inspector.ui.dock.receipts import Receipts
from inspector.ui.dock.reuse import ReuseTally
from inspector.ui.link import Link
from inspector.ui.theme import SMALL, font
from inspector.ui.widgets import label

if TYPE_CHECKING:
    from inspector.ui.menus import Menus


class Dock(Cards):
    # The user has asked for a card.
    wanted = Signal()

    def __init__(self, link: Link, menus: "Menus") -> None:
        super().__init__(link, menus)
        self._debugger, graphs = link.debugger, link.debugger.graphs
        self.caveat = label(graphs.caveat if graphs.runner else "", "warning", font(SMALL), wrap=True)
        self.tally = ReuseTally(link)
        for each in (self.caveat, self.tally):
            self._column.addWidget(each)
        self.caveat.setVisible(bool(self.caveat.text()))
        self._shown: CardName | None = None
        self._selected_node: str | None = None
        # A card that the user asked for, and on which thread. It stays while the user looks at other steps.
        self._requested: tuple[CardName, object] | None = None
        self._answering_again: Interrupt | None = None
        self._chosen_interrupt: int | None = None
        self._reported: LiveRun | None = None
        self._wants_focus = False
        self._has_been_shown = False
        self._receipts = Receipts(link)
        self._connect()

    @property
    def card(self) -> QFrame | None:
        return getattr(self, self._shown) if self._shown else None

    def step(self) -> None:
        """One step of whatever would run next."""
        if can.go_on(self._debugger):
            self._debugger.runs.go_on(single_step=True)
        elif can.replay(self._debugger) and not self._debugger.cursor.at_head:
            self._debugger.replay(single_step=True)
        else:
            self.composer.send(single_step=True)

    def decide(self, *, consents: bool) -> None:
        if self._shown == "approval":
            self.approval.decide(consents=consents)

    def _connect(self) -> None:
        link = self._link
        link.edit_requested.connect(lambda path: copy_then(self, link, partial(self._edit, path)))
        link.removal_requested.connect(
            lambda path: copy_then(self, link, partial(self._edit, path, remove=True))
        )
        link.node_selected.connect(lambda node: setattr(self, "_selected_node", node))
        link.answer_again_requested.connect(self._answer_again)
        link.interrupt_chosen.connect(self._choose_interrupt)
        link.settings_requested.connect(self._open_settings)
        link.input_requested.connect(self._focus)
        link.trial_requested.connect(lambda: link.attempt(self._open_trial))
        link.replay_requested.connect(lambda: copy_then(self, link, self._debugger.replay))
        self.store_answer_requested.connect(self._offer_answer_in_store)
        self.answered.connect(self._answer)
        self.new_input_requested.connect(lambda: self._request("composer"))
        self.closed.connect(lambda: self._request(None))
        link.watch(self, ~Change.TOKENS & ~Change.LOG, self._refresh)

    def _place(self) -> object:
        cursor = self._debugger.cursor
        return self._debugger.graph_name, cursor.history

    def _request(self, card: CardName | None) -> None:
        self._requested = (card, self._place()) if card else None
        self._answering_again = self._answering_again if card == "approval" else None
        self._focus()

    def _focus(self) -> None:
        self._wants_focus = True
        self.wanted.emit()
        self._refresh()

    def _edit(self, path: ValuePath, *, remove: bool = False) -> None:
        if can.fork(self._debugger):
            if self._shown != "fork" or self.fork.step != self._debugger.cursor.step:
                self.fork.begin()
            self._request("fork")
            (self.fork.remove if remove else self.fork.edit)(path)

    def _open_trial(self) -> None:
        self.trial.begin(self._selected_node, again=self._shown == "trial")
        self._request("trial")

    def _open_settings(self) -> None:
        self.settings.begin()
        self._request("settings")

    def _answer_again(self, interrupt: Interrupt) -> None:
        def ask() -> None:
            # In a copy of a store's thread, the interrupt has a row of its own.
            history = self._debugger.cursor.history
            same = (
                each
                for each in (history.interrupts if history else ())
                if (each.task, each.answer) == (interrupt.task, interrupt.answer)
            )
            self._answering_again = (
                interrupt if history and interrupt in history.interrupts else next(same, None)
            )
            self._request("approval" if self._answering_again else None)

        copy_then(self, self._link, ask)

    def _offer_answer_in_store(self) -> None:
        cursor = self._debugger.cursor
        if cursor.history and cursor.branch:
            self.approval.show_interrupts(cursor.history.waiting(cursor.branch.row), self._debugger.mask)
            self._request("approval")

    def _choose_interrupt(self, interrupt: Interrupt) -> None:
        self._chosen_interrupt = interrupt.row
        self._refresh()

    def _answer(self, interrupt: Interrupt, value: Value) -> None:
        runs, attached = self._debugger.runs, self._debugger.attached
        if attached.store and attached.holds_cursor:
            detail = (
                f"The rest of this thread runs here, with its tools, and is written to {attached.store.name}."
                " Your application will go on from there. This cannot be undone."
            )
            if context := attached.context:
                lines = "\n".join(context.lines(self._debugger.secrecy.strict_mask)) or "(empty)"
                detail += (
                    f"\n\n{NOT_KEPT}. This one is used; to change it, cancel and choose"
                    f" Context and limits in the Run menu.\n\n{lines}"
                )
            answer = partial(attached.answer, interrupt, value, has_chosen_context=True)
            write = partial(self._link.attempt, answer)
            confirm(self, "Answer in the store?", detail, "Write to the store", write)
            return
        try:
            run = (runs.answer_differently if self._answering_again else runs.answer)(interrupt, value)
        except UserError as error:
            self.approval.show_error(str(error))
        else:
            self._requested = self._answering_again = None
            self._receipts.follow(run, describe_answer(replace(interrupt, answer=value), self._debugger.mask))

    def _refresh(self) -> None:
        debugger = self._debugger
        run = debugger.runs.current
        if run and run is not self._reported and not run.is_active:
            self._reported = run
            if run.refusal:
                self._link.notice.emit(debugger.mask.text(f"{run.refusal.summary} {run.refusal.advice}"))
            elif run.is_outside and run.end and run.end.failure:
                self._link.notice.emit(debugger.mask.text(run.end.failure.summary))
        name, place = self._requested or (None, None)
        if name != "settings" and (place != self._place() or (run and run.is_active)):
            self._requested = self._answering_again = None
        self._show(self._choose())

    def _show(self, name: CardName | None) -> None:
        if self._shown == "trial" and name != "trial":
            self.trial.cancel()
        if name == "composer" and not self._has_been_shown:
            self._has_been_shown = self._wants_focus = True
            self.composer.refresh()
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        old, self._shown = self.card, name
        if old and old is not self.card:
            old.hide()
        if card := self.card:
            card.show()
            if self._wants_focus and name == "approval":
                self.approval.guard.rest()
                self.approval.focus_first()
            elif self._wants_focus or (had_focus and card is not old):
                # An approval never takes the focus unasked, or a key meant for the chat could answer it.
                (self if name == "approval" else card).setFocus()
        self._wants_focus = False

    def _choose(self) -> CardName | None:
        debugger = self._debugger
        graph, cursor, outcome = debugger.graphs.current, debugger.cursor, debugger.outcome()
        if graph is None or graph.description is None:
            return None
        if self._answering_again:
            self.approval.show_interrupts([self._answering_again], debugger.mask, again=True)
        # A trial comes back once the code loads again.
        if self._requested and not (graph.failure and self._requested[0] == "trial"):
            return self._requested[0]
        if graph.failure:
            self.load_failure.show_failure(graph)
            return "load_failure"
        if debugger.graphs.runner is None or debugger.attached.holds_cursor:
            return "store"
        is_running = bool(debugger.runs.current and debugger.runs.current.is_active)
        if not (cursor.history and cursor.branch and outcome):
            return "composer"
        if not cursor.at_head:
            return "position"
        if is_running or outcome.label in ("finished", "running"):
            return "composer"
        waiting = cursor.history.waiting(cursor.branch.row)
        chosen = self._chosen_interrupt if self._chosen_interrupt in {each.row for each in waiting} else None
        if waiting and (outcome.label == "waiting" or chosen):
            self.approval.show_interrupts(waiting, debugger.mask, current=chosen)
            return "approval"
        return "run_failure" if outcome.failure else "position"
