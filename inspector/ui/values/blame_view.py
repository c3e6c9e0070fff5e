"""Every step of the branch that changed the selected value."""

from collections.abc import Iterator

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from inspector.debugger.blame import Alteration, Subject, alterations, outcome_text, outermost, subject_at
from inspector.debugger.ledger import Ledger, ledger_of
from inspector.debugger.reading import channel_of, label_of
from inspector.model.diff import ABSENT, ValuePath
from inspector.model.selectors import located
from inspector.ui.link import Link
from inspector.ui.slices import Slices
from inspector.ui.theme import GAP
from inspector.ui.values.step_list import StepList, StepRow, tag_of
from inspector.ui.widgets import column, hint


class BlameView(QWidget):
    # Where the value lies at the step that the cursor has just been moved to.
    followed = Signal(object)

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._debugger = link.debugger
        self._ledger: Ledger | None = None
        self._subject = Subject("")
        self._found: list[Alteration] = []
        self._searched = 0
        self._direction = 0
        # Where this view last put the cursor. There the value is the same one, whatever its path.
        self._place: tuple[int, ValuePath] | None = None
        self._slices = Slices(link, self._finish)
        self.list = StepList("Blame", self._step_row)
        self.list.chosen.connect(self._go_to)
        self._progress = QProgressBar(textVisible=False)
        self._slices.progressed.connect(self._progress.show)
        self._hint = hint("No step changed this value.")
        self.setLayout(column(self._progress, self.list, self._hint, margins=(GAP, 0, GAP, 0), gap=GAP // 2))
        self._progress.hide()
        self._hint.hide()

    @property
    def is_busy(self) -> bool:
        return self._slices.is_busy

    def show_path(self, shown: ValuePath) -> None:
        path, position = self._debugger.cursor.path, self._debugger.cursor.position
        assert path is not None
        ledger, subject = ledger_of(self._debugger.store, path), self._subject
        if ledger is not self._ledger or self._place != (position, shown):
            subject = subject_at(ledger, position, channel_of(path, str(shown[0])), shown[1:])
            subject = outermost(ledger, position, subject)
        if ledger is not self._ledger or subject != self._subject:
            self._ledger, self._subject, self._found, self._searched = ledger, subject, [], 0
            self._slices.cancel()
            self.list.show_items([], None)
        if self._slices.is_busy:
            return
        if self._searched < len(path.steps):
            self._slices.start(self._search(ledger))
        else:
            self._finish()

    def jump(self, direction: int) -> None:
        """To the next change, or with -1 to the previous one."""
        self._direction = direction
        if not self._slices.is_busy:
            self._finish()

    def _search(self, ledger: Ledger) -> Iterator[None]:
        span = range(self._searched, len(ledger.path.steps))
        self._progress.setRange(0, len(ledger.path.changes(self._subject.key, self._subject.namespace)))
        found = list(self._found)
        for done, some in enumerate(alterations(ledger, self._subject, span)):
            found += some
            self._progress.setValue(done)
            yield
        # Parallel subgraphs take their steps in any order.
        self._found, self._searched = sorted(found, key=lambda each: each.writer.position), span.stop

    def _finish(self) -> None:
        cursor, direction, self._direction = self._debugger.cursor, self._direction, 0
        if self._ledger is None or self._ledger.path is not cursor.path:
            return
        position = cursor.position
        reached = sum(each.writer.position <= position for each in self._found)
        self._progress.hide()
        self._hint.setVisible(not self._found)
        self.list.setVisible(bool(self._found))
        is_here = reached and position in (
            self._found[reached - 1].writer.position,
            self._found[reached - 1].landed,
        )
        self.list.show_items(self._found, reached - 1 if is_here else None)
        ahead = (
            each
            for each in self._found[:: direction or 1]
            if (each.writer.position - position) * direction > 0
        )
        if direction and (target := next(ahead, None)):
            self._go_to(target)

    def _go_to(self, alteration: Alteration) -> None:
        assert self._ledger is not None
        key, position = self._subject.key, alteration.writer.position
        value = self._ledger.state(position).get(key, ABSENT)
        self._place = position, (label_of(key), *located(value, alteration.selector))
        self._debugger.cursor.go_to(position)
        self.followed.emit(self._place[1])

    def _step_row(self, alteration: Alteration) -> StepRow:
        assert self._ledger is not None
        text = outcome_text(self._ledger, self._subject.key, alteration, self._debugger.mask)
        return StepRow(alteration.writer.position, tag_of(alteration.writer), alteration.effect, text)
