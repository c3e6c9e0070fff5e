"""The code of the selected node, of its routers, and of its tools."""

from PySide6.QtWidgets import QComboBox, QWidget

from inspector.debugger.changes import Change
from inspector.probe.description import SourceSpan
from inspector.ui.link import Link
from inspector.ui.source.view import SourceView
from inspector.ui.theme import GAP, PADDING
from inspector.ui.widgets import column, row


class SourcePanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._debugger = link.debugger
        self._node: str | None = None
        self._spans: list[SourceSpan] = []
        self.view = SourceView()
        self.parts = QComboBox()
        self.parts.setAccessibleName("Function")
        self.parts.activated.connect(lambda index: self.view.show_span(self._spans[index]))
        self._chooser = QWidget()
        self._chooser.setLayout(row(self.parts, margins=(PADDING, GAP, PADDING, 0)))
        page = column(self._chooser, gap=0)
        page.addWidget(self.view, 1)
        self.setLayout(page)
        link.node_selected.connect(self._select)
        link.watch(self, Change.GRAPH, self._refresh)

    def _select(self, node: str | None) -> None:
        self._node = node
        self._refresh()

    def _refresh(self) -> None:
        node = next((each for each in self._debugger.topology().nodes if each.id == self._node), None)
        parts = [*([(node.name, node.source)] if node.source else []), *node.related] if node else []
        self._spans = [span for _, span in parts]
        self.parts.clear()
        self.parts.addItems([name for name, _ in parts])
        self._chooser.setVisible(len(parts) > 1)
        if parts:
            self.view.show_span(self._spans[0])
        elif node is None:
            self.view.show_note("Select a node on the canvas to see its code.")
        elif node.kind == "subgraph":
            self.view.show_note(f"{node.name} is a graph of its own. Select a node inside it.")
        elif node.observed:
            self.view.show_note(f"{node.name} was seen only at run time, so its code is not known.")
        else:
            self.view.show_note(f"{node.name.strip('_')} has no code of its own.")
