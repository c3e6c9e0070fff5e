"""Finds a command, a graph, a thread or a recent project by typing."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from inspector.model.errors import UserError
from inspector.project.gallery import bundled_name
from inspector.stores.settings import recent_projects
from inspector.ui.lists import Row, RowList
from inspector.ui.theme import GAP
from inspector.ui.widgets import column, search_box

if TYPE_CHECKING:
    from inspector.ui.main_window import MainWindow
    from inspector.ui.menus import Menus

_WIDTH, _HEIGHT, _TOP = 520, 380, 80
_MOST_THREADS = 500


class Entry(NamedTuple):
    text: str
    detail: str
    run: Callable[[], object]


def commands(menus: "Menus", names: Iterable[str]) -> list[Entry]:
    return [
        Entry(menus.actions[name].text(), menus.keys(name), menus.actions[name].trigger) for name in names
    ]


def places(window: "MainWindow") -> list[Entry]:
    entries: list[Entry] = []
    if window.project:
        debugger, attempt = window.project.debugger, window.attempt
        entries += [
            Entry(name, "graph", partial(attempt, partial(debugger.open_graph, name)))
            for name in debugger.graphs.states
        ]
        entries += [
            Entry(each.title, "thread", partial(attempt, partial(debugger.open_thread, each)))
            for each in debugger.catalogue.threads(debugger.graph_name, limit=_MOST_THREADS)
        ]
    with suppress(UserError):
        entries += [
            Entry(
                bundled_name(each.target) or each.target, "recent project", partial(window.open, each.target)
            )
            for each in recent_projects()
        ]
    return entries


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
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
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
