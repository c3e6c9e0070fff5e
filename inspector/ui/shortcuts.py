"""Lists every key: those of the menus' commands, and those that a view or a card has to itself."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QStackedWidget, QWidget

from inspector.ui.actions import MENUS
from inspector.ui.dialog import Dialog
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP, LARGE, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, button, column, heading, label, row, scrolled

if TYPE_CHECKING:
    from inspector.ui.menus import Menus

# By heading, what is done and with which keys.
Groups = Mapping[str, Mapping[str, str]]

_WIDTH, _COLUMNS = 640, 3
_ARROWS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}
# Keys as QKeySequence reads them, with a space between alternatives.
_LOCAL_KEYS: Groups = {
    "Anywhere": {
        "Next or previous control": "Tab Shift+Tab",
        "Press the button in focus": "Enter Space",
        "Submit a form, an answer or a fork": "Ctrl+Enter",
        "Close a dialog, a card or a notice": "Esc",
        "Context menu": "Menu",
    },
    "Canvas": {
        "Select a node": "Up Down",
        "Fold a subgraph, or open a node's menu": "Enter",
        "Zoom in, zoom out, fit": "+ - 0",
        "Pan, in any direction": "Shift+Right",
        "Select nothing": "Esc",
    },
    "Threads": {"Rename": "F2", "Delete": "Del"},
    "History": {
        "Previous or next step": "Left Right",
        "Another branch, or key of the grid": "Up Down",
        "Fold a subgraph's steps": "Space",
        "Rename the branch": "F2",
    },
    "State": {
        "Move and unfold": "Up Down Left Right",
        "Edit and fork": "F2",
        "Copy the value": "Ctrl+C",
        "Copy its path": "Ctrl+Shift+C",
        "Unfold a shortened change": "Enter",
    },
    "Messages": {"Move": "Up Down", "Fold": "Enter", "Edit": "F2", "Delete": "Del", "Copy": "Ctrl+C"},
    "Trace": {
        "Select a row": "Up Down",
        "Fold or unfold": "Left Right",
        "Go to its step": "Enter",
        "Copy as JSON": "Ctrl+C",
        "Close the row": "Esc",
    },
    "Presenting": {
        "Next step": "Right Space PgDown",
        "Previous step": "Left PgUp",
        "First or latest step": "Home End",
        "Scroll the cards": "Shift+Up Shift+Down",
        "Play or pause": "P",
        "Faster or slower": "+ -",
        "Next branch": "B",
        "Note": "N",
        "Leave": "Esc F11",
    },
}


class ShortcutsDialog(Dialog):
    def __init__(self, parent: QWidget, menus: "Menus") -> None:
        super().__init__(parent, "Keyboard shortcuts", _WIDTH)
        sheets = {"Commands": _page(_commands(menus)), "Views and cards": _page(_local_keys())}
        self.pages, tabs = QStackedWidget(), Switch(list(sheets), font(LARGE, bold=True))
        for name, sheet in sheets.items():
            self.pages.addWidget(scrolled(sheet, name))
        tabs.chosen.connect(lambda name: self.pages.setCurrentIndex(tabs.names.index(name)))
        close = button("Close", self.accept)
        self.lay_out(row(tabs, STRETCH, close), self.pages, default=close)
        commands, local = (sheet.sizeHint() for sheet in sheets.values())
        self.pages.setMinimumWidth(max(commands.width(), local.width()) + PADDING)
        wanted = self.sizeHint() - self.pages.sizeHint() + commands.expandedTo(local)
        self.resize(wanted.boundedTo(self.screen().availableSize() * 0.92))


def _commands(menus: "Menus") -> Groups:
    return {
        title.replace("&", ""): {
            each.text.removesuffix("…"): menus.keys(each.id) for each in entries if each and each.keys
        }
        for title, entries in MENUS.items()
    }


def _local_keys() -> Groups:
    def native(keys: str) -> str:
        return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)

    return {
        title: {text: "   ".join(map(native, keys.split())) for text, keys in group.items()}
        for title, group in _LOCAL_KEYS.items()
    }


def _page(groups: Groups) -> QWidget:
    """In columns of about one length. No group is split."""
    columns = [column(gap=PADDING) for _ in range(_COLUMNS)]
    total, done = sum(len(group) + 2 for group in groups.values()), 0
    for title, group in groups.items():
        lines = (
            row(label(text), STRETCH, label(_with_arrows(keys), "muted", font(SMALL, bold=True)))
            for text, keys in group.items()
        )
        middle = done + len(group) // 2 + 1
        columns[middle * _COLUMNS // total].addLayout(column(heading(title), *lines, gap=GAP // 2))
        done += len(group) + 2
    page, sides = QWidget(), row(gap=2 * PADDING)
    for each in columns:
        each.addStretch(1)
        sides.addLayout(each, 1)
    page.setLayout(sides)
    return page


def _with_arrows(keys: str) -> str:
    return re.sub(rf"\b({'|'.join(_ARROWS)})\b", lambda found: _ARROWS[found[0]], keys)
