"""The Thread menu: threads, steps and branches."""

from PySide6.QtGui import QGuiApplication

from inspector.debugger import abilities as can
from inspector.debugger.debugger import Debugger
from inspector.model.history import Step, ThreadSummary
from inspector.ui.actions.action import SEPARATOR, Menu, Standard, on_debugger, on_project


def go_to_next_branch(debugger: Debugger) -> None:
    cursor = debugger.cursor
    if cursor.history and cursor.branch:
        rows = list(cursor.history.branches)
        following = rows[(rows.index(cursor.branch.row) + 1) % len(rows)]
        debugger.go_to(None if cursor.at_head else cursor.position, following)


def _copy_id(owner: ThreadSummary | Step | None) -> None:
    QGuiApplication.clipboard().setText(owner.id if owner else "")


MENU: Menu = (
    on_project(
        "new_thread",
        "New thread",
        lambda view: view.sidebar.threads.start_new(),
        Standard.New,
        when=lambda each: each.graphs.runner,
    ),
    on_project(
        "input",
        "Go to the input or the question",
        lambda view: view.link.input_requested.emit(),
        "Ctrl+Shift+I",
    ),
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
    on_debugger(
        "copy_thread_id",
        "Copy the thread's id",
        lambda each: _copy_id(each.cursor.thread),
        when=lambda each: each.cursor.thread,
    ),
    on_debugger(
        "copy_checkpoint_id",
        "Copy the checkpoint's id",
        lambda each: _copy_id(each.cursor.step),
        when=can.move,
    ),
    SEPARATOR,
    on_debugger("first_step", "First step", lambda each: each.go_to(0), "Alt+Home", when=can.move),
    on_debugger(
        "previous_step", "Previous step", lambda each: each.cursor.move(-1), "Alt+Left", when=can.move
    ),
    on_debugger("next_step", "Next step", lambda each: each.cursor.move(1), "Alt+Right", when=can.move),
    on_debugger("latest_step", "Latest step", lambda each: each.go_to(None), "Alt+End", when=can.move),
    on_debugger("next_branch", "Next branch", go_to_next_branch, "Alt+B", when=can.move),
    SEPARATOR,
    on_project(
        "replay",
        "Replay from here",
        lambda view: view.link.replay_requested.emit(),
        "Ctrl+Shift+R",
        when=can.replay,
    ),
    on_project("replay_turn", "Replay the turn", lambda view: view.link.replay_turn(), when=can.fork),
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
    on_project("inbox", "Inbox", lambda view: view.sidebar.open_inbox(), "Ctrl+I"),
)
