"""The tabs on the right."""

from PySide6.QtWidgets import QTabWidget

from inspector.debugger.changes import Change
from inspector.ui.link import Link
from inspector.ui.panels.findings_panel import FindingsPanel
from inspector.ui.panels.log_panel import LogPanel
from inspector.ui.panels.messages_panel import MessagesPanel
from inspector.ui.panels.output_panel import OutputPanel
from inspector.ui.panels.source_panel import SourcePanel
from inspector.ui.panels.state_panel import StatePanel
from inspector.ui.panels.store_panel import StorePanel


class Details(QTabWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._debugger = link.debugger
        self.state, self.messages, self.source = StatePanel(link), MessagesPanel(link), SourcePanel(link)
        self.output, self.log, self.store = OutputPanel(link), LogPanel(link), StorePanel(link)
        self.findings = FindingsPanel(link)
        self.findings.count_changed.connect(self._count_findings)
        self._tabs = {
            "State": self.state,
            "Messages": self.messages,
            "Findings": self.findings,
            "Source": self.source,
            "Output": self.output,
            "Log": self.log,
            "Store": self.store,
        }
        for name, panel in self._tabs.items():
            self.addTab(panel, name)
        self.setUsesScrollButtons(False)
        self._graph: str | None = None
        link.node_selected.connect(self._show_source)
        self.output.unseen_changed.connect(self._mark_output)
        link.watch(self, Change.GRAPH, self._suit_graph)

    def show_tab(self, name: str) -> None:
        self.setCurrentWidget(self._tabs[name])

    def _suit_graph(self) -> None:
        description = self._debugger.graphs.description
        if description and description.name != self._graph:
            self._graph = description.name
            self.setCurrentWidget(self.messages if description.chat_key else self.state)

    def _show_source(self, node: str | None) -> None:
        if node:
            self.setCurrentWidget(self.source)

    def _count_findings(self, count: int) -> None:
        self.setTabText(self.indexOf(self.findings), f"Findings {count}" if count else "Findings")

    def _mark_output(self, has_unseen: bool) -> None:
        self.setTabText(self.indexOf(self.output), "Output •" if has_unseen else "Output")
