"""The project's graphs, then the threads or the inbox, then the interpreter."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from inspector.debugger.changes import Change
from inspector.debugger.graphs import GraphState
from inspector.ui.link import Link
from inspector.ui.lists import Row, RowList
from inspector.ui.panels.footer import Footer
from inspector.ui.panels.inbox import Inbox
from inspector.ui.panels.threads import Threads
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP, PADDING, font
from inspector.ui.widgets import STRETCH, button, column, frame, heading, row

if TYPE_CHECKING:
    from inspector.ui.menus import Menus

_MOST_GRAPH_ROWS = 6
_NARROWEST = 190
_INSET = (GAP + 2, 0, GAP, 0)


class Sidebar(QWidget):
    def __init__(self, link: Link, menus: "Menus") -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self.graphs = RowList("Graphs", _graph_row, two_lines=False)
        self.graphs.chosen.connect(
            lambda graph: link.attempt(lambda: link.debugger.open_graph(graph.ref.name))
        )
        self.threads, self.inbox = Threads(link), Inbox(link)
        self._pages = QStackedWidget()
        self._pages.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        for panel in (self.threads, self.inbox):
            self._pages.addWidget(panel)
        self._tabs = Switch(["Threads", "Inbox"], font())
        self._tabs.chosen.connect(lambda name: self._pages.setCurrentIndex(self._tabs.names.index(name)))
        self.new_thread = button(
            "New", self.threads.start_new, "link", f"Start a new thread  {menus.keys('new_thread')}"
        )
        self.footer = Footer(link)
        page = column(
            row(heading("Graphs"), margins=_INSET),
            self.graphs,
            row(self._tabs, STRETCH, self.new_thread, margins=(0, GAP, GAP, 0), gap=2),
            frame("rule"),
            self.footer,
            margins=(GAP, PADDING, GAP, GAP),
        )
        page.insertWidget(3, self._pages, 1)
        self.setLayout(page)
        self.setMinimumWidth(_NARROWEST)
        link.watch(self, Change.GRAPH, self._show_graphs)
        link.watch(self, Change.THREADS, self._count_waiting)

    def open_inbox(self) -> None:
        self._tabs.choose("Inbox")
        self.inbox.setFocus()
        self.inbox.open_first()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_graphs()

    def _show_graphs(self) -> None:
        graphs = self._debugger.graphs
        names = list(graphs.states)
        self.new_thread.setEnabled(graphs.runner is not None)
        self.graphs.show_items(
            list(graphs.states.values()), names.index(graphs.current.ref.name) if graphs.current else None
        )
        self._fit_graphs()

    def _fit_graphs(self) -> None:
        """In a low window the threads keep most of the room."""
        fitting = max(self.height() // 3 // self.graphs.row_height, 1)
        self.graphs.setFixedHeight(
            self.graphs.row_height * min(len(self.graphs.items), fitting, _MOST_GRAPH_ROWS)
        )

    def _count_waiting(self) -> None:
        waiting = self._debugger.catalogue.count_waiting(list(self._debugger.graphs.states))
        self._tabs.buttons["Inbox"].setText(f"Inbox · {waiting}" if waiting else "Inbox")


def _graph_row(graph: GraphState) -> Row:
    if graph.is_only_watched:
        return Row(graph.ref.name, "watched")
    problem = graph.ref.problem or (graph.failure and graph.failure.summary)
    detail = "cannot load" if problem else "loading" if graph.is_loading else ""
    return Row(
        graph.ref.name, detail, "danger" if problem else "", graph.ref.problem or graph.ref.description
    )
