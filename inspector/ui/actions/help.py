"""The Help menu."""

from inspector.ui.actions.action import Action, Menu, Standard

MENU: Menu = (
    Action(
        "shortcuts",
        "Keyboard shortcuts",
        lambda window: window.menus.show_shortcuts(),
        (Standard.HelpContents,),
    ),
)
