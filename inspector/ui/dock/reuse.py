"""Chooses whether recorded replies answer model calls, and says how many did."""

from PySide6.QtWidgets import QWidget

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.model.spending import tokens_of_calls
from inspector.probe.protocol import Reuse
from inspector.ui.link import Link
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import ElidedLabel, label, plain_tooltip, row

MEANINGS: dict[Reuse, str] = {
    "off": "Every model call is live.",
    "on": "A model call that matches a recorded one gets its reply, and any other is live.",
    "strict": "A model call that matches a recorded one gets its reply, and any other stops the run.",
}
_NAMES: dict[Reuse, str] = {"off": "Off", "on": "Reuse", "strict": "Strict"}
_MODES = {name: mode for mode, name in _NAMES.items()}


class ReuseSwitch(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        preferences, self.switch = link.debugger.preferences, Switch(list(_MODES))
        for mode, name in _NAMES.items():
            self.switch.buttons[name].setToolTip(plain_tooltip(f"{MEANINGS[mode]} Tools run for real."))
        self.setLayout(row(label("Recorded replies", "muted", font(SMALL)), self.switch, gap=GAP - 2))
        if not can.change_code(link.debugger):
            self.hide()
        self.switch.chosen.connect(lambda name: link.attempt(lambda: preferences.set("reuse", _MODES[name])))
        link.watch(self, Change.PREFERENCES, lambda: self.switch.set_current(_NAMES[preferences.reuse]))


class ReuseTally(ElidedLabel):
    """Shown on a branch that has reused a reply, and on a fork while reuse is on."""

    def __init__(self, link: Link) -> None:
        super().__init__(look="muted", face=font(SMALL))
        self._debugger = link.debugger
        self._counted: object = None
        self.setContentsMargins(PADDING, 0, 0, 0)
        self.hide()
        link.watch(None, Change.CURSOR | Change.PREFERENCES, self._refresh)

    def _refresh(self) -> None:
        history, branch = self._debugger.cursor.history, self._debugger.cursor.branch
        is_asked = bool(branch and branch.parent) and self._debugger.preferences.reuse != "off"
        if not (history and branch):
            self._counted = None
            self.hide()
        elif self._counted != (now := (history, branch.row, history.last_call_row, is_asked)):
            self._counted = now
            own = (call for calls in history.calls.values() for call in calls if call.branch == branch.row)
            _, live, reused = tokens_of_calls(own)
            self.setText(f"Model calls on this branch: {reused:,} reused, {live:,} live")
            self.setVisible(bool(reused or (live and is_asked)))
