"""Holds the welcome screen or one project, under the menus."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow

from inspector.debugger.changes import Change
from inspector.debugger.debugger import Debugger
from inspector.model.errors import UserError
from inspector.model.values import Value
from inspector.stores.settings import app_settings
from inspector.ui.collector import Collector
from inspector.ui.confirm import confirm
from inspector.ui.dialog import file_dialog
from inspector.ui.focus import move_focus
from inspector.ui.menus import Menus
from inspector.ui.notice import Notice
from inspector.ui.project_view import ProjectView
from inspector.ui.theme import theme
from inspector.ui.widgets import column, frame

if TYPE_CHECKING:
    from inspector.ui.welcome import Welcome

APP_NAME = "Graph Inspector"
_PREFERRED_SIZE = QSize(1600, 1000)
# Room for the title bar and the borders, whose size is not known before the window is shown.
_FRAME = QSize(16, 48)
_OPENABLE = "Graphs, stores and recordings (*.py *.json *.db *.sqlite *.sqlite3 *.graphrec)", "All files (*)"


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.project: ProjectView | None = None
        self.welcome: Welcome | None = None
        self.notice = Notice()
        self._collector = Collector(self)
        self._collector.start()
        self._remembered: dict[str, Value] = {}
        self.attempt(lambda: self._remembered.update(app_settings().get("window", {})))
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme.apply(dark=bool(self._remembered.get("dark", system_is_dark)), window=self)
        self._page = column(self.notice, gap=0)
        self.setCentralWidget(frame(layout=self._page))
        self.menus: Menus = Menus(self)
        self.setAcceptDrops(True)
        self.setWindowTitle(APP_NAME)
        if not self.restoreGeometry(QByteArray.fromHex(self._remembered.get("geometry", "").encode())):
            self.resize((self.screen().availableSize() - _FRAME).boundedTo(_PREFERRED_SIZE))

    def open(self, target: str, graph: str | None = None) -> None:
        def load() -> None:
            debugger = Debugger(target, interactive=True)
            debugger.open_first_graph(graph)
            self.show_project(debugger)

        self._after_confirming_runs(lambda: self.attempt(load))

    def ask_for_project(self, *, folder: bool) -> None:
        if folder:
            file_dialog(
                self, "Open a project's folder", self.open, mode=QFileDialog.FileMode.Directory
            ).open()
        else:
            file_dialog(self, "Open a graph", self.open, filters=_OPENABLE).open()

    def show_project(self, debugger: Debugger) -> None:
        self._clear()
        self.project = ProjectView(debugger, self.menus, self._remembered, self.size())
        link = self.project.link
        link.notice.connect(self.notice.say)
        link.alert.connect(self.notice.alert)
        link.watch(None, ~Change.TOKENS & ~Change.LOG, self.menus.refresh)
        link.watch(None, Change.GRAPH, self._retitle)
        self.project.canvas_panel.canvas.drawn.connect(self._retitle)
        self._page.addWidget(self.project, 1)

    def show_welcome(self) -> None:
        from inspector.ui.welcome import Welcome

        self._clear()
        self.welcome = Welcome(self.open, self.ask_for_project, self.attempt)
        self._page.addWidget(self.welcome, 1)
        self.menus.refresh()

    def close_project(self) -> None:
        self._after_confirming_runs(self.show_welcome)

    def set_dark(self, dark: bool) -> None:
        theme.apply(dark=dark, window=self)
        self._remembered["dark"] = dark

    def attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except UserError as error:
            self.notice.say(str(error))

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, forward=next)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.notice.hide()
        super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self._clear()
        self._collector.stop()
        self._remembered["geometry"] = bytes(self.saveGeometry().toHex().data()).decode()
        with suppress(UserError):
            app_settings().set("window", self._remembered)

    def _after_confirming_runs(self, action: Callable[[], None]) -> None:
        if self.project and self.project.link.debugger.runs.active:
            confirm(
                self,
                "Stop the run?",
                "Leaving the project stops it. Its finished steps are kept.",
                "Stop",
                action,
            )
        else:
            action()

    def _retitle(self) -> None:
        drawn = self.project and self.project.canvas_panel.drawn_graph
        title = f"{drawn} — {APP_NAME}" if drawn else APP_NAME
        # To Qt, a single "[*]" marks the place for a sign of unsaved changes.
        self.setWindowTitle(title.replace("[*]", "[*][*]"))

    def _clear(self) -> None:
        self.notice.hide()
        if self.project:
            self._remembered.update(self.project.layout_state())
            self.project.shutdown()
        for page in (self.project, self.welcome):
            if page:
                page.hide()
                page.deleteLater()
        self.project = self.welcome = None
        self._retitle()
