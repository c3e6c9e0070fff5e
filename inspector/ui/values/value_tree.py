"""The keys of a state, whose values unfold on demand."""

from collections.abc import Iterator, Sequence
from typing import cast

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFontMetricsF, QHelpEvent, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QTreeWidget,
)

from inspector.model.diff import ABSENT, ValuePath
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.ui.theme import GAP, PADDING, SMALL, font, theme
from inspector.ui.values.copying import copy_path, copy_value
from inspector.ui.values.tree_items import KeyRow, Page, ValueItem
from inspector.ui.values.tree_painting import INDENT, ROW_HEIGHT, paint_background, paint_item
from inspector.ui.widgets import plain_tooltip

__all__ = ["KeyRow", "ValueTree"]

_Index = QModelIndex | QPersistentModelIndex
_Address = tuple[ValuePath, Page | None]
_COPY_PATH = QKeySequence("Ctrl+Shift+C")
_SHORTEST_KEY_COLUMN = 10


class _RowHeight(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(0, ROW_HEIGHT)


class ValueTree(QTreeWidget):
    """Qt's own items hold the structure, since a model in Python would be called for each row of a layout."""

    path_selected = Signal(object)
    edit_requested = Signal(object)
    # A path, and the context menu that is about to open for it.
    menu_opening = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        # It outlives its row, and is selected again when the row is back.
        self.selected_path: ValuePath | None = None
        self._mask = Mask()
        self._state: dict[object, Value] = {}
        self._keys: dict[object, ValueItem] = {}
        self._open: set[_Address] = set()
        self._editable = self._updating = self._reshaped = False
        self._key_width = 0
        self.setAccessibleName("State")
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(INDENT)
        self.setItemDelegate(_RowHeight(self))
        # A tree view resets its viewport's margins at every layout.
        self.setStyleSheet(f"QTreeView {{ padding: 0 {GAP}px; }}")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerItem)
        self.itemExpanded.connect(self._opened)
        self.itemCollapsed.connect(self._closed)
        self.itemSelectionChanged.connect(self._selection_changed)
        self.itemDoubleClicked.connect(self._double_clicked)

    def set_rows(self, rows: Sequence[KeyRow], mask: Mask) -> None:
        """Keeps what is open, selected and in view by its path, and emits no `path_selected`."""
        top = cast(ValueItem | None, self.itemAt(0, 0))
        self._mask, self._state = mask, {row.key: row.value for row in rows}
        self._updating, self._reshaped = True, False
        self._keys = self._arrange(None, (), self._keys, self._state)
        for row in rows:
            self._keys[row.key].row = row
        if self._reshaped:
            self._restore(top.address if top else None)
        self._updating = False
        letters = max(_SHORTEST_KEY_COLUMN, max((len(row.key) for row in rows), default=0))
        self._key_width = round(QFontMetricsF(font(SMALL, monospace=True)).horizontalAdvance("m") * letters)
        self.viewport().update()

    def set_editable(self, editable: bool) -> None:
        self._editable = editable

    def value_at(self, path: ValuePath) -> Value:
        """The value as it is, unmasked, or ABSENT."""
        value: Value = self._state
        for step in path:
            if isinstance(value, dict):
                value = value.get(step, ABSENT)
            elif isinstance(value, list | tuple) and isinstance(step, int) and 0 <= step < len(value):
                value = value[step]
            else:
                return ABSENT
        return value

    def select_path(self, path: ValuePath) -> bool:
        """Opens what encloses `path` and selects it as a click would. False if there is no such row."""
        if not path or self.value_at(path) is ABSENT:
            return False
        item = self._keys[path[0]]
        for step in path[1:]:
            item.setExpanded(True)
            while step not in item.below:
                position = list(item.value).index(step) if isinstance(item.value, dict) else step
                item = next(each for each in item.below.values() if each.page and position in each.span())
                item.setExpanded(True)
            item = item.below[step]
        self.setCurrentItem(item)
        self.scrollToItem(item)
        return True

    def drawRow(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        item = cast(ValueItem, self.itemFromIndex(index))
        rect, width = self.visualRect(index), self.viewport().width()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if item.isSelected() or (self.hasFocus() and item is self.currentItem()):
            colour = theme.colours.accent_soft if item.isSelected() else theme.colours.hover
            paint_background(painter, QRect(0, rect.top(), width, rect.height()), colour)
        paint_item(
            painter, rect, item, self._mask, min(INDENT + self._key_width + PADDING + 2, width * 2 // 5)
        )
        painter.restore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and isinstance(item := self.itemAt(event.pos()), ValueItem):
            tip = plain_tooltip(item.tooltip(self._mask))
            QToolTip.showText(event.globalPos(), tip, self.viewport(), self.visualItemRect(item))
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self._current_value()
        if item and event.matches(QKeySequence.StandardKey.Copy):
            copy_value(item.value, self._mask, item.path)
        elif item and QKeySequence(event.keyCombination()) == _COPY_PATH:
            copy_path(item.path, self._mask)
        elif item and self._editable and event.key() == Qt.Key.Key_F2:
            self.edit_requested.emit(item.path)
        # Qt's key for opening everything below would load every page.
        elif event.key() != Qt.Key.Key_Asterisk:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self.setCurrentIndex(self.indexAt(event.pos()))
        if not (item := self._current_value()):
            return
        # A run may replace the row while the menu is open.
        path, value = item.path, item.value
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        copy = QKeySequence(QKeySequence.StandardKey.Copy)
        menu.addAction("Copy as JSON", lambda: copy_value(value, self._mask, path)).setShortcut(copy)
        menu.addAction("Copy path", lambda: copy_path(path, self._mask)).setShortcut(_COPY_PATH)
        if self._editable:
            menu.addSeparator()
            menu.addAction("Edit…", lambda: self.edit_requested.emit(path)).setShortcut(QKeySequence("F2"))
        self.menu_opening.emit(path, menu)
        menu.popup(event.globalPos())

    def _arrange(
        self,
        parent: ValueItem | None,
        path: ValuePath,
        items: dict[object, ValueItem],
        entries: dict[object, Value],
    ) -> dict[object, ValueItem]:
        """Brings the rows below `parent` in line with `entries`, in place where their steps are as before."""
        steps, kept = list(entries), len(items)
        if steps != list(items):
            self._reshaped = True
            if steps[:kept] != list(items):
                self._take_rows(parent)
                kept = 0
            items = {step: items.get(step) or self._new_item(path, step, entries) for step in steps}
            (parent.addChildren if parent else self.addTopLevelItems)(list(items.values())[kept:])
        for item, value in zip(items.values(), entries.values(), strict=True):
            item.hold(value, self._mask)
            if item.below or item.address in self._open:
                self._fill(item)
        return items

    def _take_rows(self, parent: ValueItem | None) -> None:
        if parent:
            parent.takeChildren()
            return
        # Not through `invisibleRootItem`: its wrapper outlives the tree, and PySide then mistakes
        # whatever is allocated at that address for it, which corrupts the heap.
        for position in reversed(range(self.topLevelItemCount())):
            self.takeTopLevelItem(position)

    def _new_item(self, path: ValuePath, step: Value, siblings: dict[object, Value]) -> ValueItem:
        if isinstance(step, Page):
            return ValueItem(path, step)
        item = ValueItem((*path, step), None, siblings)
        # For screen readers and for finding a row by typing.
        item.setText(0, item.label(self._mask))
        return item

    def _fill(self, item: ValueItem) -> None:
        is_open = item.opens and item.address in self._open
        item.below = self._arrange(item, item.path, item.below, item.entries() if is_open else {})
        if item.isExpanded() != is_open:
            item.setExpanded(is_open)

    def _restore(self, top: _Address | None) -> None:
        items = {item.address: item for item in _walk(self._keys)}
        selected = items.get((self.selected_path or (), None))
        if selected is None:
            self.selectionModel().clear()
        elif not selected.isSelected():
            self.setAutoScroll(False)
            self.setCurrentItem(selected)
            self.setAutoScroll(True)
        if top in items and self.verticalScrollBar().value():
            self.scrollToItem(items[top], self.ScrollHint.PositionAtTop)

    def _current_value(self) -> ValueItem | None:
        item = self.currentItem()
        return item if isinstance(item, ValueItem) and not item.page else None

    def _opened(self, item: ValueItem) -> None:
        if not self._updating:
            self._open.add(item.address)
            self._fill(item)

    def _closed(self, item: ValueItem) -> None:
        if not self._updating:
            self._open.discard(item.address)
            if any(each.isSelected() for each in _walk(item.below)):
                self.setCurrentItem(item)

    def _selection_changed(self) -> None:
        if self._updating:
            return
        for item in cast(list[ValueItem], self.selectedItems()):
            self.selected_path = None if item.page else item.path
            if not item.page:
                self.path_selected.emit(item.path)

    def _double_clicked(self, item: ValueItem) -> None:
        if self._editable and not item.opens:
            self.edit_requested.emit(item.path)


def _walk(items: dict[object, ValueItem]) -> Iterator[ValueItem]:
    for item in items.values():
        yield item
        if item.below:
            yield from _walk(item.below)
