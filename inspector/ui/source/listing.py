"""Python source with line numbers and some of its lines marked."""

import time
from collections.abc import Iterable, Iterator

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QTextBlock, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from inspector.ui.source.code_edit import CodeEdit, Run
from inspector.ui.source.python_syntax import python_runs
from inspector.ui.theme import GAP, theme

_LINES_ABOVE = 3
_LINES_COLOURED_AT_ONCE = 80
_SLICE_SECONDS = 0.004


class Listing(CodeEdit):
    def __init__(self) -> None:
        super().__init__()
        # Lines are counted from 0.
        self.marked = range(0)
        self._source = ""
        self._runs: dict[int, list[Run]] = {}
        self._unread: Iterator[tuple[int, list[Run]]] = iter(())
        self._reader = QTimer(self, interval=0)
        self._reader.timeout.connect(self._read_on)
        self._gutter = _Gutter(self)
        self.setReadOnly(True)
        self.setProperty("look", "flat")
        self.setAccessibleName("Source")
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.updateRequest.connect(self._gutter.refresh)

    def show_lines(self, source: str, marked: range) -> None:
        self.marked = marked
        if source != self._source:
            self._source, self._runs = source, {}
            # Qt would start a line at a paragraph separator, and Python does not.
            self.setPlainText(source.replace("\N{PARAGRAPH SEPARATOR}", " "))
            self._unread = enumerate(python_runs(source))
            self._reader.start()
            self._fit_gutter()
        if marked.start not in self._runs:
            # Reading from the top takes a second in a long file, so the marked lines go first.
            lines = source.split("\n")[marked.start : marked.start + _LINES_COLOURED_AT_ONCE]
            self._runs.update(enumerate(python_runs("\n".join(lines)), marked.start))
        first = min(marked.start, self.blockCount() - 1)
        self.setTextCursor(QTextCursor(self.document().findBlockByNumber(first)))
        self.verticalScrollBar().setValue(first - _LINES_ABOVE)
        self.recolour()
        self.viewport().update()

    def runs(self, line: int, text: str) -> Iterable[Run]:
        return self._runs.get(line, ())

    def band(self, block: QTextBlock, width: int) -> QRect:
        """The strip of the view that a line takes."""
        rect = self.blockBoundingGeometry(block).translated(self.contentOffset()).toRect()
        return QRect(0, rect.y(), width, rect.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for block in self.blocks_in_view():
                if block.blockNumber() in self.marked:
                    painter.fillRect(self.band(block, self.width()), QColor(theme.colours.accent_soft))
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_gutter()

    def _fit_gutter(self) -> None:
        width = self.fontMetrics().horizontalAdvance(str(max(self.blockCount(), 10))) + 2 * GAP
        self.setViewportMargins(width, 0, 0, 0)
        view = self.viewport().geometry()
        self._gutter.setGeometry(view.x() - width, view.y(), width, view.height())

    def _read_on(self) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        in_view = {block.blockNumber() for block in self.blocks_in_view()}
        is_stale = False
        for line, runs in self._unread:
            is_stale |= line in in_view and runs != self._runs.get(line)
            self._runs[line] = runs
            if time.monotonic() > deadline:
                break
        else:
            self._reader.stop()
        if is_stale:
            self.recolour()


class _Gutter(QWidget):
    def __init__(self, listing: Listing) -> None:
        super().__init__(listing)
        self._listing = listing

    def refresh(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, listing = theme.colours, self._listing
        with QPainter(self) as painter:
            painter.setFont(listing.font())
            for block in listing.blocks_in_view():
                band = listing.band(block, self.width())
                if is_marked := block.blockNumber() in listing.marked:
                    painter.fillRect(band, QColor(colours.accent_soft))
                    painter.fillRect(0, band.y(), 2, band.height(), QColor(colours.accent))
                painter.setPen(QColor(colours.accent if is_marked else colours.faint))
                number = str(block.blockNumber() + 1)
                painter.drawText(band.adjusted(0, 0, -GAP, 0), Qt.AlignmentFlag.AlignRight, number)
