"""The box that finds a node by name."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from inspector.probe.description import Node, Topology
from inspector.ui.canvas.overlays import Card
from inspector.ui.forms.keys import ENTER_KEYS
from inspector.ui.theme import GAP, SMALL, font
from inspector.ui.widgets import button, label, restyle, row, search_box

NO_MATCH = "No match"


class Finder(Card):
    # The ids of all matches, and the id of the one that the user has come to.
    matched = Signal(object)
    found = Signal(object)
    # By the user, whose focus must go somewhere.
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._nodes: list[Node] = []
        self._matches: tuple[str, ...] = ()
        self._index = 0
        self.box = search_box("Find a node")
        self.box.setFixedWidth(150)
        self.box.textChanged.connect(self._search)
        self.count = label(look="muted", face=font(SMALL))
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.count.setMinimumWidth(self.count.fontMetrics().horizontalAdvance(NO_MATCH) + GAP)
        close = button("×", look="quiet", tip="Close")
        close.setAccessibleName("Close")
        close.clicked.connect(self._dismiss)
        self.setLayout(row(self.box, self.count, close, margins=3, gap=2))

    def set_topology(self, topology: Topology) -> None:
        self._nodes = [node for node in topology.nodes if not node.is_terminal]
        self._match()

    def open_bar(self) -> None:
        self.show()
        self.box.setFocus()
        self.box.selectAll()

    def close_bar(self) -> None:
        self.box.clear()
        self.hide()

    def _dismiss(self) -> None:
        self.dismissed.emit()
        self.close_bar()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._dismiss()
        elif event.key() in ENTER_KEYS:
            self._step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _query(self) -> str:
        return self.box.text().strip().casefold()

    def _search(self) -> None:
        self._match()
        self._step(0)

    def _match(self) -> None:
        query = self._query()
        # Only a query with a colon is matched against whole ids, or a subgraph would bring all its nodes.
        texts = {
            node.id: (node.id if ":" in query else node.name).casefold() for node in self._nodes if query
        }
        matches = [node for node, text in texts.items() if query in text]
        self._matches, self._index = tuple(sorted(matches, key=lambda node: texts[node] != query)), 0
        self._show_count()
        self.matched.emit(self._matches)

    def _step(self, by: int) -> None:
        if self._matches:
            self._index = (self._index + by) % len(self._matches)
            self._show_count()
            self.found.emit(self._matches[self._index])

    def _show_count(self) -> None:
        total, in_vain = len(self._matches), bool(self._query()) and not self._matches
        self.count.setText(f"{self._index + 1} of {total}" if total else NO_MATCH if in_vain else "")
        restyle(self.box, "invalid", in_vain)
