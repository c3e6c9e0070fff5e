"""A row of quiet buttons, of which one is on."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFrame, QPushButton

from inspector.ui.theme import SMALL, font
from inspector.ui.widgets import button, clear, row


class Switch(QFrame):
    """`chosen` follows `choose` and the user's clicks, never `set_current`."""

    chosen = Signal(str)

    def __init__(self, names: Sequence[str] = (), face: QFont | None = None) -> None:
        super().__init__()
        # Not in a QButtonGroup, where Tab reaches only one, and the arrows check another without a click.
        self.buttons: dict[str, QPushButton] = {}
        self.current = ""
        self._face = face or font(SMALL)
        self._row = row(gap=2)
        self.setLayout(self._row)
        self.set_names(names)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.buttons)

    def set_names(self, names: Sequence[str]) -> None:
        """The one that was on stays on, if it is still there."""
        if tuple(names) == self.names:
            return
        clear(self._row)
        self.buttons = {name: button(name, partial(self.choose, name), "quiet") for name in names}
        for name, each in self.buttons.items():
            each.setObjectName(name)
            each.setFont(self._face)
            each.setCheckable(True)
            self._row.addWidget(each)
            each.show()
        self.set_current(self.current if self.current in names else next(iter(names), ""))

    def set_current(self, name: str) -> None:
        """With "", none is on."""
        self.current = name
        for key, each in self.buttons.items():
            each.setChecked(key == name)

    def choose(self, name: str) -> None:
        self.set_current(name)
        self.chosen.emit(name)
