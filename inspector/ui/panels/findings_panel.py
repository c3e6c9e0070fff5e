"""The findings of the cursor's branch."""

from dataclasses import replace

from PySide6.QtWidgets import QProgressBar, QWidget

from inspector.debugger.changes import Change
from inspector.model.finding import Finding
from inspector.model.rendering import count
from inspector.ui.link import Link
from inspector.ui.panels.finding_card import FindingCard
from inspector.ui.panels.findings_search import FindingsSearch
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, clear, column, hint, label, row, scrolled

_CARDS_A_PAGE = 12


class FindingsPanel(QWidget):
    def __init__(self, link: Link, search: FindingsSearch) -> None:
        super().__init__()
        self._link, self._debugger, self._findings = link, link.debugger, link.debugger.findings
        self.cards: list[FindingCard] = []
        self._listed: object = None
        self._limit = _CARDS_A_PAGE
        self.summary = ElidedLabel(face=font(bold=True))
        self.show_muted = button("", self._show, "quiet")
        self.show_muted.setCheckable(True)
        self.progress = QProgressBar(textVisible=False)
        self.limitation, self.empty = label("", "muted", font(SMALL), wrap=True), hint()
        self._more = button("Show more", self._show_more)
        self._list, content = column(gap=GAP + 2), QWidget()
        content.setLayout(
            column(self._list, row(STRETCH, self._more, STRETCH), STRETCH, margins=(PADDING, 0, PADDING, GAP))
        )
        self._area = scrolled(content, "Findings")
        top = column(
            row(self.summary, STRETCH, self.show_muted),
            self.progress,
            self.limitation,
            margins=(PADDING, GAP + 4, PADDING, 0),
        )
        layout = column(top)
        for page in (self._area, self.empty):
            layout.addWidget(page, 1)
        self.setLayout(layout)
        search.progressed.connect(self._show_progress)
        link.watch(self, Change.FINDINGS | Change.CURSOR | Change.RUN | Change.MASK, self._show)

    def _show_progress(self) -> None:
        if self.isVisible():
            self._show_status()

    def _show_status(self) -> None:
        shown, progress = self._findings.shown, self._findings.progress
        faults = sum(each.certainty == "fault" for each in shown)
        totals = [
            count(number, noun)
            for number, noun in ((faults, "fault"), (len(shown) - faults, "suspect"))
            if number
        ]
        self.summary.setText(", ".join(totals))
        self.progress.setVisible(progress is not None and not self._debugger.runs.active)
        if progress:
            self.progress.setMaximum(progress[1])
            self.progress.setValue(progress[0])
        self.limitation.setText(self._findings.limitation)
        self.limitation.setVisible(bool(self._findings.limitation))
        if self._debugger.cursor.step is None:
            self.empty.setText(
                "Run the graph. Lost writes, dropped keys, stuck loops and the like appear here as it goes."
            )
        elif progress or self._debugger.runs.active:
            self.empty.setText("No findings so far.")
        else:
            self.empty.setText("No findings on this branch.")

    def _show(self) -> None:
        shown, muted = self._findings.shown, self._findings.muted
        self.show_muted.setText(f"{len(muted)} muted")
        self.show_muted.setVisible(bool(muted))
        entries = [(each, False) for each in shown] + [
            (each, True) for each in muted if self.show_muted.isChecked()
        ]
        self._more.setVisible(len(entries) > self._limit)
        entries = entries[: self._limit]
        # A finding that merely repeats keeps its card, and the button under the pointer.
        listed = self._debugger.mask, [(_once(finding), is_muted) for finding, is_muted in entries]
        if listed != self._listed:
            self._listed = listed
            clear(self._list)
            self.cards = [
                FindingCard(self._link, finding, is_muted=is_muted) for finding, is_muted in entries
            ]
            for card in self.cards:
                self._list.addWidget(card)
        for card, (finding, _) in zip(self.cards, entries, strict=True):
            card.show_times(finding)
        self._area.setVisible(bool(entries))
        self.empty.setVisible(not entries)
        self._show_status()

    def _show_more(self) -> None:
        self._limit += _CARDS_A_PAGE
        self._show()


def _once(finding: Finding) -> Finding:
    return replace(finding, positions=(), lost_at=())
