"""The tabs on the right. Each is imported and built when it is first needed, so the window opens sooner."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from inspector.debugger.changes import Change
from inspector.probe.protocol import Custom, Printed
from inspector.ui.link import Link
from inspector.ui.panels.findings_search import FindingsSearch
from inspector.ui.panels.log_feed import LogFeed
from inspector.ui.panels.tab_strip import TabStrip
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP
from inspector.ui.widgets import STRETCH, column, row

if TYPE_CHECKING:
    from inspector.ui.panels.findings_panel import FindingsPanel
    from inspector.ui.panels.log_panel import LogPanel
    from inspector.ui.panels.messages_panel import MessagesPanel
    from inspector.ui.panels.output_panel import OutputPanel
    from inspector.ui.panels.source_panel import SourcePanel
    from inspector.ui.panels.state_panel import StatePanel
    from inspector.ui.panels.store_panel import StorePanel
    from inspector.ui.trace.panel import TracePanel

# Each has the property of its name. Output and Log share the tab Logs, with a switch between them.
PANELS = ("State", "Messages", "Trace", "Findings", "Source", "Output", "Log", "Store")

_Panel = TypeVar("_Panel", bound=QWidget)


class Details(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._graph: object = None
        self._node: str | None = None
        self._search, self._unseen = FindingsSearch(link), LogFeed(link.debugger)
        self._pages = QStackedWidget()
        self.logs = Switch(["Output", "Log"])
        self.strip = TabStrip(list(dict.fromkeys(map(self._tab_of, PANELS))))
        self._logs_bar = QWidget()
        self._logs_bar.setLayout(row(self.logs, STRETCH, margins=(GAP, GAP, GAP, 0)))
        self.setLayout(column(self.strip, self._logs_bar, self._pages, gap=0))
        self.current = ""
        self.strip.chosen.connect(lambda tab: self.show_tab(self.logs.current if tab == "Logs" else tab))
        self.logs.chosen.connect(self.show_tab)
        link.node_selected.connect(self._show_source)
        link.watch(None, Change.GRAPH, self._suit_graph)
        link.watch(None, Change.FINDINGS, self._count_findings)
        link.watch(None, Change.LOG | Change.CURSOR, self._note_unseen_output)

    @cached_property
    def state(self) -> "StatePanel":
        from inspector.ui.panels.state_panel import StatePanel

        return self._added(StatePanel(self._link))

    @cached_property
    def messages(self) -> "MessagesPanel":
        from inspector.ui.panels.messages_panel import MessagesPanel

        return self._added(MessagesPanel(self._link))

    @cached_property
    def trace(self) -> "TracePanel":
        from inspector.ui.trace.panel import TracePanel

        return self._added(TracePanel(self._link))

    @cached_property
    def findings(self) -> "FindingsPanel":
        from inspector.ui.panels.findings_panel import FindingsPanel

        return self._added(FindingsPanel(self._link, self._search))

    @cached_property
    def source(self) -> "SourcePanel":
        from inspector.ui.panels.source_panel import SourcePanel

        return self._added(SourcePanel(self._link))

    @cached_property
    def output(self) -> "OutputPanel":
        from inspector.ui.panels.output_panel import OutputPanel

        return self._added(OutputPanel(self._link))

    @cached_property
    def log(self) -> "LogPanel":
        from inspector.ui.panels.log_panel import LogPanel

        return self._added(LogPanel(self._link))

    @cached_property
    def store(self) -> "StorePanel":
        from inspector.ui.panels.store_panel import StorePanel

        return self._added(StorePanel(self._link))

    def show_tab(self, name: str) -> None:
        self.current = name
        if is_log := name in self.logs.names:
            self.logs.set_current(name)
        self._logs_bar.setVisible(is_log)
        self.strip.set_current(self._tab_of(name))
        self._pages.setCurrentWidget(getattr(self, name.lower()))
        if name == "Output":
            self.strip.mark("Logs", has_news=False)

    def _added(self, panel: _Panel) -> _Panel:
        self._pages.addWidget(panel)
        return panel

    def _tab_of(self, name: str) -> str:
        return "Logs" if name in self.logs.names else name

    def _suit_graph(self) -> None:
        description = self._debugger.graphs.description
        if description and (description.name, description.chat_key) != self._graph:
            self._graph = description.name, description.chat_key
            self.show_tab("Messages" if description.chat_key else "State")
        elif not self.current:
            self.show_tab("State")

    def _count_findings(self) -> None:
        shown = self._debugger.findings.shown
        self.strip.mark(
            "Findings", count=len(shown), is_urgent=any(each.certainty == "fault" for each in shown)
        )

    def _note_unseen_output(self) -> None:
        is_new, entries = self._unseen.take()
        has_output = any(isinstance(each.event, Printed | Custom) for each in entries)
        if has_output or is_new:
            self.strip.mark("Logs", has_news=has_output and self.current != "Output")

    def _show_source(self, node: str | None) -> None:
        if node != self._node:
            self._node = node
            self.source.select(node)
        if node:
            self.show_tab("Source")
