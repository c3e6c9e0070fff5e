"""A list of two-line rows, as graphs, threads, the inbox and the palette use."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from inspector.ui.forms.keys import ENTER_KEYS
from inspector.ui.theme import BODY, GAP, RADIUS, SMALL, font, theme
from inspector.ui.widgets import plain_tooltip

Index = QModelIndex | QPersistentModelIndex

_DOT = 4
_ONE_LINE, _TWO_LINES = 30, 50


class Row(NamedTuple):
    title: str
    detail: str = ""
    # The name of a theme colour, for a dot before the title.
    dot: str = ""
    tip: str = ""


class RowList(QListView):
    """Only rows in view are described. `chosen` follows the user's selection, never `show_items`."""

    chosen = Signal(object)
    entered_on = Signal(object)

    def __init__(self, name: str, describe: Callable[[Any], Row], *, two_lines: bool) -> None:
        super().__init__()
        self.items: Sequence[Any] = ()
        self.describe = describe
        self.row_height = _TWO_LINES if two_lines else _ONE_LINE
        self._model = _Model(self)
        self._is_filling = False
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().selectionChanged.connect(self._on_selection)

    @property
    def selected(self) -> Any:
        return next((self.items[index.row()] for index in self.selectedIndexes()), None)

    def show_items(self, items: Sequence[Any], selected: int | None) -> None:
        self._is_filling = True
        if items != self.items:
            scrolled_to = self.verticalScrollBar().value()
            self._model.beginResetModel()
            self.items = items
            self._model.endResetModel()
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled_to)
        if selected is None:
            self.clearSelection()
        elif self.selected is not self.items[selected]:
            self.setCurrentIndex(self._model.index(selected))
        self._is_filling = False
        self.viewport().update()

    def rect_of(self, row: int) -> QRect:
        return self.visualRect(self._model.index(row))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS and self.currentIndex().isValid():
            self.setCurrentIndex(self.currentIndex())
            if not event.isAutoRepeat():
                self.entered_on.emit(self.items[self.currentIndex().row()])
        else:
            super().keyPressEvent(event)

    def _on_selection(self) -> None:
        if not self._is_filling and self.selected is not None:
            self.chosen.emit(self.selected)


class _Model(QAbstractListModel):
    def __init__(self, view: RowList) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self._view.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._view.describe(self._view.items[index.row()]).title
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tooltip(self._view.describe(self._view.items[index.row()]).tip)
        return None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: RowList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self._view.row_height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, colours = self._view.describe(self._view.items[index.row()]), theme.colours
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        has_focus = bool(
            option.state & QStyle.StateFlag.State_HasFocus
            and option.state & QStyle.StateFlag.State_KeyboardFocusChange
        )
        box = option.rect.adjusted(1, 1, -1, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours.accent) if has_focus else Qt.PenStyle.NoPen)
        if is_selected or has_focus or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(QColor(colours.accent_soft if is_selected else colours.hover))
            painter.drawRoundedRect(box, RADIUS - 1, RADIUS - 1)
        text = box.adjusted(GAP + 1, 0, -GAP, 0)
        two_lines = self._view.row_height == _TWO_LINES
        first = QRect(text.left(), text.top() + 6, text.width(), 20) if two_lines else QRect(text)
        if row.dot:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(getattr(colours, row.dot)))
            painter.drawEllipse(first.left(), first.center().y() - _DOT + 1, 2 * _DOT, 2 * _DOT)
            first.setLeft(first.left() + 2 * GAP)
        if two_lines:
            draw_text(painter, first.translated(0, 18), row.detail, font(SMALL), colours.muted)
        elif row.detail:
            draw_text(painter, first, row.detail, font(SMALL), colours.muted, Qt.AlignmentFlag.AlignRight)
            first.setWidth(first.width() - QFontMetrics(font(SMALL)).horizontalAdvance(row.detail) - GAP)
        shade = colours.accent if is_selected and not two_lines else colours.text
        draw_text(painter, first, row.title, font(BODY, bold=is_selected), shade)
        painter.restore()


def draw_text(
    painter: QPainter,
    box: QRect,
    text: str,
    face: QFont,
    colour: str,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> int:
    """On one line, shortened to fit. Gives the width that it took."""
    painter.setFont(face)
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(
        " ".join(text[:300].split()), Qt.TextElideMode.ElideRight, box.width()
    )
    return painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter, shown).width()
