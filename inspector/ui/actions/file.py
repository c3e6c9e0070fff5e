"""The File menu: opening, reloading and closing."""

from typing import TYPE_CHECKING

from inspector.debugger import abilities as can
from inspector.debugger.debugger import Debugger
from inspector.ui.actions.action import RECENT, SEPARATOR, Action, Menu, Standard, on_debugger, on_project

if TYPE_CHECKING:
    from inspector.ui.project_view import ProjectView


def _open_store(view: "ProjectView") -> None:
    from inspector.ui.store_dialog import StoreDialog

    StoreDialog(view.link, view).open()


def _show_workspace(view: "ProjectView") -> None:
    from inspector.ui.workspace_dialog import WorkspaceDialog

    WorkspaceDialog(view.link, view).open()


MENU: Menu = (
    Action(
        "open_folder", "Open folder…", lambda window: window.ask_for_project(folder=True), (Standard.Open,)
    ),
    Action("open_file", "Open file…", lambda window: window.ask_for_project(folder=False), ("Ctrl+Shift+O",)),
    RECENT,
    SEPARATOR,
    on_debugger("reload", "Reload the graph", Debugger.reload, "Ctrl+R"),
    on_debugger(
        "reload_on_save",
        "Reload on save",
        lambda each: each.preferences.set("reload_on_save", not (each.code and each.code.reloads_on_save)),
        when=can.change_code,
        checked=lambda each: each.code and each.code.reloads_on_save,
    ),
    on_project(
        "environment",
        "Interpreter and environment…",
        lambda view: view.link.environment_requested.emit(),
        when=can.change_code,
    ),
    on_project("open_store", "Open the application's store…", _open_store, when=can.change_code),
    on_debugger(
        "close_store",
        "Close the application's store",
        lambda each: each.attached.open(None),
        when=lambda each: each.code and each.attached.store,
    ),
    on_project("workspace", "Workspace…", _show_workspace),
    SEPARATOR,
    Action(
        "close",
        "Close project",
        lambda window: window.close_project(),
        ("Ctrl+W", Standard.Close),
        lambda window: window.project,
    ),
    Action("quit", "Quit", lambda window: window.close(), ("Ctrl+Q",)),
)
