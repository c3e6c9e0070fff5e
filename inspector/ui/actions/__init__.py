"""Every action of the window, as data. Menus, shortcuts, the top bar and the palette are built from it."""

from inspector.ui.actions import file, run, share, state, thread, view

MENUS = {
    "&File": file.MENU,
    "&Run": run.MENU,
    "&Thread": thread.MENU,
    "&State": state.MENU,
    "&View": view.MENU,
    "S&hare": share.MENU,
}
