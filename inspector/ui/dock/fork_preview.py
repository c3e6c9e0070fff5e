"""What a fork would start from, and what it would run first."""

from collections import Counter
from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from inspector.debugger.forks import Preview
from inspector.model.diff import ABSENT, same
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.protocol import Reuse
from inspector.ui.dock.reuse import MEANINGS
from inspector.ui.theme import GAP, SMALL, font
from inspector.ui.values.diff_view import DiffView
from inspector.ui.widgets import column, hint, label, restyle

_SIDE_EFFECTS = "Tools run for real, and the Store is not rewound."


class ForkPreviewView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.next = label(face=font(bold=True), wrap=True)
        self.diff = DiffView(margin=0)
        self.notes = label(look="muted", face=font(SMALL), wrap=True)
        self.message = hint()
        self._notes: tuple[str, ...] = ()
        self._reuse: Reuse = "off"
        page = column(self.next, self.notes, gap=GAP - 2)
        page.insertWidget(1, self.diff, 1)
        page.addWidget(self.message, 1)
        self.setLayout(page)

    def show_waiting(self, text: str) -> None:
        self._say(text, "muted")

    def show_problem(self, text: str) -> None:
        self._say(text[:400], "danger")

    def show_preview(self, before: Mapping[str, Value], preview: Preview, mask: Mask) -> None:
        self._say("", "muted")
        nodes = ", ".join(
            f"{node} ×{times}" if times > 1 else node for node, times in Counter(preview.next).items()
        )
        self.next.setText(f"Runs next: {nodes[:200]}" if nodes else "Nothing more runs in this graph.")
        changed = [key for key, value in preview.state.items() if not same(before.get(key, ABSENT), value)]
        old, new = (
            {key: side[key] for key in changed or preview.state if key in side}
            for side in (before, preview.state)
        )
        self.diff.show_diff(old, new, mask)
        self._notes = preview.notes
        self.show_reuse(self._reuse)

    def show_reuse(self, reuse: Reuse) -> None:
        self._reuse = reuse
        self.notes.setText(" ".join((*self._notes, MEANINGS[reuse], _SIDE_EFFECTS)))

    def _say(self, text: str, look: str) -> None:
        self.message.setText(text)
        restyle(self.message, "look", look)
        self.message.setVisible(bool(text))
        for part in (self.next, self.diff, self.notes):
            part.setVisible(not text)
