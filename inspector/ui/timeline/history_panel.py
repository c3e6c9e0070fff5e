"""The timeline and the grid of keys under a scrubber, with watchpoints and search beside them."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QScrollBar, QSlider, QStackedWidget, QWidget

from inspector.debugger.changes import Change
from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.timeline.geometry import COLUMN, GUTTER, HEADER, LANE
from inspector.ui.timeline.key_grid import KeyGrid
from inspector.ui.timeline.search_pane import SearchPane
from inspector.ui.timeline.timeline import Timeline
from inspector.ui.timeline.watch_pane import WatchPane
from inspector.ui.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    frame,
    heading,
    hint,
    label,
    plain_tooltip,
    row,
    search_box,
    sign_button,
)

_SCRUBBER_WIDTH = 240
_FILTER_WIDTH = 140
_PANE_WIDTH = 380
# Above the grid, further lanes scroll.
_MOST_LANES = 3
_UNBOUNDED = 2**24 - 1


class HistoryPanel(QWidget):
    grid_toggled = Signal(bool)

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._debugger = link.debugger
        self._nodes: list[str] = []
        self.timeline = Timeline(link)
        self.grid = KeyGrid(link, self.timeline)
        self.watches, self.search = WatchPane(link), SearchPane(link)
        self._hint = hint("Each step of a run appears here. Select one to go back to it.")
        self._panes = QStackedWidget()
        self._side = frame(layout=row(frame("card", row(self._panes)), margins=(GAP, 2, GAP, GAP)))
        self._side.setFixedWidth(_PANE_WIDTH)
        self._side.hide()
        self._toggles = {}
        for pane, name in ((self.search, "Search"), (self.watches, "Watch")):
            self._panes.addWidget(pane)
            self._toggles[pane] = button(name, partial(self.toggle_pane, pane), "quiet")
            self._toggles[pane].setObjectName(name)
            self._toggles[pane].setCheckable(True)
        self.keys = button("Keys", self._on_keys_toggled, "quiet", "Show the grid of keys by steps")
        self.keys.setCheckable(True)
        self.keys.setChecked(True)
        self._title = title = heading("History")
        self._controls, self._filters = self._make_controls(), self._make_filters()
        ends = (self._filters, self.keys, *self._toggles.values())
        self.note = ElidedLabel(face=font(SMALL))
        self.note.setContentsMargins(GAP, 0, GAP, 0)
        header = row(
            title,
            self._controls,
            self.note,
            STRETCH,
            *ends,
            margins=(PADDING + 2, GAP // 2, GAP, 0),
            gap=GAP // 2,
        )
        steps = column(self.timeline, self.grid, self._hint, self._make_scroll_bar(), gap=0)
        self.setLayout(column(header, row(steps, self._side, gap=0), gap=2))
        self.search.marks_changed.connect(self._mark)
        self.watches.count_changed.connect(self._count_watchpoints)
        link.watchpoints_requested.connect(lambda: self._show_pane(self.watches))
        link.watch(self, Change.CURSOR, self._refresh)

    @property
    def height_without_grid(self) -> int:
        return self._filters.sizeHint().height() + HEADER + 2 * LANE + PADDING

    def open_pane(self, pane: QWidget) -> None:
        self._show_pane(pane)
        pane.setFocus()

    def toggle_pane(self, pane: QWidget) -> None:
        if self._side.isVisible() and self._panes.currentWidget() is pane:
            self._show_pane(None)
        else:
            self.open_pane(pane)

    def jump_to_hit(self, direction: int) -> None:
        self._show_pane(self.search)
        self.search.jump(direction)

    def focus_grid(self) -> None:
        if not self.keys.isChecked():
            self.keys.click()
        self.grid.setFocus()

    def _make_controls(self) -> QWidget:
        cursor, controls = self._debugger.cursor, QWidget()
        self.scrubber = QSlider(Qt.Orientation.Horizontal)
        self.scrubber.setAccessibleName("Step")
        self.scrubber.setFixedWidth(_SCRUBBER_WIDTH)
        self.scrubber.valueChanged.connect(cursor.go_to)
        self._place = label(look="muted", face=font(SMALL))
        back = sign_button("‹", lambda: cursor.move(-1), "Previous step", "←")
        forward = sign_button("›", lambda: cursor.move(1), "Next step", "→")
        controls.setLayout(row(back, self.scrubber, forward, self._place, gap=GAP // 2))
        return controls

    def _make_filters(self) -> QWidget:
        self.key_filter, self.node_filter, filters = search_box("Filter keys"), QComboBox(), QWidget()
        self.node_filter.setAccessibleName("Filter by node")
        self.node_filter.addItem("All nodes", "")
        for each in (self.key_filter, self.node_filter):
            each.setFont(font(SMALL))
            each.setMinimumWidth(_FILTER_WIDTH // 2)
            each.setMaximumWidth(_FILTER_WIDTH)
        self.node_filter.setFixedWidth(_FILTER_WIDTH)
        self.key_filter.textChanged.connect(self._filter)
        self.node_filter.currentIndexChanged.connect(self._filter)
        filters.setLayout(row(self.key_filter, self.node_filter, margins=(0, 0, GAP, 0), gap=GAP // 2))
        return filters

    def _make_scroll_bar(self) -> QScrollBar:
        """It stands for the timeline's own, which would lie between the timeline and the grid."""
        bar, own = QScrollBar(Qt.Orientation.Horizontal), self.timeline.horizontalScrollBar()

        def follow(least: int, most: int) -> None:
            bar.setRange(least, most)
            bar.setPageStep(self.timeline.width())
            bar.setVisible(most > 0)

        bar.setSingleStep(COLUMN // 3)
        own.rangeChanged.connect(follow)
        own.valueChanged.connect(bar.setValue)
        bar.valueChanged.connect(own.setValue)
        bar.hide()
        return bar

    def _show_pane(self, pane: QWidget | None) -> None:
        if pane is not self.search:
            self.search.forget()
        if pane:
            self._panes.setCurrentWidget(pane)
        self._side.setVisible(pane is not None)
        for each, toggle in self._toggles.items():
            toggle.setChecked(each is pane)

    def _filter(self) -> None:
        self.grid.set_filter(self.key_filter.text().strip(), self.node_filter.currentData() or "")

    def _mark(self, marks: set[tuple[int, int]]) -> None:
        self.timeline.marks = marks
        self.timeline.viewport().update()

    def _count_watchpoints(self, count: int) -> None:
        self._toggles[self.watches].setText(f"Watch {count}" if count else "Watch")

    def _on_keys_toggled(self) -> None:
        self._refresh()
        self.grid_toggled.emit(self.keys.isChecked())

    def _refresh(self) -> None:
        cursor = self._debugger.cursor
        last = len(cursor.path.steps) - 1 if cursor.path else -1
        has_grid = cursor.path is not None and self.keys.isChecked()
        # The header keeps its height while its controls come and go.
        self._title.setFixedSize(GUTTER - PADDING - GAP, self._filters.sizeHint().height())
        self._controls.setVisible(last >= 0)
        self.timeline.setVisible(cursor.path is not None)
        self._hint.setVisible(cursor.path is None)
        for each in (self.grid, self._filters):
            each.setVisible(has_grid)
        lanes = min(len(cursor.history.branches), _MOST_LANES) if cursor.history else 1
        self.timeline.has_grid_below = has_grid
        self.timeline.setMinimumHeight(HEADER + (lanes if has_grid else 1) * LANE)
        self.timeline.setMaximumHeight(HEADER + lanes * LANE if has_grid else _UNBOUNDED)
        self.scrubber.blockSignals(True)
        self.scrubber.setRange(0, max(last, 0))
        self.scrubber.setValue(last if cursor.at_head else cursor.position)
        self.scrubber.blockSignals(False)
        self._place.setText(f"step {cursor.position:,} of {last:,}")
        self._list_nodes()
        self._show_notes()

    def _show_notes(self) -> None:
        self.timeline.notes, step = self._debugger.notes.of_thread(), self._debugger.cursor.step
        note = self.timeline.notes.get(step.id, "") if step else ""
        self.note.setText(note and f"Note: {note}")
        self.note.setToolTip(plain_tooltip(note))

    def _list_nodes(self) -> None:
        box, chosen = self.node_filter, self.node_filter.currentData()
        nodes = [node.id for node in self._debugger.topology().nodes if not node.is_terminal]
        if nodes != self._nodes:
            self._nodes = nodes
            box.clear()
            for name, node in (("All nodes", ""), *zip(nodes, nodes, strict=True)):
                box.addItem(name, node)
            box.setCurrentIndex(max(box.findData(chosen), 0))
