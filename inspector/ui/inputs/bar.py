"""The progress of a list of inputs, with its controls."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QSpinBox

from inspector.debugger.batch import Batch
from inspector.model.rendering import count
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, label, row

_PROGRESS_WIDTH, _FIELD_WIDTH = 120, 44
_MOST_AT_ONCE = 32


class InputsBar(QFrame):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "bar")
        self.switch = Switch(["History", "Inputs"])
        self._name = ElidedLabel(look="muted", face=font(SMALL))
        self.summary = ElidedLabel(face=font(bold=True))
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedWidth(_PROGRESS_WIDTH)
        self.at_once = QSpinBox(minimum=1, maximum=_MOST_AT_ONCE)
        self.at_once.setAccessibleName("Most inputs at once")
        self.at_once.setFixedWidth(_FIELD_WIDTH)
        self.only_problems = button("Only problems", look="quiet")
        self.cover = button("Edges on the canvas", look="quiet")
        for toggle in (self.only_problems, self.cover):
            toggle.setCheckable(True)
        self.main = button("Cancel")
        content = row(
            self.switch,
            self._name,
            self.summary,
            self._progress,
            STRETCH,
            self.only_problems,
            self.cover,
            label("At once", "muted", font(SMALL)),
            self.at_once,
            self.main,
            button("Close", self.closed.emit, "quiet", "Cancel what is left. The threads stay."),
            margins=(GAP, GAP // 2, GAP, GAP // 2),
        )
        self.setLayout(content)

    def show_progress(self, batch: Batch) -> None:
        coverage = batch.coverage
        never = len(coverage.never_taken(batch.topology)) if coverage.is_complete else 0
        self._name.setText(batch.file.name)
        self.summary.setText(batch.summary + (f" · {count(never, 'edge')} never taken" if never else ""))
        self._progress.setRange(0, len(batch.entries))
        self._progress.setValue(batch.done)
        self._progress.setVisible(not batch.is_done)
        self.main.setText("Run again" if batch.is_done else "Cancel")
