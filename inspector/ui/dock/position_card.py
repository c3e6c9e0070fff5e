"""What can be done at a past step, or where a run has paused or stopped."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.model.rendering import count
from inspector.probe.description import short_name
from inspector.ui.dock.reuse import ReuseSwitch
from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, restyle, row

if TYPE_CHECKING:
    from inspector.ui.menus import Menus

_LIVE = "This and later new calls would go to the model."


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
        self._step = menus.button("step", "Step")
        self.go_live = button("Go on with a live call", lambda: link.attempt(self._go_live), "primary")
        self._in_the_past = (
            menus.button("latest_step", "Latest", "quiet"),
            menus.button("try_node", "Try this node", "quiet"),
            menus.button("replay", "Replay"),
            menus.button("fork", "Edit and fork", "primary"),
        )
        self._at_head = (
            button("New input", self.new_input_requested.emit, "quiet"),
            self._limit,
            self._step,
            self.go_on,
            self.go_live,
        )
        header = row(self.title, STRETCH, *self._in_the_past, *self._at_head)
        footer = row(self.detail, STRETCH, ReuseSwitch(link))
        self.setLayout(column(header, footer, margins=(PADDING, GAP + 2, PADDING - 4, GAP), gap=GAP // 2))
        # All of them at once would widen the window before the first refresh.
        for each in self._at_head:
            each.hide()
        link.watch(self, Change.CURSOR | Change.RUN | Change.PREFERENCES, self._refresh)

    def _refresh(self) -> None:
        debugger = self._debugger
        cursor, outcome = debugger.cursor, debugger.outcome()
        if not (cursor.path and cursor.branch and outcome):
            return
        for each in self._in_the_past:
            each.setVisible(not cursor.at_head)
        # Continue would stop at the same call again.
        is_held = cursor.branch.reason == "live_call" and debugger.preferences.reuse == "strict"
        applies = {
            self._limit: cursor.branch.reason == "limit",
            self._step: not is_held,
            self.go_on: not is_held,
            self.go_live: is_held,
        }
        for each in self._at_head:
            each.setVisible(cursor.at_head and applies.get(each, True))
        self.go_live.setEnabled(can.go_on(debugger))
        restyle(self, "look", "warning-card" if cursor.at_head else "card")
        if cursor.at_head:
            self.title.setText(outcome.sentence)
            steps = count(debugger.preferences.step_limit, "more step")
            offer = _LIVE if is_held else f"Continue runs up to {steps}."
            self.detail.setText(offer if can.go_on(debugger) else "")
        elif step := cursor.step:
            self.title.setText(f"After step {cursor.position}, {cursor.path.title(cursor.position)}")
            following = ", ".join(dict.fromkeys(short_name(node) for node in step.next))
            self.detail.setText(f"Next came {following}." if following else "Its graph ended here.")

    def _go_live(self) -> None:
        """For this run only, so that the next replay is as strict as the last."""
        preferences = self._debugger.preferences
        preferences.set("reuse", "on")
        try:
            self._debugger.runs.go_on()
        finally:
            preferences.set("reuse", "strict")
