"""What can be done at a past step, or where a run has paused or stopped."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.model.rendering import count
from inspector.ui.link import Link
from inspector.ui.theme import PADDING, SMALL, font
from inspector.ui.widgets import ElidedLabel, button, column, restyle, row

if TYPE_CHECKING:
    from inspector.ui.menus import Menus


class PositionCard(QFrame):
    new_input_requested = Signal()

    def __init__(self, link: Link, menus: "Menus") -> None:
        super().__init__()
        self._debugger = link.debugger
        self.title, self.detail = (
            ElidedLabel(face=font(bold=True)),
            ElidedLabel(look="muted", face=font(SMALL)),
        )
        self.go_on = menus.button("continue", "Continue", "primary")
        self._limit = button("Change the limit", link.settings_requested.emit)
        self._in_the_past = (
            menus.button("latest_step", "Latest", "quiet"),
            menus.button("replay", "Replay"),
            menus.button("fork", "Edit and fork", "primary"),
        )
        self._at_head = (
            button("New input", self.new_input_requested.emit, "quiet"),
            self._limit,
            menus.button("step", "Step"),
            self.go_on,
        )
        content = row(
            *self._in_the_past, *self._at_head, margins=(PADDING, PADDING - 4, PADDING - 4, PADDING - 4)
        )
        content.insertLayout(0, column(self.title, self.detail, gap=2), 1)
        self.setLayout(content)
        link.watch(self, Change.CURSOR | Change.RUN | Change.PREFERENCES, self._refresh)

    def _refresh(self) -> None:
        debugger = self._debugger
        cursor, outcome = debugger.cursor, debugger.outcome()
        if not (cursor.path and cursor.branch and outcome):
            return
        for each in self._in_the_past:
            each.setVisible(not cursor.at_head)
        for each in self._at_head:
            each.setVisible(cursor.at_head and (each is not self._limit or cursor.branch.reason == "limit"))
        restyle(self, "look", "warning-card" if cursor.at_head else "card")
        if cursor.at_head:
            self.title.setText(outcome.sentence)
            steps = count(debugger.preferences.step_limit, "more step")
            self.detail.setText(f"Continue runs up to {steps}." if can.go_on(debugger) else "")
        elif step := cursor.step:
            self.title.setText(f"After step {cursor.position}, {cursor.path.title(cursor.position)}")
            following = ", ".join(dict.fromkeys(node.rpartition(":")[2] for node in step.next))
            self.detail.setText(f"Next came {following}." if following else "Its graph ended here.")
