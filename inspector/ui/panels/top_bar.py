"""Names the graph and the thread, offers the run's controls, and says where it stands."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.ui.link import Link
from inspector.ui.status import status_colour
from inspector.ui.theme import GAP, LARGE, PADDING, font, theme
from inspector.ui.values.pill import Pill
from inspector.ui.widgets import STRETCH, ElidedLabel, row

if TYPE_CHECKING:
    from inspector.ui.menus import Menus

_WIDEST_NAME = 240


class TopBar(QFrame):
    def __init__(self, link: Link, menus: "Menus") -> None:
        super().__init__()
        self._debugger = link.debugger
        self.setProperty("look", "bar")
        self._graph = ElidedLabel(face=font(LARGE, bold=True))
        self._graph.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self._graph.setMaximumWidth(_WIDEST_NAME)
        self._thread = ElidedLabel(look="muted", face=font(LARGE))
        self.status = Pill()
        self._continue = menus.button("continue", "Continue", "primary")
        self._pause = menus.button("pause", "Pause")
        controls = row(
            self._continue, self._pause, menus.button("step", "Step"), menus.button("stop", "Stop")
        )
        controls.addSpacing(GAP)
        for name, text in (("replay", "Replay"), ("fork", "Edit and fork"), ("compare", "Compare")):
            controls.addWidget(menus.button(name, text))
        search = menus.button("palette", f"Search  {menus.keys('palette')}", "search")
        left, right = QWidget(), QWidget()
        left.setLayout(row(self._graph, self._thread, STRETCH))
        right.setLayout(row(STRETCH, self.status, search, gap=PADDING))
        bar = row(controls, margins=(PADDING, GAP, PADDING, GAP), gap=PADDING)
        # Equal sides keep the controls still while the texts beside them change.
        for index, side in ((0, left), (2, right)):
            side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            bar.insertWidget(index, side, 1)
        self.setLayout(bar)
        link.watch(self, Change.GRAPH | Change.CURSOR | Change.RUN | Change.THREADS, self._refresh)
        theme.changed.connect(self._refresh)

    def _refresh(self) -> None:
        debugger = self._debugger
        thread = debugger.cursor.thread
        self._graph.setText(debugger.graph_name or debugger.graphs.project.name)
        self._thread.setText(f"/  {thread.title if thread else 'New thread'}")
        self._pause.setMinimumWidth(self._continue.sizeHint().width())
        self._pause.setVisible(can.pause(debugger))
        self._continue.setVisible(not can.pause(debugger))
        text, label = self._status()
        self.status.set(text, QColor(getattr(theme.colours, status_colour(label))))

    def _status(self) -> tuple[str, str]:
        graph, run, outcome = (
            self._debugger.graphs.current,
            self._debugger.runs.current,
            self._debugger.outcome(),
        )
        if run and run.is_active:
            return "Stopping" if run.is_stopping else "Running", "running"
        if self._debugger.catalogue.problem:
            return "Connection lost", "failed"
        if graph and graph.failure and not graph.is_only_watched:
            return "Cannot load", "failed"
        if graph and graph.is_loading:
            return "Loading", "running"
        if outcome is None:
            return "Ready", ""
        return outcome.sentence if outcome.label == "waiting" else outcome.label.capitalize(), outcome.label
