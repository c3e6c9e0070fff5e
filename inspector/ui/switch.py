"""A row of quiet buttons, of which one is on."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QWidget

from inspector.ui.theme import SMALL, font
from inspector.ui.widgets import button, clear, row


class Switch(QWidget):
    """`chosen` follows the user's clicks, never `set_current`."""

    chosen = Signal(str)

    def __init__(self, names: Sequence[str] = ()) -> None:
        super().__init__()
        self.names: tuple[str, ...] = ()
        self._group = QButtonGroup(self)
        self._group.idClicked.connect(lambda index: self.chosen.emit(self.names[index]))
        self._row = row(gap=2)
        self.setLayout(self._row)
        self.set_names(names)

    @property
    def current(self) -> str:
        return self.names[self._group.checkedId()] if self.names else ""

    def set_names(self, names: Sequence[str]) -> None:
        """The one that was on stays on, if it is still there."""
        if tuple(names) == self.names:
            return
        before, self.names = self.current, tuple(names)
        for old in self._group.buttons():
            self._group.removeButton(old)
        clear(self._row)
        for index, name in enumerate(names):
            choice = button(name, look="quiet")
            choice.setFont(font(SMALL))
            choice.setCheckable(True)
            self._group.addButton(choice, index)
            self._row.addWidget(choice)
            choice.show()
        if names:
            self.set_current(before if before in names else names[0])

    def set_current(self, name: str) -> None:
        self._group.button(self.names.index(name)).setChecked(True)
