"""One finding: what happened, the evidence, where in the code, and what to do."""

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from inspector.debugger import abilities as can
from inspector.findings.wording import named
from inspector.model.finding import Finding
from inspector.model.secrets import Mask
from inspector.probe.description import short_name
from inspector.ui.link import Link
from inspector.ui.source.link import editor_link, place_label
from inspector.ui.theme import GAP, PADDING, SMALL, font, theme
from inspector.ui.values.diff_blocks import NEUTRAL, REMOVED, Block, Side
from inspector.ui.values.diff_text import Piece
from inspector.ui.widgets import STRETCH, button, column, frame, label, row

_VALUE_WIDTH = 150
_INSET = GAP // 2


class FindingCard(QFrame):
    def __init__(self, link: Link, finding: Finding, *, is_muted: bool) -> None:
        super().__init__()
        self._link, self._debugger, self.finding = link, link.debugger, finding
        tone = "muted" if is_muted else "danger" if finding.certainty == "fault" else "warning"
        self.setProperty("look", "card" if is_muted else f"{tone}-note")
        self.setAccessibleName(finding.title)
        mask = self._debugger.mask
        self.certainty = label("", "muted", font(SMALL))
        self.message = label(mask.text(finding.message), "muted" if is_muted else "", wrap=True)
        self.evidence = EvidenceRows(finding, mask)
        mute = button(
            "Unmute" if is_muted else "Mute",
            lambda: link.attempt(lambda: self._debugger.findings.set_muted(finding, not is_muted)),
            "link",
            "" if is_muted else "Hide it for this graph, here and in `graph-inspector check`",
        )
        title = row(label(finding.title, tone, font(bold=True)), self.certainty, STRETCH, mute)
        layout = column(title, self.message, margins=(PADDING - 2, GAP + 2, PADDING - 2, PADDING - 4))
        self.setLayout(layout)
        self.fork = button(
            "Edit and fork", self._edit, tip="Change the state at that step, and run on from there"
        )
        self.show_times(finding)
        if is_muted:
            return
        if finding.evidence:
            layout.addWidget(frame("card", column(self.evidence, margins=(_INSET, _INSET, _INSET, 0))))
        layout.addWidget(label(f"Fix: {mask.text(finding.fix)}", wrap=True))
        if finding.source and not self._debugger.graphs.has_file(finding.source.path):
            layout.addWidget(place_label(finding.source.path, finding.source.first_line))
        elif finding.source:
            problem = label("", "danger", font(SMALL), wrap=True)
            problem.hide()
            layout.addLayout(
                row(editor_link(finding.source.path, finding.source.first_line, problem), STRETCH)
            )
            layout.addWidget(problem)
        buttons = [
            button("Go to step", self._go_to_step, tip="Press again for the next time that it happened")
        ]
        if key := self._state_key():
            watchpoints = self._debugger.watchpoints
            buttons.append(
                button("Break on write", lambda: link.attempt(lambda: watchpoints.break_on_write(key)))
            )
        for each in (*buttons, self.fork):
            each.setFont(font(SMALL))
        layout.addLayout(row(*buttons, self.fork, STRETCH, gap=GAP - 2))

    def show_times(self, finding: Finding) -> None:
        """The same finding, which may have happened again."""
        self.finding, times = finding, len(finding.positions)
        self.certainty.setText(f"{finding.certainty} · {times:,} times" if times > 1 else finding.certainty)
        self.fork.setEnabled(can.fork(self._debugger))

    def _state_key(self) -> str | None:
        """A key that was dropped is in no state."""
        return None if self.finding.kind == "dropped-key" else self.finding.key

    def _go_to_step(self) -> None:
        positions, here = self.finding.positions, self._debugger.cursor.position
        self._go_to(
            positions[(positions.index(here) + 1) % len(positions)] if here in positions else positions[0]
        )

    def _go_to(self, position: int) -> None:
        self._debugger.go_to(position)
        if key := self._state_key():
            self._link.show_value((key,))

    def _edit(self) -> None:
        self._go_to(self.finding.positions[0])
        step, key = self._debugger.cursor.step, self._state_key()
        self._link.edit_requested.emit((key,) if step and key in self._debugger.store.state(step) else ())


class EvidenceRows(QWidget):
    """Each value with whose it is. Those that were lost are struck through."""

    def __init__(self, finding: Finding, mask: Mask) -> None:
        super().__init__()
        self.sides = [
            Side(
                REMOVED if each.is_lost else NEUTRAL,
                [Piece(finding.preview(each, mask, _VALUE_WIDTH))],
                (
                    mask.text(f"{short_name(named(each.node))} · {each.label}" if each.node else each.label),
                    each.node,
                ),
                each.is_lost,
            )
            for each in finding.evidence
        ]
        self.setAccessibleName("; ".join(side.pieces[0].text for side in self.sides))
        self._lay_out()
        theme.changed.connect(self._lay_out)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._block.paint(painter, event.rect())

    def _lay_out(self) -> None:
        self._block = Block("", self.sides, self.width(), side_by_side=False, is_line=True)
        self.setFixedHeight(self._block.height)
