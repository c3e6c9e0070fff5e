"""The timeline under a scrubber, or what to do while there is no history."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from inspector.debugger.changes import Change
from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.timeline.geometry import GUTTER
from inspector.ui.timeline.timeline import Timeline
from inspector.ui.widgets import STRETCH, button, column, heading, hint, label, row

_SCRUBBER_WIDTH = 320


class HistoryPanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._debugger = debugger = link.debugger
        self.timeline = Timeline(link)
        self.scrubber = QSlider(Qt.Orientation.Horizontal)
        self.scrubber.setAccessibleName("Step")
        self.scrubber.setFixedWidth(_SCRUBBER_WIDTH)
        self.scrubber.valueChanged.connect(debugger.cursor.go_to)
        self._place = label(look="muted", face=font(SMALL))
        back = button("‹", lambda: debugger.cursor.move(-1), "quiet", "Previous step  ←")
        forward = button("›", lambda: debugger.cursor.move(1), "quiet", "Next step  →")
        for each, name in ((back, "Previous step"), (forward, "Next step")):
            each.setAccessibleName(name)
        self._controls = QWidget()
        self._controls.setLayout(row(back, self.scrubber, forward, self._place, gap=GAP // 2))
        title = heading("History")
        title.setFixedSize(GUTTER - PADDING - GAP, self._controls.sizeHint().height())
        self._hint = hint("Each step of a run appears here. Select one to go back to it.")
        page = column(row(title, self._controls, STRETCH, margins=(PADDING + 2, GAP - 2, PADDING, 0)), gap=0)
        for part in (self.timeline, self._hint):
            page.addWidget(part, 1)
        self.setLayout(page)
        link.watch(self, Change.CURSOR, self._refresh)

    def _refresh(self) -> None:
        cursor = self._debugger.cursor
        last = len(cursor.path.steps) - 1 if cursor.path else -1
        self._controls.setVisible(last >= 0)
        self.timeline.setVisible(cursor.path is not None)
        self._hint.setVisible(cursor.path is None)
        self.scrubber.blockSignals(True)
        self.scrubber.setRange(0, max(last, 0))
        self.scrubber.setValue(last if cursor.at_head else cursor.position)
        self.scrubber.blockSignals(False)
        self._place.setText(f"step {cursor.position:,} of {last:,}")
