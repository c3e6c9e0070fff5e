"""The canvas: a topology, what it has done, and the controls for looking at it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from inspector.layout.geometry import Direction, Geometry, Request, enclosing
from inspector.model.activity import Activity
from inspector.model.coverage import Coverage
from inspector.model.finding import Finding
from inspector.model.heat import Heat
from inspector.probe.description import Topology
from inspector.ui.canvas.finder import Finder
from inspector.ui.canvas.interactive_view import ZOOM_STEP, InteractiveView
from inspector.ui.canvas.layouts import Layouts
from inspector.ui.canvas.marks import Marks, apply_marks
from inspector.ui.canvas.node_item import Badge, Moment
from inspector.ui.canvas.overlays import Controls, Legend, Progress
from inspector.ui.canvas.scene import Scene, layout_request, subgraphs
from inspector.ui.canvas.view import MARGIN, empty_scene
from inspector.ui.theme import GAP, theme
from inspector.ui.widgets import column

FOUND_ZOOM = 0.8
# A graph with more nodes than this, at all depths, opens with its subgraphs collapsed.
EXPANDED_NODES = 150
# The view follows the first of these that any node is.
FOLLOWED = ("failed", "waiting", "running", "current")


class Canvas(QWidget):
    node_selected = Signal(object)
    breakpoint_toggled = Signal(object, object)
    drawn = Signal()
    direction_changed = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._topology = Topology()
        self._direction: Direction = "down"
        # The subgraphs that the user has expanded (True) or collapsed.
        self._expanded: dict[str, bool] = {}
        self._marks = Marks()
        self._followed: str | None = None
        # The user has asked for the whole graph, however small that makes it.
        self._shows_whole = False
        # Moves the view once the pending layout is shown.
        self._when_drawn: Callable[[], None] | None = None

        self.view = InteractiveView()
        self.controls, self.finder = Controls(), Finder()
        self.legend, self.progress = Legend(), Progress()
        self._layouts = Layouts(self)
        self._arrange()
        self._connect()

    def set_topology(self, topology: Topology, *, keep_view: bool = False) -> None:
        """`keep_view` is for the same graph, grown or reloaded: the user's zoom and collapsing stay."""
        if topology == self._topology:
            return
        self._topology = topology
        if not keep_view:
            self._expanded.clear()
            self.finder.close_bar()
            self.view.fitted, self._shows_whole = True, False
            self.view.set_scene(empty_scene())
        self.finder.set_topology(topology)
        self._lay_out()

    def set_activity(self, activity: Activity) -> None:
        # Copied, so that a mapping that its owner goes on changing is still seen to differ next time.
        self._mark(activity=Activity(dict(activity.nodes), dict(activity.edges)), other=None)
        self._follow()

    def set_comparison(self, left: Activity, right: Activity) -> None:
        """Show two paths at once, until the next `set_activity`."""
        self._mark(activity=left, other=right)

    def set_coverage(self, coverage: Coverage | None) -> None:
        was_counted = self._marks.coverage is not None
        self._mark(coverage=coverage)
        if was_counted != (coverage is not None):
            self._lay_out()

    def set_heat(self, heat: Mapping[str, Heat] | None) -> None:
        self._mark(heat=heat)

    def set_callees(self, callees: Mapping[str, str]) -> None:
        self._mark(callees=callees)

    def set_changed(self, nodes: frozenset[str]) -> None:
        self._mark(changed=nodes)

    def set_breakpoints(self, breakpoints: frozenset[tuple[str, Moment]]) -> None:
        self._mark(breakpoints=breakpoints)

    def set_findings(self, findings: Iterable[Finding]) -> None:
        self._mark(
            badges=tuple((Badge(each.title, each.certainty == "fault"), each.nodes) for each in findings)
        )

    def select_node(self, node_id: str | None) -> None:
        self._mark(selected=node_id)

    def set_direction(self, direction: Direction) -> None:
        if direction != self._direction:
            self._direction = direction
            self.controls.show_direction(direction)
            self._lay_out(then=self.fit)
            self.direction_changed.emit(direction)

    def fit(self) -> None:
        self._shows_whole = True
        self.view.fit()

    def zoom_in(self) -> None:
        self.view.zoom_to(self.view.zoom * ZOOM_STEP)

    def zoom_out(self) -> None:
        self.view.zoom_to(self.view.zoom / ZOOM_STEP)

    def actual_size(self) -> None:
        self.view.zoom_to(1)

    def show_find(self) -> None:
        self.finder.open_bar()

    def node_centre(self, node_id: str) -> QPoint:
        """In the viewport's coordinates. For an expanded subgraph, the centre of its header."""
        return self.view.to_view().map(self.view.scene.nodes[node_id].handle().center()).toPoint()

    def shutdown(self) -> None:
        self._layouts.cancel()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self.view.setGeometry(self.rect())
            self.view.set_covered(
                [each.geometry() for each in (self.controls, self.legend) if not each.isHidden()]
            )
        return handled

    def _arrange(self) -> None:
        self.view.setParent(self)
        grid, align = QGridLayout(self), Qt.AlignmentFlag
        grid.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        corner = column(gap=GAP // 2)
        for widget in (self.controls, self.finder):
            corner.addWidget(widget, alignment=align.AlignRight)
        grid.addLayout(corner, 0, 0, align.AlignTop | align.AlignRight)
        grid.addWidget(self.legend, 0, 0, align.AlignTop | align.AlignLeft)
        grid.addWidget(self.progress, 0, 0, align.AlignCenter)
        for each in (self.finder, self.legend, self.progress):
            each.hide()

    def _connect(self) -> None:
        self.view.node_clicked.connect(self._choose)
        self.view.marker_clicked.connect(self.breakpoint_toggled)
        self.view.subgraph_toggled.connect(self._toggle)
        self.view.fit_requested.connect(self.fit)
        self.view.zoom_changed.connect(self.controls.show_zoom)
        self.controls.find_button.clicked.connect(self.show_find)
        self.controls.direction_button.clicked.connect(self._turn)
        self.controls.fit_button.clicked.connect(self.fit)
        self.controls.zoom_button.clicked.connect(self.actual_size)
        self.finder.matched.connect(self._show_matches)
        self.finder.found.connect(self._reveal)
        self.finder.dismissed.connect(self.view.setFocus)
        self.progress.cancel_button.clicked.connect(self._layouts.cancel)
        self.progress.retry_button.clicked.connect(self._retry_layout)
        self._layouts.started.connect(self.progress.show_work)
        self._layouts.failed.connect(self.progress.show_failure)
        self._layouts.ready.connect(self._draw)
        theme.changed.connect(self.update)

    def _collapsed(self) -> frozenset[str]:
        by_default = len(self._topology.nodes) <= EXPANDED_NODES
        return frozenset(
            each for each in subgraphs(self._topology) if not self._expanded.get(each, by_default)
        )

    def _lay_out(self, then: Callable[[], None] | None = None) -> None:
        self._when_drawn = then
        counted = self._marks.coverage is not None
        self._layouts.request(
            layout_request(self._topology, self._collapsed(), self._direction, counted=counted)
        )

    def _draw(self, request: Request, geometry: Geometry) -> None:
        scene = Scene(request, geometry)
        apply_marks(scene, self._marks)
        self.progress.hide()
        self.view.close_up = self._close_up(scene)
        self.view.set_scene(scene)
        if self._when_drawn:
            self._when_drawn()
        self._when_drawn = None
        self._follow()
        self.drawn.emit()

    def _close_up(self, scene: Scene) -> QRectF | None:
        """Without open subgraphs, or with very many nodes, the shape of the whole says more."""
        items = scene.nodes.values()
        if self._shows_whole or len(items) > EXPANDED_NODES or not any(item.expanded for item in items):
            return None
        return (scene.item_for(self._followed or "") or scene.reading_order()[0]).handle()

    def _retry_layout(self) -> None:
        self._lay_out(self._when_drawn)

    def _mark(self, **changes: Any) -> None:
        before, self._marks = self._marks, replace(self._marks, **changes)
        if before == self._marks:
            return
        self.view.repaint_areas(apply_marks(self.view.scene, self._marks, before))
        self.legend.setVisible(self._marks.other is not None)

    def _show_matches(self, matches: tuple[str, ...]) -> None:
        self._mark(matches=matches)

    def _choose(self, node_id: str | None) -> None:
        self.select_node(node_id)
        self.node_selected.emit(node_id)

    def _turn(self) -> None:
        self.set_direction("right" if self._direction == "down" else "down")

    def _toggle(self, subgraph: str) -> None:
        self._expanded[subgraph] = subgraph in self._collapsed()

        def toggle_position() -> QPointF:
            item = self.view.scene.item_for(subgraph)
            return self.view.to_view().map(item.toggle_rect().center()) if item else QPointF()

        def keep_toggle_under_pointer() -> None:
            if not self.view.fitted:
                self.view.pan(before - toggle_position())
            elif item := self.view.scene.item_for(subgraph):
                self.view.bring_into_view(item.toggle_rect())

        before = toggle_position()
        self._lay_out(then=keep_toggle_under_pointer)

    def _reveal(self, node_id: str) -> None:
        def centre() -> None:
            if item := self.view.scene.item_for(node_id):
                self.view.zoom_to(max(self.view.zoom, FOUND_ZOOM))
                self.view.centre_on(item.handle().center())

        self._choose(node_id)
        self._expanded.update(dict.fromkeys(enclosing(node_id), True))
        if node_id in self.view.scene.nodes and self.progress.isHidden():
            centre()
        else:
            self._lay_out(then=centre)

    def _follow(self) -> None:
        """Only when the active node changes, so that the user can look elsewhere while one runs."""
        active = (
            (FOLLOWED.index(each.status), -node.count(":"), node)
            for node, each in self._marks.activity.nodes.items()
            if each.status in FOLLOWED
        )
        node = min(active, default=(0, 0, None))[2]
        item = self.view.scene.item_for(node) if node else None
        if item and node != self._followed and not self.view.dragging:
            self.view.bring_into_view(item.handle())
        self._followed = node if item else None
