"""The dock's cards. Each is imported and built when it is first wanted, so that the window need not wait."""

from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING
from inspector.ui.widgets import column

if TYPE_CHECKING:
    from inspector.ui.approvals.card import ApprovalCard
    from inspector.ui.dock.composer import Composer
    from inspector.ui.dock.failure_card import LoadFailureCard, RunFailureCard
    from inspector.ui.dock.fork_card import ForkCard
    from inspector.ui.dock.position_card import PositionCard
    from inspector.ui.dock.settings_card import SettingsCard
    from inspector.ui.dock.store_card import StoreCard
    from inspector.ui.dock.trial_card import TrialCard
    from inspector.ui.menus import Menus

CardName = Literal[
    "composer", "approval", "position", "run_failure", "load_failure", "fork", "settings", "store", "trial"
]
_Card = TypeVar("_Card", bound=QFrame)

_TALLEST_FAILURE = 230


class Cards(QWidget):
    """Passes on the signals of its cards."""

    answered = Signal(object, object)
    closed = Signal()
    new_input_requested = Signal()
    store_answer_requested = Signal()

    def __init__(self, link: Link, menus: "Menus") -> None:
        super().__init__()
        self._link, self._menus = link, menus
        self._column = column(margins=(PADDING, 0, PADDING, PADDING - GAP // 2))
        self.setLayout(self._column)

    @cached_property
    def composer(self) -> "Composer":
        from inspector.ui.dock.composer import Composer

        return self._add(Composer(self._link))

    @cached_property
    def approval(self) -> "ApprovalCard":
        from inspector.debugger.answer_form import AnswerForms
        from inspector.ui.approvals.card import ApprovalCard

        card = self._add(ApprovalCard(AnswerForms(self._link.debugger.graphs).of))
        card.answered.connect(self.answered)
        card.cancelled.connect(self.closed)
        return card

    @cached_property
    def position(self) -> "PositionCard":
        from inspector.ui.dock.position_card import PositionCard

        card = self._add(PositionCard(self._link, self._menus))
        card.new_input_requested.connect(self.new_input_requested)
        return card

    @cached_property
    def run_failure(self) -> "RunFailureCard":
        from inspector.ui.dock.failure_card import RunFailureCard

        card = self._add(RunFailureCard(self._link))
        card.setMaximumHeight(_TALLEST_FAILURE)
        card.new_input_requested.connect(self.new_input_requested)
        return card

    @cached_property
    def load_failure(self) -> "LoadFailureCard":
        from inspector.ui.dock.failure_card import LoadFailureCard

        card = self._add(LoadFailureCard(self._link))
        card.setMaximumHeight(_TALLEST_FAILURE)
        return card

    @cached_property
    def fork(self) -> "ForkCard":
        from inspector.ui.dock.fork_card import ForkCard

        card = self._add(ForkCard(self._link))
        card.closed.connect(self.closed)
        return card

    @cached_property
    def settings(self) -> "SettingsCard":
        from inspector.ui.dock.settings_card import SettingsCard

        card = self._add(SettingsCard(self._link))
        card.closed.connect(self.closed)
        return card

    @cached_property
    def store(self) -> "StoreCard":
        from inspector.ui.dock.store_card import StoreCard

        card = self._add(StoreCard(self._link))
        card.answer_requested.connect(self.store_answer_requested)
        return card

    @cached_property
    def trial(self) -> "TrialCard":
        from inspector.ui.dock.trial_card import TrialCard

        card = self._add(TrialCard(self._link))
        card.closed.connect(self.closed)
        return card

    def _add(self, card: _Card) -> _Card:
        card.hide()
        self._column.addWidget(card)
        return card
