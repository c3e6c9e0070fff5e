"""The State menu: blame, watchpoints and search."""

from inspector.debugger import abilities as can
from inspector.ui.actions.action import SEPARATOR, Menu, Standard, on_project

MENU: Menu = (
    on_project(
        "blame",
        "Blame the selected value",
        lambda view: view.link.blame_requested.emit(),
        "Ctrl+L",
        when=can.move,
    ),
    on_project(
        "previous_change",
        "Previous change of the value",
        lambda view: view.show_state().detail.jump(-1),
        "Alt+Up",
        when=can.move,
    ),
    on_project(
        "next_change",
        "Next change of the value",
        lambda view: view.show_state().detail.jump(1),
        "Alt+Down",
        when=can.move,
    ),
    on_project(
        "grid",
        "Go to the grid of keys",
        lambda view: view.show_history().focus_grid(),
        "Ctrl+Shift+K",
        when=can.move,
    ),
    SEPARATOR,
    on_project(
        "watch_value",
        "Break when the selected value changes",
        lambda view: view.link.watch_value(view.link.shown_value),
        "Ctrl+F9",
        when=can.move,
    ),
    on_project(
        "watchpoints",
        "Watchpoints…",
        lambda view: view.show_history().open_pane(view.history.watches),
        "Ctrl+Shift+W",
    ),
    SEPARATOR,
    on_project(
        "search",
        "Search the thread…",
        lambda view: view.show_history().open_pane(view.history.search),
        "Ctrl+Shift+F",
        when=can.move,
    ),
    on_project(
        "next_hit", "Next hit", lambda view: view.history.jump_to_hit(1), Standard.FindNext, when=can.move
    ),
    on_project(
        "previous_hit",
        "Previous hit",
        lambda view: view.history.jump_to_hit(-1),
        Standard.FindPrevious,
        when=can.move,
    ),
)
