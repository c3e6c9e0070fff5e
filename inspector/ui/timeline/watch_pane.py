"""The watchpoints of the selected graph, where they are typed, switched off and removed."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit, QWidget

from inspector.debugger.changes import Change
from inspector.debugger.live_run import WatchHit
from inspector.debugger.watchpoints import Watchpoint
from inspector.model.errors import UserError
from inspector.probe.protocol import WATCHPOINT
from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    clear,
    column,
    hint,
    label,
    plain_tooltip,
    restyle,
    row,
    scrolled,
)

_HINT = "A run pauses when a path such as order.total changes, or when a condition holds."


class WatchPane(QWidget):
    count_changed = Signal(int)

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger, self._watchpoints = link, link.debugger, link.debugger.watchpoints
        self._shown: object = None
        self._announced: object = None
        self.field = QLineEdit(placeholderText="len(messages) < len(prev.messages)")
        self.field.setAccessibleName("New watchpoint")
        self.field.setFont(font(SMALL, monospace=True))
        self.field.returnPressed.connect(self._add)
        self.field.textEdited.connect(lambda text: self._complain(""))
        self.problem = label(look="danger", face=font(SMALL), wrap=True)
        self._rows = column(gap=2)
        content = QWidget()
        content.setLayout(column(self.problem, self._rows, STRETCH, gap=GAP // 2))
        top = row(self.field, button("Add", self._add))
        self.setLayout(
            column(top, scrolled(content, "Watchpoints"), margins=(PADDING, GAP, PADDING, GAP // 2))
        )
        self.setFocusProxy(self.field)
        self.problem.hide()
        link.watch(None, Change.PREFERENCES | Change.GRAPH | Change.RUN | Change.CURSOR, self._refresh)

    def _add(self) -> None:
        try:
            self._watchpoints.add(self.field.text())
        except UserError as error:
            self._complain(str(error))
        else:
            self.field.clear()

    def _complain(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))
        restyle(self.field, "invalid", bool(text))

    def _refresh(self) -> None:
        run, listed = self._debugger.runs.current, self._watchpoints.listed
        hits = run.hits if run else ()
        if hits and run and not run.is_active and run is not self._announced:
            self._announced = run
            # No card tells of a hit on a run's last step, or of what an error was.
            if not (run.end and run.end.reason.startswith(WATCHPOINT)) or any(each.error for each in listed):
                self._link.watchpoints_requested.emit()
        if self._shown == (now := (listed, hits, self._debugger.mask)):
            return
        self._shown = now
        self.count_changed.emit(sum(each.is_on for each in listed))
        clear(self._rows)
        for each in listed:
            self._rows.addLayout(self._row(each, next((hit for hit in hits if hit.text == each.text), None)))
        if not listed:
            self._rows.addWidget(hint(_HINT))

    def _row(self, watchpoint: Watchpoint, hit: WatchHit | None) -> QLayout:
        attempt, text = self._link.attempt, self._debugger.mask.text(watchpoint.text)
        switch = QCheckBox()
        switch.setChecked(watchpoint.is_on)
        switch.setAccessibleName(f"Watch {text}")
        switch.toggled.connect(
            lambda is_on: attempt(partial(self._watchpoints.switch, watchpoint.text, is_on))
        )
        name = ElidedLabel(text, "" if watchpoint.is_on else "muted", font(SMALL, monospace=True))
        name.setToolTip(plain_tooltip(text))
        remove = button(
            "×", lambda: attempt(partial(self._watchpoints.remove, watchpoint.text)), "quiet", "Remove"
        )
        remove.setAccessibleName(f"Remove {text}")
        line = row(switch, name, STRETCH)
        if hit and not watchpoint.error:
            go = partial(self._debugger.go_to, hit.position, hit.branch)
            line.addWidget(button(f"fired at step {hit.position}", lambda: attempt(go), "link"))
        line.addWidget(remove)
        whole = column(line, gap=0)
        if note := watchpoint.error or watchpoint.doubt:
            whole.addWidget(label(note, "danger" if watchpoint.error else "warning", font(SMALL), wrap=True))
        return whole
