"""The tasks and calls of the cursor's step or turn."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QWidget

from inspector.debugger.call_details import parts_of
from inspector.debugger.changes import Change
from inspector.debugger.tracing import Tracing
from inspector.model.rendering import count
from inspector.model.spans import Row
from inspector.model.trace import Outline
from inspector.ui.link import Link
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP, PADDING, font, theme
from inspector.ui.trace.call_view import CallView
from inspector.ui.trace.plot import SizePlot
from inspector.ui.trace.waterfall import Waterfall
from inspector.ui.widgets import STRETCH, ElidedLabel, column, hint, label, row

_STEP, _TURN = "This step", "Whole turn"
# The bars of running tasks grow at this pace when no event comes.
_TICK_MS = 250
# In a lower panel, the plot makes way for the selected call.
_HEIGHT_FOR_ALL = 820


class TracePanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._tracing = Tracing(link.debugger)
        self._place: object = None
        self._opened: object = None
        self.title, self.summary = label(face=font(bold=True)), ElidedLabel(look="muted")
        self.scope = Switch([_STEP, _TURN])
        self.waterfall, self.plot, self.hint = Waterfall(), SizePlot(link), hint()
        self.call = CallView()
        self.call.hide()
        self._header = QWidget()
        self._header.setLayout(
            row(self.title, self.summary, STRETCH, self.scope, margins=(PADDING, GAP, GAP, 2))
        )
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._split.setHandleWidth(1)
        for part in (self.waterfall, self.call):
            self._split.addWidget(part)
        self._split.setSizes([2000, 3000])
        page = column(self._header, gap=0)
        page.addWidget(self._split, 1)
        page.addWidget(self.hint, 1)
        page.addWidget(self.plot)
        self.setLayout(page)
        self._tick = QTimer(self, singleShot=True)
        self._tick.timeout.connect(self._refresh_if_shown)
        self.scope.chosen.connect(self._refresh_if_shown)
        self.waterfall.selection_changed.connect(self._refresh_if_shown)
        self.waterfall.fold_requested.connect(self._fold)
        self.waterfall.step_requested.connect(self._debugger.go_to)
        self.waterfall.copy_requested.connect(self.call.copy)
        self.call.closed.connect(self._close_call)
        theme.changed.connect(self._refresh_if_shown)
        link.watch(self, Change.CURSOR | Change.RUN | Change.MASK | Change.THREADS, self._refresh)

    def _close_call(self) -> None:
        self.waterfall.setFocus()
        self.waterfall.select(None)

    def _fold(self, folded: Row, is_unfolded: bool) -> None:
        self._tracing.unfolded[folded.key] = is_unfolded
        self._refresh_if_shown()

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self._link.attempt(self._refresh)

    def _refresh(self) -> None:
        debugger, whole_turn = self._debugger, self.scope.current == _TURN
        outline = self._tracing.outline(whole_turn=whole_turn)
        has_rows = bool(outline and outline.rows)
        self._header.setVisible(outline is not None)
        self._split.setVisible(has_rows)
        self.hint.setVisible(not has_rows)
        self.hint.setText(self._why_empty())
        if outline:
            self._show_outline(outline, whole_turn)
        has_selection = has_rows and self.waterfall.selected is not None
        self.call.setVisible(has_selection)
        has_room = not has_selection or self.height() >= _HEIGHT_FOR_ALL
        self.plot.setVisible(debugger.cursor.step is not None and has_room)
        if has_selection:
            self._show_selected()
        if outline and outline.is_partial:
            self._tick.start(0)
        elif outline and outline.has_open_step and debugger.runs.active:
            self._tick.start(_TICK_MS)

    def _why_empty(self) -> str:
        step = self._debugger.cursor.step
        if not self._debugger.store.has_journal:
            return "A trace needs a run made here. Checkpoints alone do not hold calls or timings."
        if step and step.edited:
            return "This step is an edit, so no task ran in it."
        return "No task ran in this step." if step else "Run the graph, or open a thread, to see its calls."

    def _show_outline(self, outline: Outline, whole_turn: bool) -> None:
        cursor, trace, waterfall = self._debugger.cursor, self._tracing.trace, self.waterfall
        assert trace is not None
        position = max(cursor.position, 0)
        if whole_turn:
            self.title.setText(f"From step {trace.path.turn_start(position)}")
        else:
            self.title.setText(f"Step {position} and on" if outline.has_open_step else f"Step {position}")
        self.summary.setText("Reading…" if outline.is_partial else count(outline.tasks, "task"))
        is_running = bool(cursor.at_head and (run := self._debugger.watched_run) and run.is_active)
        follows = is_running and whole_turn and waterfall.is_at_end and not waterfall.selected
        numbered = whole_turn or outline.has_open_step
        waterfall.show_outline(trace, outline, self._debugger.mask, position, numbered=numbered)
        if outline.is_partial:
            return
        place, self._place = self._place, (trace, whole_turn, None if cursor.at_head else position)
        if follows:
            waterfall.reveal(len(outline.rows) - 1)
        elif outline.rows and place != self._place:
            rows = enumerate(outline.rows)
            # The step may lie in a folded subgraph, whose own step comes after it.
            at = next((at for at, each in rows if each.position == position), None)
            later = (at for at, each in enumerate(outline.rows) if (each.position or position) > position)
            waterfall.reveal(next(later, 0) if at is None else at)

    def _show_selected(self) -> None:
        selected, trace, mask = self.waterfall.selected, self._tracing.trace, self._debugger.mask
        assert selected is not None and trace is not None
        span = trace.span(selected)
        self.call.show_span(span, mask)
        # Showing the same values again would lose the reader's place in them.
        if self._opened != (opened := (trace, selected.key, selected.task.row, mask)):
            self._opened = opened
            self.call.show_parts(parts_of(self._debugger.store, trace, selected))
