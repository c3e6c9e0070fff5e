"""The View menu: the canvas, the tabs, the panels and the theme."""

import sys
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from inspector.model.heat import Measure
from inspector.ui.actions.action import SEPARATOR, Action, Menu, Standard, on_debugger, on_project
from inspector.ui.canvas.overlays import MEASURES
from inspector.ui.focus import focus_next_pane
from inspector.ui.panels.details import PANELS
from inspector.ui.theme import theme

if TYPE_CHECKING:
    from inspector.ui.project_view import ProjectView

# Under X11, the standard key is one that no keyboard sends.
_PREVIOUS_PANE = Standard.PreviousChild if sys.platform == "darwin" else "Ctrl+Shift+Tab"


def _panes(view: "ProjectView") -> list[QWidget]:
    panes = view.sidebar, view.canvas_panel, view.dock, view.details, view.compare, view.inputs
    return [each for each in panes if each]


def _tab(number: int, name: str) -> Action:
    return on_project(name.lower(), f"{name} tab", lambda view: view.details.show_tab(name), f"Ctrl+{number}")


def _panel(name: str, text: str, keys: str) -> Action:
    return on_project(
        name, text, lambda view: view.toggle_panel(name), keys, checked=lambda view: view.shows_panel(name)
    )


def _colour(measure: Measure) -> Action:
    return on_project(
        f"colour_{measure}",
        f"Colour by {measure}",
        lambda view: view.canvas_panel.colour_by(None if view.canvas_panel.measure == measure else measure),
        checked=lambda view: view.canvas_panel.measure == measure,
    )


MENU: Menu = (
    Action("palette", "Search or run a command…", lambda window: window.menus.show_palette(), ("Ctrl+K",)),
    on_project("next_pane", "Next pane", lambda view: focus_next_pane(_panes(view)), Standard.NextChild),
    on_project(
        "previous_pane",
        "Previous pane",
        lambda view: focus_next_pane(_panes(view)[::-1]),
        _PREVIOUS_PANE,
    ),
    SEPARATOR,
    on_project("find", "Find a node", lambda view: view.canvas_panel.canvas.show_find(), Standard.Find),
    on_project("fit", "Fit the graph", lambda view: view.canvas_panel.canvas.fit(), "Ctrl+0"),
    on_project(
        "zoom_in", "Zoom in", lambda view: view.canvas_panel.canvas.zoom_in(), Standard.ZoomIn, "Ctrl+="
    ),
    on_project("zoom_out", "Zoom out", lambda view: view.canvas_panel.canvas.zoom_out(), Standard.ZoomOut),
    on_project("actual_size", "Actual size", lambda view: view.canvas_panel.canvas.actual_size()),
    on_project(
        "turn",
        "Left to right",
        lambda view: view.canvas_panel.turn(),
        checked=lambda view: view.canvas_panel.direction == "right",
    ),
    SEPARATOR,
    *map(_colour, MEASURES),
    SEPARATOR,
    *(_tab(number, name) for number, name in enumerate(PANELS, 1)),
    SEPARATOR,
    _panel("sidebar", "Graphs and threads", "Ctrl+B"),
    _panel("details", "Details", "Ctrl+Shift+B"),
    _panel("history", "History", "Ctrl+J"),
    SEPARATOR,
    on_debugger(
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
)
