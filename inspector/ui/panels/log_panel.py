"""The raw events of the thread's runs, with filters."""

from collections import deque
from collections.abc import Iterator
from datetime import datetime

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QHeaderView, QSplitter, QTableView, QWidget

from inspector.debugger.changes import Change
from inspector.debugger.debugger import Debugger
from inspector.debugger.event_log import MOST_ENTRIES, LogEntry
from inspector.debugger.raw_events import KINDS, kind_of, node_of, payload_of
from inspector.model.rendering import preview
from inspector.model.values import Value
from inspector.probe.description import short_name
from inspector.ui.link import Link
from inspector.ui.lists import Index
from inspector.ui.panels.log_feed import LogFeed
from inspector.ui.slices import Slices
from inspector.ui.theme import GAP, PADDING, SMALL, font, theme
from inspector.ui.values.value_tree import KeyRow, ValueTree
from inspector.ui.widgets import column, hint, plain_tooltip, row, search_box

_COLUMN_WIDTHS = (84, 96)
_ROW_HEIGHT = 22
_SEARCHED_WIDTH = 2000


class LogPanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._debugger = link.debugger
        self._feed = LogFeed(link.debugger)
        self._unsearched: deque[LogEntry] = deque()
        self._matches: list[LogEntry] = []
        self._slices = Slices(link, self._add_matches)
        self._slices.progressed.connect(self._add_matches)
        self.kinds = QComboBox()
        self.kinds.setAccessibleName("Kind of event")
        self.kinds.addItems(["all events", *KINDS])
        self.search = search_box("Filter by node or text")
        self.kinds.currentIndexChanged.connect(self._refilter)
        self.search.textChanged.connect(self._refilter)
        self.model = _Entries(link.debugger, self)
        self.table = _table(self.model)
        self.table.selectionModel().currentRowChanged.connect(self._show_entry)
        self.detail = ValueTree()
        self.detail.hide()
        self._split = QSplitter(Qt.Orientation.Vertical)
        self._split.setHandleWidth(1)
        for part in (self.table, self.detail):
            self._split.addWidget(part)
        self._split.setSizes([2000, 1000])
        self._hint = hint()
        page = column(
            row(self.kinds, self.search, margins=(GAP, 0, GAP, 0)), margins=(GAP, PADDING - 4, GAP, GAP)
        )
        page.addWidget(self._split, 1)
        page.addWidget(self._hint, 1)
        self.setLayout(page)
        link.watch(self, Change.LOG | Change.CURSOR | Change.MASK, self._refresh)

    def _refilter(self) -> None:
        self._feed.restart()
        self._refresh()

    def _refresh(self) -> None:
        is_new, entries = self._feed.take()
        if is_new:
            self._unsearched.clear()
            self.model.clear()
            self.detail.hide()
        kind = self.kinds.currentText() if self.kinds.currentIndex() else None
        entries = [each for each in entries if kind in (None, kind_of(each.event))]
        if text := self.search.text().casefold().strip():
            self._unsearched += entries
            self._slices.start(self._search_for(text))
        else:
            self._matches = entries
            self._add_matches()

    def _search_for(self, text: str) -> Iterator[None]:
        while self._unsearched:
            entry = self._unsearched.popleft()
            if text in self.model.searched_text(entry):
                self._matches.append(entry)
            yield

    def _add_matches(self) -> None:
        entries, self._matches = self._matches, []
        bar = self.table.verticalScrollBar()
        follows = bar.value() == bar.maximum()
        self.model.extend(entries)
        if follows:
            self.table.scrollToBottom()
        self._split.setVisible(bool(self.model.entries))
        self._hint.setVisible(not self.model.entries)
        is_filtered = self.search.text().strip() or self.kinds.currentIndex()
        self._hint.setText(
            "No event matches." if is_filtered else "The events of runs started in this window appear here."
        )

    def _show_entry(self, index: QModelIndex) -> None:
        self.detail.setVisible(index.isValid())
        if index.isValid():
            payload = self.model.payload(self.model.entries[index.row()])
            fields = payload if isinstance(payload, dict) else {"value": payload}
            self.detail.set_rows(
                [KeyRow(str(key), value) for key, value in fields.items()], self._debugger.mask
            )


class _Entries(QAbstractTableModel):
    def __init__(self, debugger: Debugger, parent: QWidget) -> None:
        super().__init__(parent)
        self._debugger = debugger
        self.entries: list[LogEntry] = []

    def clear(self) -> None:
        self.beginResetModel()
        self.entries = []
        self.endResetModel()

    def extend(self, entries: list[LogEntry]) -> None:
        if entries:
            self.beginInsertRows(QModelIndex(), len(self.entries), len(self.entries) + len(entries) - 1)
            self.entries += entries
            self.endInsertRows()
        if (surplus := len(self.entries) - MOST_ENTRIES) > 0:
            self.beginRemoveRows(QModelIndex(), 0, surplus - 1)
            del self.entries[:surplus]
            self.endRemoveRows()

    def payload(self, entry: LogEntry) -> Value:
        return payload_of(entry.event, self._debugger.workspace.values.decoder)

    def searched_text(self, entry: LogEntry) -> str:
        payload = preview(self.payload(entry), self._debugger.mask, width=_SEARCHED_WIDTH)
        return f"{node_of(entry.event)} {payload}".casefold()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.entries)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(_COLUMN_WIDTHS) + 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        entry, roles = self.entries[index.row()], Qt.ItemDataRole
        node = node_of(entry.event)
        if role == roles.DisplayRole:
            if index.column() == 2:
                return preview(self.payload(entry), self._debugger.mask)
            return short_name(node) if index.column() else kind_of(entry.event)
        if role == roles.ForegroundRole:
            return (QColor(theme.colours.muted), theme.node_colour(node), QColor(theme.colours.text))[
                index.column()
            ]
        if role == roles.ToolTipRole:
            return plain_tooltip(
                f"{datetime.fromtimestamp(entry.time).time().isoformat('milliseconds')}  {node}"
            )
        return None


def _table(model: _Entries) -> QTableView:
    table = QTableView(showGrid=False, wordWrap=False)
    table.setTabKeyNavigation(False)
    table.setAccessibleName("Events")
    table.setModel(model)
    table.setFont(font(SMALL))
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    table.horizontalHeader().setStretchLastSection(True)
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
    for header in (table.horizontalHeader(), table.verticalHeader()):
        header.hide()
    for index, width in enumerate(_COLUMN_WIDTHS):
        table.setColumnWidth(index, width)
    return table
