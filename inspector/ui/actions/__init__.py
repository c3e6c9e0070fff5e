"""Every action of the window, as data. Menus, shortcuts, the top bar and the palette are built from it.

A dialog is imported by the action that opens it, so that the window need not wait for it.
"""

from inspector.ui.actions import file, help, run, share, state, thread, view

MENUS = {
    "&File": file.MENU,
    "&Run": run.MENU,
    "&Thread": thread.MENU,
    "&State": state.MENU,
    "&View": view.MENU,
    "S&hare": share.MENU,
    "He&lp": help.MENU,
}
