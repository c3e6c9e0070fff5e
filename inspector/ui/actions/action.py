"""What a menu is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from inspector.debugger.debugger import Debugger

if TYPE_CHECKING:
    from inspector.ui.main_window import MainWindow
    from inspector.ui.project_view import ProjectView

Standard = QKeySequence.StandardKey
Keys = str | Standard


@dataclass(frozen=True)
class Action:
    id: str
    text: str
    run: "Callable[[MainWindow], object]"
    keys: tuple[Keys, ...] = ()
    is_enabled: "Callable[[MainWindow], object]" = lambda window: True
    is_checked: "Callable[[MainWindow], object] | None" = None
    # While its key is held down.
    repeats: bool = True


def on_project(
    name: str,
    text: str,
    run: "Callable[[ProjectView], object]",
    *keys: Keys,
    when: Callable[[Debugger], object] = lambda debugger: True,
    checked: "Callable[[ProjectView], object] | None" = None,
) -> Action:
    """One that needs an open project."""
    return Action(
        name,
        text,
        lambda window: window.project and run(window.project),
        keys,
        lambda window: window.project and when(window.project.debugger),
        checked and (lambda window: window.project and checked(window.project)),
    )


def on_debugger(
    name: str,
    text: str,
    run: Callable[[Debugger], object],
    *keys: Keys,
    when: Callable[[Debugger], object] = lambda debugger: True,
    checked: Callable[[Debugger], object] | None = None,
) -> Action:
    is_checked = (lambda view: checked(view.debugger)) if checked else None
    return on_project(name, text, lambda view: run(view.debugger), *keys, when=when, checked=is_checked)


RECENT = Action("recent", "Open recent", lambda window: None)
SEPARATOR = None

Menu = tuple[Action | None, ...]
