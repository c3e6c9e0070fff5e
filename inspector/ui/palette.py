"""Finds a command, a graph or a thread by typing."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from inspector.ui.lists import Row, RowList
from inspector.ui.theme import GAP
from inspector.ui.widgets import column, search_box

_WIDTH, _HEIGHT, _TOP = 520, 380, 80


class Entry(NamedTuple):
    text: str
    detail: str
    run: Callable[[], object]


class Palette(QFrame):
    def __init__(self, window: QWidget, entries: list[Entry]) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self._entries = entries
        self.search = search_box("Search or run a command")
        self.matches = RowList("Matches", lambda entry: Row(entry.text, entry.detail), two_lines=False)
        self.matches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setProperty("look", "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setLayout(column(self.search, self.matches, margins=GAP))
        self.resize(_WIDTH, _HEIGHT)
        self.move(window.mapToGlobal(QPoint((window.width() - _WIDTH) // 2, _TOP)))
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._run)
        self.matches.clicked.connect(self._run)
        self.search.setFocus()
        self._filter("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.matches.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _filter(self, text: str) -> None:
        words = text.casefold().split()
        found = [
            each
            for each in self._entries
            if all(word in f"{each.text} {each.detail}".casefold() for word in words)
        ]
        self.matches.show_items(found, 0 if found else None)

    def _run(self) -> None:
        if entry := self.matches.selected:
            self.close()
            entry.run()
