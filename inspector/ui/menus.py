"""Builds the menu bar from the actions, and keeps them enabled and checked."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton

from inspector.stores.settings import recent_projects
from inspector.ui.actions import MENUS
from inspector.ui.actions.action import RECENT, Action
from inspector.ui.widgets import button, plain_caption

if TYPE_CHECKING:
    from inspector.ui.main_window import MainWindow


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._specs: list[Action] = []
        self.actions: dict[str, QAction] = {}
        for title, entries in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                elif entry is RECENT:
                    recent = menu.addMenu(entry.text)
                    recent.aboutToShow.connect(partial(window.attempt, partial(self._list_recent, recent)))
                else:
                    menu.addAction(self._make(entry))

    def refresh(self) -> None:
        for spec in self._specs:
            self.actions[spec.id].setEnabled(bool(spec.is_enabled(self._window)))
            if spec.is_checked:
                self.actions[spec.id].setChecked(bool(spec.is_checked(self._window)))

    def button(self, name: str, text: str, look: str = "") -> QPushButton:
        """A button that follows an action."""
        action = self.actions[name]
        result = button(text, action.trigger, look, f"{action.text()}  {self.keys(name)}".strip())
        result.setObjectName(name)
        result.setEnabled(action.isEnabled())
        action.enabledChanged.connect(result.setEnabled)
        return result

    def keys(self, name: str) -> str:
        """An action's shortcut, as this platform writes it."""
        return self.actions[name].shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def show_palette(self) -> None:
        from inspector.ui.palette import Palette, commands, places

        enabled = [name for name, action in self.actions.items() if action.isEnabled()]
        Palette(self._window, [*commands(self, enabled), *places(self._window)]).show()

    def show_shortcuts(self) -> None:
        from inspector.ui.shortcuts import ShortcutsDialog

        ShortcutsDialog(self._window, self).open()

    def _make(self, spec: Action) -> QAction:
        action = self.actions[spec.id] = QAction(spec.text, self._window)
        # A standard key may be the same as another, and Qt ignores a shortcut that is given twice.
        action.setShortcuts(list(dict.fromkeys(QKeySequence(keys) for keys in spec.keys)))
        action.setAutoRepeat(spec.repeats)
        action.setCheckable(spec.is_checked is not None)
        action.triggered.connect(lambda: self._run(spec))
        self._specs.append(spec)
        return action

    def _run(self, spec: Action) -> None:
        # A key can repeat faster than the menus are refreshed.
        if spec.is_enabled(self._window):
            self._window.notice.withdraw()
            self._window.attempt(lambda: spec.run(self._window))
        self.refresh()

    def _list_recent(self, menu: QMenu) -> None:
        from inspector.project.gallery import bundled_name

        menu.clear()
        for each in recent_projects():
            caption = plain_caption(bundled_name(each.target) or each.target)
            menu.addAction(caption).triggered.connect(partial(self._open, each.target))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _open(self, target: str, *_: object) -> None:
        self._window.open(target)
