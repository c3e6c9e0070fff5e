"""Searches the thread for the steps at which a text appeared or a condition held."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from inspector.debugger.changes import Change
from inspector.debugger.ledger import ledger_of
from inspector.debugger.reading import channel_of
from inspector.debugger.searching import Hit, Search
from inspector.debugger.triggers import Trigger
from inspector.model.diff import ABSENT, format_path
from inspector.model.errors import UserError
from inspector.model.rendering import count, preview
from inspector.model.selectors import select
from inspector.ui.link import Link
from inspector.ui.slices import Slices
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP, SMALL, font
from inspector.ui.values.step_list import StepList, StepRow
from inspector.ui.widgets import button, column, label, restyle, row, search_box, sign_button

_PLACEHOLDERS = {"Text": "Find where a text appeared", "Condition": "A condition, or a path"}


class SearchPane(QWidget):
    # The branch and the position of each hit.
    marks_changed = Signal(object)

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._search: Search | None = None
        self._wants_first = False
        self._slices = Slices(link, self._finish)
        self._slices.progressed.connect(self._show_progress)
        self.field = search_box(_PLACEHOLDERS["Text"])
        self.field.returnPressed.connect(lambda: self.jump(1))
        self.field.textEdited.connect(lambda text: self.forget())
        self.kind = Switch(list(_PLACEHOLDERS))
        self.kind.chosen.connect(self._change_kind)
        self.status = label(look="muted", face=font(SMALL), wrap=True)
        self._progress = QProgressBar(textVisible=False)
        self._cancel = button("Cancel", self.forget, "link")
        self._jumps = (
            sign_button("↑", partial(self.jump, -1), "Previous hit", "Shift+F3"),
            sign_button("↓", partial(self.jump, 1), "Next hit", "F3"),
        )
        self.list = StepList("Hits", self._step_row)
        self.list.chosen.connect(self._go_to)
        status = row(self._cancel, *self._jumps, gap=2)
        status.insertWidget(0, self.status, 1)
        top = column(row(self.field, self.kind), status, self._progress, margins=(GAP, 0, GAP, 0), gap=2)
        self.setLayout(column(top, self.list, margins=(GAP, GAP, GAP, 2), gap=2))
        self.setFocusProxy(self.field)
        self.forget()
        link.watch(self, Change.CURSOR | Change.MASK, self._refresh)

    @property
    def is_busy(self) -> bool:
        return self._slices.is_busy

    def jump(self, direction: int) -> None:
        """To the next hit, or with -1 to the previous one. A new search goes to its first."""
        step = self._debugger.cursor.step
        if self._search is None:
            self._wants_first = True
            self._begin()
        elif step and (hit := self._search.neighbour(step.row, direction)):
            self._go_to(hit)

    def forget(self) -> None:
        self._search = None
        self._slices.cancel()
        self.marks_changed.emit(set())
        self.list.show_items([], None)
        self._say("Press Enter to search every branch of the thread.")

    def _change_kind(self, kind: str) -> None:
        self.field.setPlaceholderText(_PLACEHOLDERS[kind])
        self.forget()
        self.field.setFocus()

    def _begin(self) -> None:
        history, text = self._debugger.cursor.history, self.field.text().strip()
        self.forget()
        if history is None or not text:
            return
        try:
            query = text if self.kind.current == "Text" else Trigger(text)
        except UserError as error:
            self._say(str(error), "danger")
            return
        self._search = Search(self._debugger.store, history, query, self._debugger.mask)
        self._slices.start(self._search.run())

    def _refresh(self) -> None:
        if (search := self._search) is None:
            return
        if search.history is not self._debugger.cursor.history or search.mask != self._debugger.mask:
            self._begin()
        elif not self._slices.is_busy:
            self._slices.start(search.run())

    def _show_progress(self) -> None:
        if search := self._search:
            self._progress.setRange(0, search.total)
            self._progress.setValue(search.searched)
            self._say(f"Searching… {count(len(search.hits), 'hit')} so far")

    def _finish(self) -> None:
        if (search := self._search) is None:
            return
        hits, step = list(search.hits), self._debugger.cursor.step
        if hits != self.list.items:
            self.marks_changed.emit({(each.branch, each.position) for each in hits})
        self.list.show_items(
            hits, next((at for at, each in enumerate(hits) if step and each.row == step.row), None)
        )
        found = f"{count(len(hits), 'hit')} in {count(search.searched, 'step')}"
        if search.failures:
            self._say(f"{found}, and {count(search.failures, 'error')}. {search.error}", "danger")
        else:
            self._say(
                f"{found}. {search.doubt}" if search.doubt else found, "warning" if search.doubt else "muted"
            )
        if self._wants_first and hits:
            self._go_to(hits[0])
        self._wants_first = False

    def _say(self, text: str, look: str = "muted") -> None:
        self.status.setText(text)
        restyle(self.status, "look", look)
        for each in (self._progress, self._cancel):
            each.setVisible(self._slices.is_busy)
        for each in self._jumps:
            each.setVisible(bool(self._search and self._search.hits))

    def _go_to(self, hit: Hit) -> None:
        path = self._debugger.cursor.path
        is_on_path = path and hit.position < len(path.steps) and path.steps[hit.position].row == hit.row
        self._link.attempt(lambda: self._debugger.go_to(hit.position, None if is_on_path else hit.branch))
        if hit.path:
            self._link.value_requested.emit(hit.path)

    def _step_row(self, hit: Hit) -> StepRow:
        assert self._search is not None
        history, mask = self._search.history, self._debugger.mask
        path = history.path(hit.branch)
        nodes = {task.node for task in history.producers(path.steps[hit.position]) if not task.caller}
        notes = [history.branches[hit.branch].title] if path.shared else []
        value = ABSENT
        if hit.path:
            notes.append(mask.text(format_path(hit.path)))
            state = ledger_of(self._debugger.store, path).state(hit.position)
            value = select(state.get(channel_of(path, str(hit.path[0])), ABSENT), hit.path[1:])
        tag = path.title(hit.position), nodes.pop() if len(nodes) == 1 else ""
        return StepRow(
            hit.position,
            tag,
            " · ".join(notes),
            "" if value is ABSENT else preview(value, mask, hit.path[-1]),
        )
