"""Every action of the window, as data. Menus, shortcuts, the top bar and the palette are built from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from inspector.debugger import abilities as can
from inspector.debugger.debugger import Debugger
from inspector.ui.store_dialog import StoreDialog
from inspector.ui.theme import theme

if TYPE_CHECKING:
    from inspector.ui.main_window import MainWindow
    from inspector.ui.project_view import ProjectView


@dataclass(frozen=True)
class Action:
    id: str
    text: str
    run: "Callable[[MainWindow], object]"
    keys: tuple[str, ...] = ()
    is_enabled: "Callable[[MainWindow], object]" = lambda window: True
    is_checked: "Callable[[MainWindow], object] | None" = None


def _project(
    name: str,
    text: str,
    run: "Callable[[ProjectView], object]",
    *keys: str,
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


def _debugger(
    name: str,
    text: str,
    run: Callable[[Debugger], object],
    *keys: str,
    when: Callable[[Debugger], object] = lambda debugger: True,
    checked: Callable[[Debugger], object] | None = None,
) -> Action:
    is_checked = (lambda view: checked(view.debugger)) if checked else None
    return _project(name, text, lambda view: run(view.debugger), *keys, when=when, checked=is_checked)


def _tab(number: int, name: str) -> Action:
    return _project(name.lower(), name, lambda view: view.details.show_tab(name), f"Ctrl+{number}")


def _panel(name: str, text: str, keys: str) -> Action:
    return _project(
        name, text, lambda view: view.toggle_panel(name), keys, checked=lambda view: view.shows_panel(name)
    )


RECENT = Action("recent", "Open recent", lambda window: None)
SEPARATOR = None

MENUS: dict[str, tuple[Action | None, ...]] = {
    "&File": (
        Action(
            "open_folder", "Open folder…", lambda window: window.ask_for_project(folder=True), ("Ctrl+O",)
        ),
        Action(
            "open_file", "Open file…", lambda window: window.ask_for_project(folder=False), ("Ctrl+Shift+O",)
        ),
        RECENT,
        SEPARATOR,
        _debugger("reload", "Reload the graph", Debugger.reload, "Ctrl+R"),
        _debugger(
            "reload_on_save",
            "Reload on save",
            lambda each: each.preferences.set(
                "reload_on_save", not (each.code and each.code.reloads_on_save)
            ),
            when=can.change_code,
            checked=lambda each: each.code and each.code.reloads_on_save,
        ),
        _project(
            "environment",
            "Interpreter and environment…",
            lambda view: view.link.environment_requested.emit(),
            when=can.change_code,
        ),
        _project(
            "open_store",
            "Open the application's store…",
            lambda view: StoreDialog(view.link, view).open(),
            when=can.change_code,
        ),
        SEPARATOR,
        Action(
            "close",
            "Close project",
            lambda window: window.close_project(),
            ("Ctrl+W",),
            lambda window: window.project,
        ),
        Action("quit", "Quit", lambda window: window.close(), ("Ctrl+Q",)),
    ),
    "&Run": (
        _debugger("continue", "Continue", lambda each: each.runs.go_on(), "F5", when=can.go_on),
        _project("step", "Step", lambda view: view.dock.step(), "F10", when=can.step),
        _debugger("pause", "Pause", lambda each: each.runs.pause(), "F6", when=can.pause),
        _debugger("stop", "Stop", lambda each: each.runs.stop(), "Shift+F5", when=can.stop),
        SEPARATOR,
        _project(
            "breakpoint",
            "Pause before the selected node",
            lambda view: view.canvas_panel.toggle("before"),
            "F9",
        ),
        _project(
            "breakpoint_after",
            "Pause after the selected node",
            lambda view: view.canvas_panel.toggle("after"),
            "Shift+F9",
        ),
        _debugger(
            "clear_breakpoints",
            "Remove all breakpoints",
            lambda each: each.runs.set_breakpoints(frozenset()),
            "Ctrl+Shift+F9",
        ),
        SEPARATOR,
        _project(
            "settings", "Context and limits…", lambda view: view.link.settings_requested.emit(), "Ctrl+,"
        ),
        _debugger(
            "stream_tokens",
            "Stream tokens",
            lambda each: each.preferences.set("stream_tokens", not each.preferences.stream_tokens),
            checked=lambda each: each.preferences.stream_tokens,
        ),
    ),
    "&Thread": (
        _project("new_thread", "New thread", lambda view: view.sidebar.threads.start_new(), "Ctrl+N"),
        _project(
            "rename_thread",
            "Rename thread",
            lambda view: view.sidebar.threads.rename(),
            when=can.change_thread,
        ),
        _project(
            "delete_thread",
            "Delete thread…",
            lambda view: view.sidebar.threads.delete(),
            when=can.change_thread,
        ),
        _project(
            "rename_branch",
            "Rename branch",
            lambda view: view.history.timeline.rename_branch(),
            when=can.change_thread,
        ),
        SEPARATOR,
        _debugger("first_step", "First step", lambda each: each.go_to(0), "Alt+Home", when=can.move),
        _debugger(
            "previous_step", "Previous step", lambda each: each.cursor.move(-1), "Alt+Left", when=can.move
        ),
        _debugger("next_step", "Next step", lambda each: each.cursor.move(1), "Alt+Right", when=can.move),
        _debugger("latest_step", "Latest step", lambda each: each.go_to(None), "Alt+End", when=can.move),
        SEPARATOR,
        _project(
            "replay",
            "Replay from here",
            lambda view: view.link.replay_requested.emit(),
            "Ctrl+Shift+R",
            when=can.replay,
        ),
        _project(
            "fork", "Edit and fork…", lambda view: view.link.edit_requested.emit(()), "Ctrl+E", when=can.fork
        ),
        _project(
            "compare",
            "Compare",
            lambda view: view.toggle_compare(),
            "Ctrl+D",
            when=can.move,
            checked=lambda view: view.is_comparing,
        ),
        SEPARATOR,
        _project("inbox", "Inbox", lambda view: view.sidebar.toggle_inbox(), "Ctrl+I"),
    ),
    "&State": (
        _project(
            "blame",
            "Blame the selected value",
            lambda view: view.link.blame_requested.emit(),
            "Ctrl+L",
            when=can.move,
        ),
        _project(
            "previous_change",
            "Previous change of the value",
            lambda view: view.show_state().detail.jump(-1),
            "Alt+Up",
            when=can.move,
        ),
        _project(
            "next_change",
            "Next change of the value",
            lambda view: view.show_state().detail.jump(1),
            "Alt+Down",
            when=can.move,
        ),
        _project(
            "grid",
            "Go to the grid of keys",
            lambda view: view.show_history().focus_grid(),
            "Ctrl+G",
            when=can.move,
        ),
        SEPARATOR,
        _project(
            "watch_value",
            "Break when the selected value changes",
            lambda view: view.link.watch_value(view.link.shown_value),
            "Ctrl+F9",
            when=can.move,
        ),
        _project(
            "watchpoints",
            "Watchpoints…",
            lambda view: view.show_history().open_pane(view.history.watches),
            "Ctrl+Shift+W",
        ),
        SEPARATOR,
        _project(
            "search",
            "Search the thread…",
            lambda view: view.show_history().open_pane(view.history.search),
            "Ctrl+Shift+F",
            when=can.move,
        ),
        _project("next_hit", "Next hit", lambda view: view.history.jump_to_hit(1), "F3", when=can.move),
        _project(
            "previous_hit",
            "Previous hit",
            lambda view: view.history.jump_to_hit(-1),
            "Shift+F3",
            when=can.move,
        ),
    ),
    "&View": (
        Action(
            "palette", "Search or run a command…", lambda window: window.menus.show_palette(), ("Ctrl+K",)
        ),
        SEPARATOR,
        _project("find", "Find a node", lambda view: view.canvas_panel.canvas.show_find(), "Ctrl+F"),
        _project("fit", "Fit the graph", lambda view: view.canvas_panel.canvas.fit(), "Ctrl+0"),
        _project("zoom_in", "Zoom in", lambda view: view.canvas_panel.canvas.zoom_in(), "Ctrl+=", "Ctrl++"),
        _project("zoom_out", "Zoom out", lambda view: view.canvas_panel.canvas.zoom_out(), "Ctrl+-"),
        _project(
            "turn",
            "Left to right",
            lambda view: view.canvas_panel.turn(),
            checked=lambda view: view.canvas_panel.direction == "right",
        ),
        SEPARATOR,
        *(
            _tab(number, name)
            for number, name in enumerate(
                ("State", "Messages", "Trace", "Findings", "Source", "Output", "Log", "Store"), 1
            )
        ),
        SEPARATOR,
        _panel("sidebar", "Graphs and threads", "Ctrl+B"),
        _panel("details", "Details", "Ctrl+Shift+B"),
        _panel("history", "History", "Ctrl+J"),
        SEPARATOR,
        _debugger(
            "reveal",
            "Reveal secrets",
            lambda each: each.secrecy.reveal(not each.mask.reveal),
            checked=lambda each: each.mask.reveal,
        ),
        Action(
            "dark",
            "Dark theme",
            lambda window: window.set_dark(not theme.is_dark),
            is_checked=lambda window: theme.is_dark,
        ),
    ),
}
