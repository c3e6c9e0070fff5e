"""What the window offers before a project is open."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QIcon
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from inspector.model.rendering import time_ago
from inspector.project.bundled import RESOURCES
from inspector.project.gallery import bundled_name
from inspector.stores.settings import RecentProject, recent_projects
from inspector.ui.gallery.shelves import Gallery
from inspector.ui.lists import Row, RowList
from inspector.ui.theme import GAP, HEADLINE, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, button, column, frame, heading, label, row, scrolled, search_box

_WIDTH, _ICON, _MOST_RECENT_ROWS, _WIDEST_PLACE = 1760, 56, 5, 200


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
        gallery = Gallery(open_project, attempt)
        self.samples = gallery.tiles
        self.recent = RowList("Recent projects", _recent_row, two_lines=False)
        attempt(lambda: self.recent.show_items(recent_projects(), None))
        self.recent.setFixedHeight(self.recent.row_height * min(len(self.recent.items), _MOST_RECENT_ROWS))
        self.recent.clicked.connect(lambda index: open_project(self.recent.items[index.row()].target))
        self.recent.entered_on.connect(lambda each: open_project(each.target))
        nothing_yet = label("The projects that you open will be listed here.", "muted")
        recent = frame("card", column(self.recent, margins=GAP // 2)) if self.recent.items else nothing_yet
        top = row(gap=2 * PADDING)
        top.addLayout(column(row(icon, titles, STRETCH, gap=PADDING), opening, STRETCH, gap=PADDING), 3)
        top.addLayout(column(heading("Recent"), recent, STRETCH, gap=GAP // 2), 2)
        content = QWidget()
        content.setMaximumWidth(_WIDTH)
        content.setLayout(column(top, gallery, STRETCH, gap=PADDING + GAP))
        centred = row(STRETCH, STRETCH, gap=0)
        centred.insertWidget(1, content, 1000)
        page = QWidget()
        page.setLayout(column(centred, margins=PADDING + GAP))
        self.setLayout(column(scrolled(page, "Welcome")))


def _recent_row(project: RecentProject) -> Row:
    if name := bundled_name(project.target):
        return Row(name, time_ago(project.opened))
    place = QFontMetrics(font(SMALL)).elidedText(project.target, Qt.TextElideMode.ElideLeft, _WIDEST_PLACE)
    return Row(project.name, f"{place} · {time_ago(project.opened)}", tip=project.target)
