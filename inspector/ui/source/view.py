"""The source of a node."""

import tokenize
from dataclasses import replace
from pathlib import PureWindowsPath

from PySide6.QtWidgets import QWidget

from inspector.model.secrets import Mask
from inspector.probe.description import SourceSpan
from inspector.ui.source.link import editor_link, place_label
from inspector.ui.source.listing import Listing
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, clear, column, frame, hint, label, row

_UNREADABLE = (OSError, SyntaxError, ValueError)


def is_unchanged(path: str, recorded: str) -> bool:
    """Recorded text always ends with a line break."""
    try:
        return _read(path).removesuffix("\n") == recorded.removesuffix("\n")
    except _UNREADABLE:
        return False


class SourceView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: object = None
        self.listing = Listing()
        self.note = hint()
        self.problem = label(look="danger", face=font(SMALL), wrap=True)
        self._heading = row()
        self._bar = frame("bar", column(self._heading, self.problem, margins=(PADDING, GAP, PADDING, GAP)))
        layout = column(self._bar, gap=0)
        layout.addWidget(self.listing, 1)
        layout.addWidget(self.note, 1)
        self.setLayout(layout)
        self.show_note("Select a node to see its source.")

    def show_note(self, text: str) -> None:
        """Say something in place of any source."""
        self._shown = None
        self.note.setText(text)
        self._show(has_source=False)

    def show_span(
        self,
        span: SourceSpan,
        mask: Mask = Mask(),  # noqa: B008
        recorded: str | None = None,
        *,
        is_local: bool = True,
    ) -> None:
        """Shows the `recorded` text, or else the file as it is. Only a local file is read or linked."""
        name = PureWindowsPath(span.path).name
        if recorded is None and not is_local:
            self.show_note(f"The code in {name} was not recorded.")
            return
        try:
            source = _read(span.path) if recorded is None else recorded
        except _UNREADABLE as error:
            self.show_note(f"Cannot read {span.path}: {getattr(error, 'strerror', None) or error}.")
            return
        if self._shown == (span, source, mask):
            return
        self._shown = span, source, mask
        first, last = span.first_line, span.last_line
        clear(self._heading)
        lines = label(f"lines {first}–{last}" if last > first else f"line {first}", "muted", font(SMALL))
        place = editor_link(span.path, first, self.problem) if is_local else place_label(span.path, first)
        self._heading.addLayout(row(place, STRETCH, lines))
        self._show(has_source=True)
        self.listing.show_lines(_masked(source, mask), range(max(first - 1, 0), last))

    def _show(self, *, has_source: bool) -> None:
        self.problem.hide()
        self.note.setVisible(not has_source)
        self._bar.setVisible(has_source)
        self.listing.setVisible(has_source)


def _read(path: str) -> str:
    with tokenize.open(path) as file:
        return file.read()


def _masked(source: str, mask: Mask) -> str:
    """A secret of several lines is hidden line by line, so that the lines keep their numbers."""
    lines = [line.strip() for secret in mask.known for line in secret.splitlines()]
    return replace(mask, known=frozenset()).knowing(lines).text(source)
