"""One row for each input of a list."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from inspector.debugger.batch import Batch, Entry
from inspector.debugger.debugger import Debugger
from inspector.model.inputs import input_title
from inspector.model.rendering import duration
from inspector.ui.forms.keys import ENTER_KEYS
from inspector.ui.lists import Index
from inspector.ui.status import status_colour
from inspector.ui.theme import SMALL, font, theme
from inspector.ui.widgets import plain_tooltip

# A width in pixels, or a share of what is left.
_COLUMNS: dict[str, float] = {
    "Line": 52,
    "Input": 0.29,
    "Status": 76,
    "Path": 0.27,
    "Findings": 0.12,
    "Time": 66,
    "Tokens": 66,
    "Result": 62,
    "Differences": 0.32,
}
_NAMES = tuple(_COLUMNS)
_FIGURES = ("Time", "Tokens")
_ROW_HEIGHT = 24
_MOST_COMPLAINTS = 12


class InputsTable(QTableView):
    chosen = Signal(object)

    def __init__(self, debugger: Debugger) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.rows = _Rows(debugger, self)
        self.setModel(self.rows)
        self.setAccessibleName("Inputs")
        self.setTabKeyNavigation(False)
        self.setFont(font(SMALL))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setFont(font(SMALL))
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.verticalHeader().hide()
        self.clicked.connect(self._choose)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            # They move the cursor through the opened thread.
            event.ignore()
            return
        super().keyPressEvent(event)
        if self.currentIndex().row() != before or event.key() in ENTER_KEYS:
            self._choose(self.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        left = max(self.viewport().width() - sum(width for width in _COLUMNS.values() if width > 1), 0)
        for index, width in enumerate(_COLUMNS.values()):
            self.setColumnWidth(index, int(width if width > 1 else width * left))

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.rows.entries[index.row()])


class _Rows(QAbstractTableModel):
    def __init__(self, debugger: Debugger, parent: QTableView) -> None:
        super().__init__(parent)
        self._debugger = debugger
        self._batch: Batch | None = None
        self.entries: list[Entry] = []

    def show_entries(self, batch: Batch, entries: list[Entry]) -> None:
        if batch is self._batch and entries[: len(self.entries)] == self.entries:
            if len(entries) > len(self.entries):
                self.beginInsertRows(QModelIndex(), len(self.entries), len(entries) - 1)
                self.entries = entries
                self.endInsertRows()
        else:
            self.beginResetModel()
            self._batch, self.entries = batch, entries
            self.endResetModel()

    def cell(self, row: int, name: str) -> tuple[str, str]:
        """Its text, and the name of a theme colour."""
        entry, mask = self.entries[row], self._debugger.mask
        result = entry.result
        if name == "Line":
            return str(entry.case.line), "muted"
        if name == "Input":
            return input_title(entry.case.input, mask), "text"
        if name == "Status" and self._batch:
            status = self._batch.status_of(entry)
            return status, status_colour(status)
        if result is None:
            return "", "text"
        has_fault = any(each.certainty == "fault" for each in result.findings)
        return {
            "Path": (result.route, "text"),
            "Findings": (result.kinds, "danger" if has_fault else "warning"),
            "Time": ("" if result.seconds is None else duration(result.seconds), "muted"),
            "Tokens": ("–" if result.tokens is None else f"{result.tokens:,}", "muted"),
            "Result": (entry.verdict, "success" if entry.passed else "danger"),
            "Differences": ("\n".join(result.complaints(mask)[:_MOST_COMPLAINTS]), "text"),
        }[name]

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(_NAMES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(_NAMES[section])
        return _NAMES[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        name, roles = _NAMES[index.column()], Qt.ItemDataRole
        if role == roles.TextAlignmentRole:
            return _alignment(name)
        if role == roles.FontRole:
            return font(SMALL, bold=name == "Result")
        if role not in (roles.DisplayRole, roles.ForegroundRole, roles.ToolTipRole):
            return None
        text, shade = self.cell(index.row(), name)
        if role == roles.DisplayRole:
            return "; ".join(text[:500].splitlines())
        return plain_tooltip(text) if role == roles.ToolTipRole else QColor(getattr(theme.colours, shade))


def _alignment(name: str) -> Qt.AlignmentFlag:
    align = Qt.AlignmentFlag
    side = (
        align.AlignRight
        if name in _FIGURES
        else align.AlignHCenter
        if name in ("Line", "Result")
        else align.AlignLeft
    )
    return side | align.AlignVCenter
