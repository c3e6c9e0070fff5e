"""Feeds the canvas from the cursor, and stands in for it while there is no graph to draw."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QProgressBar, QStackedWidget, QWidget

from inspector.debugger.changes import Change
from inspector.debugger.trial import can_try, candidates
from inspector.layout.geometry import Direction
from inspector.model.activity import Activity
from inspector.model.callees import callees
from inspector.model.coverage import Coverage
from inspector.model.heat import Measure, add_up_more, heat_of
from inspector.probe.description import Topology
from inspector.ui.canvas.canvas import Canvas
from inspector.ui.link import Link
from inspector.ui.theme import PADDING, theme
from inspector.ui.widgets import STRETCH, column, hint, row

if TYPE_CHECKING:
    from inspector.ui.dock.failure_card import LoadFailureCard

_PROGRESS_WIDTH = 220


class CanvasPanel(QStackedWidget):
    def __init__(self, link: Link, direction: Direction) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self.direction = direction
        self.measure: Measure | None = None
        self.drawn_graph: str | None = None
        self._graph: str | None = None
        self._selected: str | None = None
        self._comparison: tuple[Activity, Activity] | None = None
        self._coverage: tuple[Topology, Coverage] | None = None
        self.canvas = Canvas()
        self.canvas.set_direction(direction)
        self._loading, self._failed = QWidget(), QWidget()
        self._loading_text, progress = hint(), QProgressBar(minimum=0, maximum=0, textVisible=False)
        progress.setFixedWidth(_PROGRESS_WIDTH)
        progress.setAccessibleName("Importing")
        self._loading.setLayout(column(STRETCH, self._loading_text, row(STRETCH, progress, STRETCH), STRETCH))
        for page in (self._loading, self.canvas, self._failed):
            self.addWidget(page)
        # The link's end stops its timers.
        self._add_up_more = QTimer(link, singleShot=True)
        self._add_up_more.timeout.connect(lambda: link.attempt(self._refresh))
        self.canvas.drawn.connect(self._on_drawn)
        self.canvas.node_selected.connect(self._on_selected)
        self.canvas.breakpoint_toggled.connect(self._toggle)
        self.canvas.direction_changed.connect(lambda direction: setattr(self, "direction", direction))
        self.canvas.controls.measure_chosen.connect(self.colour_by)
        self.canvas.view.menu_opening.connect(self._offer_trial)
        link.comparison_changed.connect(self._compare)
        link.coverage_changed.connect(self._cover)
        link.watch(
            None, Change.GRAPH | Change.CURSOR | Change.RUN | Change.PREFERENCES | Change.MASK, self._refresh
        )
        link.watch(None, Change.FINDINGS, self._show_findings)

    @cached_property
    def failure(self) -> "LoadFailureCard":
        """Built only when it is needed, since start-up would wait for it."""
        from inspector.ui.dock.failure_card import LoadFailureCard

        card = LoadFailureCard(self._link)
        self._failed.setLayout(column(card, STRETCH, margins=PADDING + PADDING // 2))
        return card

    def turn(self) -> None:
        self.canvas.set_direction("right" if self.direction == "down" else "down")

    def colour_by(self, measure: Measure | None) -> None:
        self.measure = measure
        self.canvas.controls.show_measure(measure)
        self._link.invalidate(Change.PREFERENCES)

    def toggle(self, side: str) -> None:
        if self._selected is None:
            self._link.notice.emit("Select a node on the canvas first.")
        else:
            self._toggle(self._selected, side)

    def _toggle(self, node: str, side: str) -> None:
        breakpoints = self._debugger.preferences.breakpoints(self._graph or "") ^ {(node, side)}
        self._link.attempt(lambda: self._debugger.runs.set_breakpoints(breakpoints))

    def _refresh(self) -> None:
        graph = self._debugger.graphs.current
        if graph is None:
            return
        if graph.description is None:
            self.drawn_graph = self._graph = None
            self._loading_text.setText(f"Importing {graph.ref.name}…")
            self.setCurrentWidget(self._failed if graph.failure else self._loading)
            if graph.failure:
                self.failure.show_failure(graph)
            return
        is_same_graph, self._graph = self._graph == graph.ref.name, graph.ref.name
        if not is_same_graph:
            theme.assign_node_colours(
                node.id for node in graph.description.topology.nodes if not node.is_terminal
            )
            self.canvas.select_node(None)
            self._on_selected(None)
            self.drawn_graph = self.drawn_graph and self._graph
        self.setCurrentWidget(self.canvas)
        topology, coverage = self._coverage or (self._debugger.topology(), None)
        self.canvas.set_topology(topology, keep_view=is_same_graph)
        self.canvas.set_coverage(coverage)
        self._show_turn(topology)
        self.canvas.set_changed(graph.changed_nodes)
        self.canvas.set_breakpoints(self._debugger.preferences.breakpoints(graph.ref.name))  # type: ignore[arg-type]
        if self._comparison:
            self.canvas.set_comparison(*self._comparison)
        else:
            self.canvas.set_activity(self._debugger.activity())

    def _compare(self, comparison: tuple[Activity, Activity] | None) -> None:
        self._comparison = comparison
        self._refresh()

    def _cover(self, coverage: tuple[Topology, Coverage] | None) -> None:
        self._coverage = coverage
        self._refresh()
        self._show_findings()

    def _show_findings(self) -> None:
        self.canvas.set_findings(() if self._coverage else self._debugger.findings.shown)

    def _show_turn(self, topology: Topology) -> None:
        cursor, heat, called = self._debugger.cursor, None, {}
        if cursor.path and cursor.step:
            position = len(cursor.path.steps) - 1 if cursor.at_head else cursor.position
            called = callees(cursor.path, position, topology)
            if self.measure and add_up_more(cursor.path, position, self.measure):
                heat = heat_of(cursor.path, position, self.measure, with_open=cursor.at_head)
            elif self.measure:
                self._add_up_more.start()
        self.canvas.set_heat(heat)
        self.canvas.set_callees({node: self._debugger.mask.text(name) for node, name in called.items()})

    def _offer_trial(self, node: str, menu: QMenu) -> None:
        def choose() -> None:
            self.canvas.select_node(node)
            self._on_selected(node)
            self._link.trial_requested.emit()

        if can_try(self._debugger) and any(each.node == node for each in candidates(self._debugger, node)):
            menu.addAction("Try this node…", choose)

    def _on_drawn(self) -> None:
        self.drawn_graph = self._graph

    def _on_selected(self, node: str | None) -> None:
        self._selected = node
        self._link.node_selected.emit(node)
