"""The lower half of the State tab: the selected value's write at this step, or its blame."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from inspector.debugger import abilities as can
from inspector.debugger.ledger import KeyWrite, ledger_of
from inspector.model.diff import ValuePath, format_path
from inspector.ui.link import Link
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.values.blame_view import BlameView
from inspector.ui.values.write_view import WriteView
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, row, sign_button


class StateDetail(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._pending: KeyWrite | None = None
        self.write, self.blame = WriteView(link), BlameView(link)
        self._name = ElidedLabel(face=font(SMALL, bold=True, monospace=True))
        self._reducer = ElidedLabel(look="muted", face=font(SMALL))
        self._edit = button("Edit and fork", lambda: link.edit_requested.emit(link.shown_value), "link")
        self.switch = Switch(["Write", "Blame"])
        self.switch.chosen.connect(lambda name: link.attempt(self._refresh))
        jumps = (
            sign_button("↑", partial(self.jump, -1), "Previous change", "Alt+↑"),
            sign_button("↓", partial(self.jump, 1), "Next change", "Alt+↓"),
        )
        self._source = QWidget()
        self._source.setLayout(self.write.source_slot)
        self._pages = QStackedWidget()
        for page in (self.write, self.blame):
            self._pages.addWidget(page)
        self.setLayout(
            column(
                row(self._name, self._reducer, STRETCH, self._edit, margins=(PADDING, 0, PADDING, 0)),
                row(self.switch, *jumps, STRETCH, self._source, margins=(PADDING, 0, PADDING, 0), gap=2),
                self._pages,
                margins=(0, GAP, 0, GAP // 2),
                gap=GAP // 2,
            )
        )

    def show_value(self, path: ValuePath, pending: KeyWrite | None) -> None:
        self._pending = pending
        self._link.show_value(path)
        self.setVisible(bool(path))
        self._refresh()

    def show_blame(self) -> None:
        self.switch.set_current("Blame")
        self._refresh()

    def jump(self, direction: int) -> None:
        """To the next change of the value, or with -1 to the previous one."""
        if self._link.shown_value and self._debugger.cursor.step:
            self.blame.show_path(self._link.shown_value)
            self.blame.jump(direction)

    def _refresh(self) -> None:
        debugger, shown = self._debugger, self._link.shown_value
        path, step = debugger.cursor.path, debugger.cursor.step
        if not (shown and path and step):
            return
        keys = debugger.state_keys()
        spec = next((each for each in keys if (each.name, each.owner) == (shown[0], step.owner)), None)
        reducer = spec.reducer if spec else None
        self._name.setText(debugger.mask.text(format_path(shown)))
        self._reducer.setText(
            f"reducer: {reducer}" if reducer else "no reducer: a write replaces it" * bool(spec)
        )
        self._edit.setEnabled(can.fork(debugger))
        is_blaming = self.switch.current == "Blame"
        self._pages.setCurrentWidget(self.blame if is_blaming else self.write)
        self._source.setVisible(not is_blaming)
        if is_blaming:
            self.blame.show_path(shown)
        else:
            ledger = ledger_of(debugger.store, path)
            self.write.show_write(ledger, debugger.cursor.position, shown, self._pending, reducer)
