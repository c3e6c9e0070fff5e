"""The Thread menu: threads, steps and branches."""

from inspector.debugger import abilities as can
from inspector.ui.actions.action import SEPARATOR, Menu, on_debugger, on_project

MENU: Menu = (
    on_project("new_thread", "New thread", lambda view: view.sidebar.threads.start_new(), "Ctrl+N"),
    on_project(
        "rename_thread",
        "Rename thread",
        lambda view: view.sidebar.threads.rename(),
        when=can.change_thread,
    ),
    on_project(
        "delete_thread",
        "Delete thread…",
        lambda view: view.sidebar.threads.delete(),
        when=can.change_thread,
    ),
    on_project(
        "rename_branch",
        "Rename branch",
        lambda view: view.history.timeline.rename_branch(),
        when=can.change_thread,
    ),
    SEPARATOR,
    on_debugger("first_step", "First step", lambda each: each.go_to(0), "Alt+Home", when=can.move),
    on_debugger(
        "previous_step", "Previous step", lambda each: each.cursor.move(-1), "Alt+Left", when=can.move
    ),
    on_debugger("next_step", "Next step", lambda each: each.cursor.move(1), "Alt+Right", when=can.move),
    on_debugger("latest_step", "Latest step", lambda each: each.go_to(None), "Alt+End", when=can.move),
    SEPARATOR,
    on_project(
        "replay",
        "Replay from here",
        lambda view: view.link.replay_requested.emit(),
        "Ctrl+Shift+R",
        when=can.replay,
    ),
    on_project(
        "fork", "Edit and fork…", lambda view: view.link.edit_requested.emit(()), "Ctrl+E", when=can.fork
    ),
    on_project(
        "compare",
        "Compare",
        lambda view: view.toggle_compare(),
        "Ctrl+D",
        when=can.move,
        checked=lambda view: view.is_comparing,
    ),
    SEPARATOR,
    on_project("inbox", "Inbox", lambda view: view.sidebar.toggle_inbox(), "Ctrl+I"),
)
