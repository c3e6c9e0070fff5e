"""A monospace text area that colours only the lines in view, so that a long text costs no more."""

from collections.abc import Iterable, Iterator

from PySide6.QtGui import QColor, QResizeEvent, QTextBlock, QTextCursor
from PySide6.QtWidgets import QTextEdit

from inspector.ui.forms.text_area import TextArea
from inspector.ui.theme import SMALL, font, theme

# The start and end of some characters in a line, and their kind in `syntax_colours`.
Run = tuple[int, int, str]

COLOURED_COLUMNS = 1000


def syntax_colours() -> dict[str, str]:
    colours = theme.colours
    return {
        "keyword": colours.nodes[0],
        "builtin": colours.nodes[1],
        "name": colours.accent,
        "string": colours.success,
        "number": colours.warning,
        "comment": colours.muted,
    }


def qt_length(text: str) -> int:
    """Qt counts in UTF-16, where an emoji takes two places."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class CodeEdit(TextArea):
    def __init__(self) -> None:
        super().__init__()
        self.setFont(font(SMALL, monospace=True))
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance("    "))
        self.verticalScrollBar().valueChanged.connect(self.recolour)
        self.textChanged.connect(self.recolour)
        theme.changed.connect(self.recolour)

    def runs(self, line: int, text: str) -> Iterable[Run]:
        """What to colour in a line, counted from 0."""
        return ()

    def marks(self) -> list[QTextEdit.ExtraSelection]:
        """What to show on top of the colours."""
        return []

    def recolour(self) -> None:
        selections, colours = [], syntax_colours()
        for block in self.blocks_in_view():
            text, origin = block.text()[:COLOURED_COLUMNS], block.position()
            for start, end, kind in self.runs(block.blockNumber(), text):
                selection = self.mark(origin + qt_length(text[:start]), origin + qt_length(text[:end]))
                selection.format.setForeground(QColor(colours[kind]))
                selections.append(selection)
        self.setExtraSelections(selections + self.marks())

    def mark(self, start: int, end: int) -> QTextEdit.ExtraSelection:
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        selection = QTextEdit.ExtraSelection()
        selection.cursor = cursor
        return selection

    def blocks_in_view(self) -> Iterator[QTextBlock]:
        block = self.firstVisibleBlock()
        for _ in range(self.viewport().height() // self.fontMetrics().height() + 2):
            if block.isValid():
                yield block
                block = block.next()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.recolour()
