"""Assembles the panels of an open project."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from inspector.debugger.changes import Change
from inspector.debugger.debugger import Debugger
from inspector.model.values import Value
from inspector.ui.dock.dock import Dock
from inspector.ui.gallery.lesson import LessonNote
from inspector.ui.inputs.shelf import InputsShelf
from inspector.ui.link import Link
from inspector.ui.panels.canvas_panel import CanvasPanel
from inspector.ui.panels.details import Details
from inspector.ui.panels.sidebar import Sidebar
from inspector.ui.panels.top_bar import TopBar
from inspector.ui.timeline.history_panel import HistoryPanel
from inspector.ui.toast import Toast
from inspector.ui.warming import warm_up
from inspector.ui.widgets import column, frame

if TYPE_CHECKING:
    from inspector.ui.menus import Menus
    from inspector.ui.panels.compare_panel import ComparePanel
    from inspector.ui.panels.state_panel import StatePanel
    from inspector.ui.presenting.presenter import Presenter

_SIZES = {"sidebar": 236, "details": 440, "history": 320}
_LEAST_SIZES = {"sidebar": 204, "details": 380, "history": 208}
_WIDE = 1400
# What the canvas and the dock keep before the history grows beyond its least.
_HEIGHT_ABOVE_HISTORY = 580
_HANDLE = 1
_AFTER_THE_PICTURE_MS = 100


class ProjectView(QWidget):
    link: Link
    canvas_panel: CanvasPanel
    sidebar: Sidebar
    dock: Dock
    history: HistoryPanel

    def __init__(
        self, debugger: Debugger, menus: "Menus", remembered: Mapping[str, Value], size: QSize
    ) -> None:
        super().__init__()
        self.debugger = debugger
        self.link = link = Link(debugger, self)
        self.canvas_panel = CanvasPanel(link, remembered.get("direction", "down"))
        self.top_bar = TopBar(link, menus)
        self.sidebar = Sidebar(link, menus)
        self.dock = Dock(link, menus)
        self.details = Details(link)
        self.history = HistoryPanel(link)
        self.inputs = InputsShelf(link, self.history)
        self.compare: ComparePanel | None = None
        self.presenter: Presenter | None = None
        self._right = QStackedWidget()
        self._right.addWidget(self.details)
        self.lesson = LessonNote(link)
        centre = column(self.lesson, self.dock, gap=0)
        centre.insertWidget(1, self.canvas_panel, 1)
        self._across = _splitter(
            Qt.Orientation.Horizontal, 1, self.sidebar, frame("canvas", centre), self._right
        )
        self._down = _splitter(Qt.Orientation.Vertical, 0, self._across, self.inputs)
        self._places = {
            "sidebar": (self._across, 0),
            "details": (self._across, 2),
            "history": (self._down, 1),
        }
        self._sizes = {**_usual_sizes(size), **remembered.get("panels", {})}
        self.history.keys.setChecked(remembered.get("grid", True))
        self._across.setSizes([self._sizes["sidebar"], 1, self._sizes["details"]])
        self._down.setSizes([1, self._sizes["history"]])
        page = column(self.top_bar, gap=0)
        page.addWidget(self._down, 1)
        self.setLayout(page)
        self.toast = Toast(self)
        link.informed.connect(self.toast.say)
        link.alert.connect(self.toast.hide)
        link.environment_requested.connect(lambda: link.attempt(self._show_environment))
        link.value_requested.connect(lambda path: link.attempt(lambda: self.show_state().select(path)))
        link.blame_requested.connect(lambda: link.attempt(self.show_state().detail.show_blame))
        link.watchpoints_requested.connect(self.show_history)
        link.coverage_changed.connect(self._place_dock)
        self.dock.wanted.connect(self.inputs.uncover)
        self.inputs.started.connect(self._open_shelf)
        self.history.grid_toggled.connect(self._fit_history)
        # Writing the settings must not delay the picture of a graph.
        self._remembering = QTimer(link, singleShot=True, interval=_AFTER_THE_PICTURE_MS)
        self._remembering.timeout.connect(self._remember)
        link.watch(self, Change.GRAPH, self._remembering.start)
        warm_up(self)

    @property
    def is_comparing(self) -> bool:
        return self._right.currentWidget() is not self.details

    def toggle_compare(self) -> None:
        from inspector.ui.panels.compare_panel import ComparePanel

        if self.compare is None:
            self.compare = ComparePanel(self.link)
            self.compare.closed.connect(self.toggle_compare)
            self._right.addWidget(self.compare)
        comparing = not self.is_comparing
        if comparing:
            self._sizes["details"] = self._size("details") or _SIZES["details"]
        self._right.setCurrentWidget(self.compare if comparing else self.details)
        self._resize(
            "details",
            max(self._sizes["details"], self.width() * 9 // 20) if comparing else self._sizes["details"],
        )
        self.inputs.uncover()
        self._place_dock()
        self.link.invalidate(Change.PREFERENCES)

    def show_state(self) -> "StatePanel":
        if not self.shows_panel("details"):
            self.toggle_panel("details")
        self.details.show_tab("State")
        self.link.flush()
        return self.details.state

    def show_history(self) -> HistoryPanel:
        self._open_shelf()
        self.inputs.show_page("History")
        return self.history

    def present(self) -> None:
        from inspector.ui.presenting.presenter import Presenter

        self.presenter = self.presenter or Presenter(self.link)
        self.presenter.present()

    def shows_panel(self, name: str) -> bool:
        return self._size(name) > 0

    def toggle_panel(self, name: str) -> None:
        size = self._size(name)
        self._resize(name, 0 if size else self._sizes[name] or _SIZES[name])
        self._sizes[name] = size or self._sizes[name]

    def layout_state(self) -> dict[str, Value]:
        sizes = {name: self._size(name) for name in _SIZES if not (name == "details" and self.is_comparing)}
        return {
            "panels": {**self._sizes, **sizes},
            "direction": self.canvas_panel.direction,
            "grid": self.history.keys.isChecked(),
        }

    def shutdown(self) -> None:
        if self._remembering.isActive():
            self._remember()
        self.canvas_panel.canvas.shutdown()
        if self.presenter:
            self.presenter.close()
        self.link.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Sizes from a larger window or screen must leave room for the canvas."""
        self.toast.place()
        widest = {"sidebar": self.width() // 4, "details": self.width() // 2, "history": self.height() // 2}
        for name, most in widest.items():
            if self._size(name) > most:
                self._resize(name, most)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrow keys move through time, unless the widget in focus has a use for them."""
        key, cursor = Qt.Key, self.debugger.cursor
        if event.key() in (key.Key_Left, key.Key_Right):
            cursor.move(1 if event.key() == key.Key_Right else -1)
        elif event.key() in (key.Key_Home, key.Key_End):
            cursor.go_to(0 if event.key() == key.Key_Home else None)
        elif event.key() == key.Key_Escape and self.is_comparing:
            self.toggle_compare()
        else:
            super().keyPressEvent(event)

    def _open_shelf(self) -> None:
        if not self.shows_panel("history"):
            self.toggle_panel("history")

    def _place_dock(self) -> None:
        """It is about the cursor's thread, so it makes room while the canvas shows more than that."""
        self.dock.setVisible(not (self.is_comparing or self.inputs.is_covering))

    def _show_environment(self) -> None:
        from inspector.ui.environment_dialog import EnvironmentDialog

        if self.debugger.code:
            EnvironmentDialog(self.link, self.debugger.code, self).open()

    def _remember(self) -> None:
        if (graph := self.debugger.graphs.current) and not graph.is_loading:
            self.link.attempt(self.debugger.remember)

    def _fit_history(self, has_grid: bool) -> None:
        sizes = _usual_sizes(self.window().size())
        low = self.history.height_without_grid + self.inputs.height() - self.history.height()
        self._resize("history", sizes["history"] if has_grid else low)

    def _size(self, name: str) -> int:
        splitter, index = self._places[name]
        return splitter.sizes()[index]

    def _resize(self, name: str, size: int) -> None:
        splitter, index = self._places[name]
        sizes = splitter.sizes()
        sizes[1 if splitter is self._across else 0] += sizes[index] - size
        sizes[index] = size
        splitter.setSizes(sizes)


def _usual_sizes(window: QSize) -> dict[str, int]:
    history = min(max(window.height() - _HEIGHT_ABOVE_HISTORY, _LEAST_SIZES["history"]), _SIZES["history"])
    return {**(_SIZES if window.width() >= _WIDE else _LEAST_SIZES), "history": history}


def _splitter(orientation: Qt.Orientation, stretching: int, *widgets: QWidget) -> QSplitter:
    splitter = QSplitter(orientation)
    splitter.setHandleWidth(_HANDLE)
    for index, widget in enumerate(widgets):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, int(index == stretching))
    splitter.setCollapsible(stretching, False)
    return splitter
