"""Runs one node with today's code, and shows what it does beside what it did."""

from collections import Counter

from PySide6.QtWidgets import QComboBox, QStackedWidget

from inspector.debugger.changes import Change
from inspector.debugger.trial import Candidate, Effect, Trial, candidates, recorded_effect
from inspector.model.diff import ABSENT, same
from inspector.model.errors import UserError
from inspector.model.rendering import preview
from inspector.model.secrets import Mask
from inspector.probe.description import short_name
from inspector.ui.dock.requested_card import RequestedCard
from inspector.ui.dock.reuse import ReuseSwitch
from inspector.ui.link import Link
from inspector.ui.source.failure_view import FailureView
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.values.diff_view import DiffView
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, hint, label, restyle, row

_HEIGHT, _WIDEST_CHOICE = 216, 260
_CAVEAT = "Tools run for real, and nothing is kept."


class TrialCard(RequestedCard):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._candidates: list[Candidate] = []
        self._trial: Trial | None = None
        self._then: Effect | None = None
        self.now: Effect | None = None
        # The import that `now` came from.
        self._tried_with: object = None
        self.setFixedHeight(_HEIGHT)
        self.tasks = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.tasks.setAccessibleName("Node")
        self.tasks.setMaximumWidth(_WIDEST_CHOICE)
        self.tasks.activated.connect(lambda: link.attempt(self._choose))
        self.verdict = ElidedLabel(face=font(SMALL, bold=True))
        self.main = button("Try it", lambda: link.attempt(self._start_or_cancel), "primary")
        self.setFocusProxy(self.main)
        self.before, self.after = ElidedLabel(face=font(SMALL)), ElidedLabel(face=font(SMALL))
        self.diff, self.failure, self._nothing = DiffView(margin=0), FailureView(), hint()
        self._pages = QStackedWidget()
        for each in (self.diff, self.failure, self._nothing):
            self._pages.addWidget(each)
        title, close = label("Try", face=font(bold=True)), button("Close", self.closed.emit)
        sides = row()
        for side in (self.before, self.after):
            sides.addWidget(side, 1)
        page = column(
            row(title, self.tasks, self.verdict, STRETCH, close, self.main),
            sides,
            row(ElidedLabel(_CAVEAT, "muted", font(SMALL)), STRETCH, ReuseSwitch(link)),
            margins=(PADDING, GAP + 2, PADDING - 4, GAP),
            gap=GAP - 2,
        )
        page.insertWidget(2, self._pages, 1)
        self.setLayout(page)
        link.watch(self, Change.GRAPH | Change.MASK, self._show)

    def begin(self, selected: str | None, *, again: bool) -> None:
        """Asking `again` for what is already shown runs it."""
        offered = candidates(self._debugger, selected)
        if not offered:
            raise UserError("No node ran at this step. Go to a later one, or select a node on the canvas.")
        if again and offered == self._candidates:
            self._start()
            return
        self._candidates = offered
        self.tasks.clear()
        self.tasks.addItems([each.title for each in offered])
        self._choose()

    def cancel(self) -> None:
        if self._trial:
            self._trial.cancel()
            self._trial = None
            self._show()

    @property
    def _import(self) -> object:
        code = self._debugger.code
        return code and code.loaded and code.loaded.fingerprints

    def _choose(self) -> None:
        self.cancel()
        self._then = recorded_effect(self._debugger, self._candidates[self.tasks.currentIndex()])
        self.now = None
        self._show()

    def _start_or_cancel(self) -> None:
        if self._trial:
            self.cancel()
        else:
            self._start()

    def _start(self) -> None:
        if self._trial is None:
            self._trial = Trial(self._debugger, self._candidates[self.tasks.currentIndex()], self._on_done)
            self._show()

    def _on_done(self, effect: Effect) -> None:
        self._trial, self.now, self._tried_with = None, effect, self._import
        self._show()

    def _show(self) -> None:
        then, now, mask = self._then, self.now, self._debugger.mask
        self.main.setText("Cancel" if self._trial else "Try again" if now else "Try it")
        text, look = self._verdict()
        self.verdict.setText(text)
        restyle(self.verdict, "look", look)
        self.before.setText(f"Then: {_ending(then, mask)}" if then else "It has not run here.")
        self.after.setText(f"Now: {_ending(now, mask)}" if now else "")
        shown = now or then
        if shown and shown.failure:
            self.failure.show_failure(shown.failure, mask)
            self._pages.setCurrentWidget(self.failure)
        elif shown and (shown.writes or (then and then.writes)):
            old = then.writes if then else ABSENT
            self.diff.show_diff(old, shown.writes, mask, side_by_side=True, ignore_volatile=True)
            self._pages.setCurrentWidget(self.diff)
        else:
            self._nothing.setText("No writes." if shown else "Try it to see what it would write.")
            self._pages.setCurrentWidget(self._nothing)

    def _verdict(self) -> tuple[str, str]:
        then, now = self._then, self.now
        if self._trial:
            return "Running…", "muted"
        if now is None:
            return "on its old input, with today's code", "muted"
        if self._tried_with != self._import:
            return "The code has changed since.", "warning"
        if now.failure:
            return "It fails.", "danger"
        if then is None or then.failure:
            return ("It no longer fails." if then else ""), "success"
        differences = {
            "writes": not same(then.writes, now.writes, ignore_volatile=True),
            "routes": Counter(then.routes) != Counter(now.routes),
            "questions": not same(then.asked, now.asked),
        }
        named = " and ".join(name for name, differs in differences.items() if differs)
        return (f"Its {named} differ.", "warning") if named else ("The same as then.", "success")


def _ending(effect: Effect, mask: Mask) -> str:
    if effect.failure:
        return mask.text(effect.failure.summary)
    if effect.asked:
        return f"asks {preview(effect.asked[0], mask)}"
    times = Counter(short_name(node) for node in effect.routes)
    routes = ", ".join(f"{node} ×{number}" if number > 1 else node for node, number in times.items())
    return f"on to {routes}" if routes else "no node follows"
