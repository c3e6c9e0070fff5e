"""The File menu: opening, reloading and closing."""

from inspector.debugger import abilities as can
from inspector.debugger.debugger import Debugger
from inspector.ui.actions.action import RECENT, SEPARATOR, Action, Menu, on_debugger, on_project
from inspector.ui.store_dialog import StoreDialog
from inspector.ui.workspace_dialog import WorkspaceDialog

MENU: Menu = (
    Action("open_folder", "Open folder…", lambda window: window.ask_for_project(folder=True), ("Ctrl+O",)),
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
    on_project(
        "open_store",
        "Open the application's store…",
        lambda view: StoreDialog(view.link, view).open(),
        when=can.change_code,
    ),
    on_project("workspace", "Workspace…", lambda view: WorkspaceDialog(view.link, view).open()),
    SEPARATOR,
    Action(
        "close",
        "Close project",
        lambda window: window.close_project(),
        ("Ctrl+W",),
        lambda window: window.project,
    ),
    Action("quit", "Quit", lambda window: window.close(), ("Ctrl+Q",)),
)
