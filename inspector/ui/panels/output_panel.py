"""What the user's code printed, and its `custom` events, in order."""

from collections.abc import Iterator

from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from inspector.debugger.changes import Change
from inspector.debugger.event_log import LogEntry
from inspector.model.rendering import preview
from inspector.probe.protocol import Custom, Printed
from inspector.ui.link import Link
from inspector.ui.panels.log_feed import LogFeed
from inspector.ui.theme import GAP, SMALL, font, theme
from inspector.ui.widgets import column, hint

_MOST_LINES, _LONGEST_LINE = 5000, 1000
# More than this at once would stall the window, so only the end of a flood is shown.
_MOST_AT_ONCE, _MOST_ENTRIES_AT_ONCE = 40_000, 500


class OutputPanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._feed = LogFeed(link.debugger)
        self.text = QPlainTextEdit(readOnly=True, undoRedoEnabled=False, maximumBlockCount=_MOST_LINES)
        self.text.setProperty("look", "flat")
        self.text.setAccessibleName("Output")
        self.text.setFont(font(SMALL, monospace=True))
        self._hint = hint("What the graph's code prints, and its custom events, appear here.")
        self.setLayout(column(self.text, self._hint, margins=GAP))
        link.watch(self, Change.LOG | Change.CURSOR | Change.MASK, self._refresh)
        theme.changed.connect(self._recolour)

    def _recolour(self) -> None:
        self._feed.restart()
        self._link.invalidate(Change.LOG)

    def _refresh(self) -> None:
        is_new, entries = self._feed.take()
        if is_new:
            self.text.clear()
        bar = self.text.verticalScrollBar()
        follows = bar.value() == bar.maximum()
        cursor = QTextCursor(self.text.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for text, colour in reversed(list(self._newest_pieces(entries))):
            style = QTextCharFormat()
            style.setForeground(colour)
            if cursor.positionInBlock() > _LONGEST_LINE:
                cursor.insertBlock()
            cursor.insertText(text, style)
        cursor.endEditBlock()
        if follows:
            bar.setValue(bar.maximum())
        self.text.setVisible(not self.text.document().isEmpty())
        self._hint.setVisible(self.text.document().isEmpty())

    def _newest_pieces(self, entries: list[LogEntry]) -> Iterator[tuple[str, QColor]]:
        """Last first."""
        mask, room = self._debugger.mask, _MOST_AT_ONCE
        events = [entry.event for entry in entries if isinstance(entry.event, Printed | Custom)]
        for count, event in enumerate(reversed(events)):
            if room <= 0 or count == _MOST_ENTRIES_AT_ONCE:
                yield "… earlier output is in the log\n", QColor(theme.colours.faint)
                return
            if isinstance(event, Custom):
                value = preview(
                    self._debugger.workspace.values.decoder.decode(event.value), mask, width=_LONGEST_LINE
                )
                room -= len(value)
                yield f"{value}\n", QColor(theme.colours.text)
                yield f"custom · {event.node}  ", theme.node_colour(event.node)
            else:
                lines = mask.text(event.text)[-room:].split("\n")[-_MOST_ENTRIES_AT_ONCE * 2 :]
                room -= len(event.text) + 40 * len(lines)
                text = "\n".join(
                    line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…" for line in lines
                )
                yield text, QColor(theme.colours.warning if event.stream == "stderr" else theme.colours.text)
