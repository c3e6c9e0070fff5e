"""The tabs on the right."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from inspector.debugger.changes import Change
from inspector.ui.link import Link
from inspector.ui.panels.findings_panel import FindingsPanel
from inspector.ui.panels.log_panel import LogPanel
from inspector.ui.panels.messages_panel import MessagesPanel
from inspector.ui.panels.output_panel import OutputPanel
from inspector.ui.panels.source_panel import SourcePanel
from inspector.ui.panels.state_panel import StatePanel
from inspector.ui.panels.store_panel import StorePanel
from inspector.ui.panels.tab_strip import TabStrip
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP
from inspector.ui.trace.panel import TracePanel
from inspector.ui.widgets import STRETCH, column, row


class Details(QWidget):
    """Output and Log share the tab Logs, with a switch between them."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._debugger = link.debugger
        self.state, self.messages, self.source = StatePanel(link), MessagesPanel(link), SourcePanel(link)
        self.output, self.log, self.store = OutputPanel(link), LogPanel(link), StorePanel(link)
        self.trace, self.findings = TracePanel(link), FindingsPanel(link)
        self._panels: dict[str, QWidget] = {
            "State": self.state,
            "Messages": self.messages,
            "Trace": self.trace,
            "Findings": self.findings,
            "Source": self.source,
            "Output": self.output,
            "Log": self.log,
            "Store": self.store,
        }
        self._pages = QStackedWidget()
        for panel in self._panels.values():
            self._pages.addWidget(panel)
        self.logs = Switch(["Output", "Log"])
        self.strip = TabStrip(list(dict.fromkeys(map(self._tab_of, self._panels))))
        self._logs_bar = QWidget()
        self._logs_bar.setLayout(row(self.logs, STRETCH, margins=(GAP, GAP, GAP, 0)))
        self.setLayout(column(self.strip, self._logs_bar, self._pages, gap=0))
        self.show_tab("State")
        self._graph: str | None = None
        self.strip.chosen.connect(lambda tab: self.show_tab(self.logs.current if tab == "Logs" else tab))
        self.logs.chosen.connect(self.show_tab)
        self.findings.count_changed.connect(lambda count: self.strip.mark("Findings", count=count))
        self.output.unseen_changed.connect(lambda unseen: self.strip.mark("Logs", has_news=unseen))
        link.node_selected.connect(self._show_source)
        link.watch(self, Change.GRAPH, self._suit_graph)

    def show_tab(self, name: str) -> None:
        if is_log := name in self.logs.names:
            self.logs.set_current(name)
        self._logs_bar.setVisible(is_log)
        self.strip.set_current(self._tab_of(name))
        self._pages.setCurrentWidget(self._panels[name])

    def _tab_of(self, name: str) -> str:
        return "Logs" if name in self.logs.names else name

    def _suit_graph(self) -> None:
        description = self._debugger.graphs.description
        if description and description.name != self._graph:
            self._graph = description.name
            self.show_tab("Messages" if description.chat_key else "State")

    def _show_source(self, node: str | None) -> None:
        if node:
            self.show_tab("Source")
