"""What the window offers before a project is open."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from inspector.model.rendering import time_ago
from inspector.project.bundled import RESOURCES, SAMPLES
from inspector.project.targets import open_target
from inspector.stores.settings import RecentProject, recent_projects
from inspector.ui.lists import Row, RowList
from inspector.ui.theme import GAP, HEADLINE, LARGE, PADDING, font
from inspector.ui.widgets import STRETCH, button, column, frame, heading, label, row, scrolled, search_box

_WIDTH, _ICON, _MOST_RECENT_ROWS = 860, 56, 4


class AskForProject(Protocol):
    def __call__(self, *, folder: bool) -> None: ...


class Welcome(QFrame):
    def __init__(
        self,
        open_project: Callable[..., None],
        ask: AskForProject,
        attempt: Callable[[Callable[[], object]], None],
    ) -> None:
        super().__init__()
        self.setProperty("look", "canvas")
        icon = QLabel()
        icon.setPixmap(QIcon(str(RESOURCES / "icons" / "app.svg")).pixmap(_ICON))
        titles = column(
            label("Graph Inspector", face=font(HEADLINE, bold=True)),
            label("Watch a LangGraph run, go back to any step, fork it, and answer its interrupts.", "muted"),
            gap=2,
        )
        self.target = search_box("or drop one here, or type file.py:graph or module:graph")
        self.target.setProperty("look", "")
        self.target.returnPressed.connect(lambda: open_project(self.target.text().strip() or "."))
        opening = row(
            button("Open folder…", partial(ask, folder=True), "primary"),
            button("Open file…", partial(ask, folder=False)),
            self.target,
        )
        self.samples = {
            ref.name: _Tile(ref.name, ref.description, partial(open_project, str(SAMPLES), ref.name))
            for ref in open_target(str(SAMPLES)).graphs
        }
        self.recent = RowList("Recent projects", _recent_row, two_lines=True)
        attempt(lambda: self.recent.show_items(recent_projects(), None))
        self.recent.setFixedHeight(self.recent.row_height * min(len(self.recent.items), _MOST_RECENT_ROWS))
        self.recent.clicked.connect(lambda index: open_project(self.recent.items[index.row()].target))
        self.recent.entered_on.connect(lambda each: open_project(each.target))
        nothing_yet = label("The projects that you open will be listed here.", "muted")
        recent = frame("card", column(self.recent, margins=GAP)) if self.recent.items else nothing_yet
        content = QWidget()
        content.setMaximumWidth(_WIDTH)
        content.setLayout(
            column(
                row(icon, titles, STRETCH, gap=PADDING),
                opening,
                column(heading("Samples · no key needed"), row(*self.samples.values(), gap=PADDING)),
                column(heading("Recent"), recent),
                gap=2 * PADDING,
            )
        )
        centred = row(STRETCH, STRETCH)
        centred.insertWidget(1, content, 100)
        page = QWidget()
        page.setLayout(column(STRETCH, centred, STRETCH, margins=PADDING))
        self.setLayout(column(scrolled(page)))


class _Tile(QFrame):
    def __init__(self, name: str, description: str, open_sample: Callable[[], None]) -> None:
        super().__init__()
        self._open = open_sample
        self.setProperty("look", "tile")
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        texts = label(name, face=font(LARGE, bold=True)), label(description, "muted", wrap=True)
        self.setLayout(column(*texts, STRETCH, margins=PADDING))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self._open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._open()
        else:
            super().keyPressEvent(event)


def _recent_row(project: RecentProject) -> Row:
    return Row(project.name, f"{time_ago(project.opened)} · {project.target}", tip=project.target)
