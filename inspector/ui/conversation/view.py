"""The conversation as the user handles it: folding, selecting, copying and asking for changes."""

from PySide6.QtCore import QEvent, QPoint, Qt, QUrl, Signal, SignalInstance
from PySide6.QtGui import (
    QContextMenuEvent,
    QCursor,
    QDesktopServices,
    QGuiApplication,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
)
from PySide6.QtWidgets import QMenu, QToolTip

from inspector.model.messages import ChatMessage
from inspector.model.rendering import to_text
from inspector.ui.conversation.parts import Header, Picture, Text, Toggle
from inspector.ui.conversation.scroll import Placed
from inspector.ui.conversation.selection import Selection
from inspector.ui.conversation.surface import Surface
from inspector.ui.forms.keys import ENTER_KEYS
from inspector.ui.theme import SMALL, font
from inspector.ui.widgets import button, frame, plain_tooltip, row

_MOST_SPOKEN = 2000


class ConversationView(Surface):
    """Each signal carries the index of a message in the list last given to `set_messages`."""

    copy_json_requested = Signal(object)
    edit_requested = Signal(object)
    delete_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Messages")
        self.viewport().setMouseTracking(True)
        self._editable = False
        self._hovered = 0
        self.edit_button = button("Edit", lambda: self.edit_requested.emit(self._hovered), "quiet")
        self.delete_button = button("Delete", lambda: self.delete_requested.emit(self._hovered), "quiet")
        for each in (self.edit_button, self.delete_button):
            each.setFont(font(SMALL - 1))
        self._actions = frame("card", row(self.edit_button, self.delete_button, gap=0))
        self._actions.setParent(self.viewport())
        self._actions.hide()
        self.laid_out.connect(self._follow_pointer)

    def set_editable(self, editable: bool) -> None:
        self._editable = editable
        self._follow_pointer()

    def shown_text(self) -> str:
        """Everything that is in view, as plain text."""
        lines = []
        for _, part, _ in self.placed:
            if isinstance(part, Text):
                lines.append(part.document.toPlainText())
            elif isinstance(part, Header):
                lines.append(" ".join([part.title, *(f"[{chip}]" for chip, _ in part.chips), part.detail]))
            elif isinstance(part, Toggle):
                lines.append(part.caption)
            elif isinstance(part, Picture):
                lines.append(part.shown if isinstance(part.shown, str) else "[image]")
        return "\n".join(line.rstrip() for line in lines)

    def selected_text(self) -> str:
        return self._selection.text(self._scroll) if self._selection else ""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        stop = self._current_stop() if event.reason() == QContextMenuEvent.Reason.Keyboard else None
        if not (placed := stop or self.placed_at(event.pos())):
            return
        place, menu = placed.part.place, QMenu(self)
        message = self.messages[place]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if selected := self.selected_text():
            menu.addAction("Copy selection", lambda: QGuiApplication.clipboard().setText(selected))
        if link := self._link_at(event.pos()):
            if QUrl(link).scheme() in ("http", "https"):
                menu.addAction("Open link", lambda: QDesktopServices.openUrl(QUrl(link)))
            menu.addAction("Copy link", lambda: QGuiApplication.clipboard().setText(link))
        menu.addSeparator()

        def request(signal: SignalInstance) -> None:
            # The list may change while the menu is open, and the index would then name another message.
            if self.messages[place : place + 1] == (message,):
                signal.emit(place)

        menu.addAction("Copy text", lambda: QGuiApplication.clipboard().setText(self._text_of(message)))
        menu.addAction("Copy as JSON", lambda: request(self.copy_json_requested))
        if self._can_edit(place):
            menu.addSeparator()
            menu.addAction("Edit", lambda: request(self.edit_requested))
            menu.addAction("Delete", lambda: request(self.delete_requested))
        menu.popup(self.viewport().mapToGlobal(stop.rect.bottomLeft()) if stop else event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press(event, whole_word=False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._press(event, whole_word=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if event.buttons() & Qt.MouseButton.LeftButton and self._selection and self.placed:
            inside = QPoint(point.x(), max(0, min(point.y(), self.viewport().height() - 1)))
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + point.y() - inside.y())
            focus = Selection.at(self.placed_at(inside) or self.placed[-1], inside).focus
            self._selection = Selection(self._selection.anchor, focus)
            self.viewport().update()
        self._hover(point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar, key, stop = self.verticalScrollBar(), Qt.Key, self._current_stop()
        place = stop.part.place if stop else 0
        if event.matches(QKeySequence.StandardKey.Copy) and (self.selected_text() or stop):
            QGuiApplication.clipboard().setText(self.selected_text() or self._text_of(self.messages[place]))
        elif event.key() in (key.Key_Home, key.Key_End):
            bar.setValue(0 if event.key() == key.Key_Home else bar.maximum())
        elif event.key() in (key.Key_Up, key.Key_Down):
            self._go_to_next_stop(1 if event.key() == key.Key_Down else -1)
        elif stop and isinstance(stop.part, Toggle) and event.key() in (*ENTER_KEYS, key.Key_Space):
            self._toggle(stop, stop.part)
        elif stop and self._can_edit(place) and event.key() in (key.Key_F2, key.Key_Delete):
            (self.edit_requested if event.key() == key.Key_F2 else self.delete_requested).emit(place)
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._actions.hide()
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            placed = self.placed_at(event.pos())
            tip = placed.part.tip if placed and isinstance(placed.part, Header) else ""
            if link := self._link_at(event.pos()):
                tip = f"{link}\nRight-click to open or copy."
            QToolTip.showText(event.globalPos(), plain_tooltip(tip), self)
            return True
        return super().viewportEvent(event)

    def _press(self, event: QMouseEvent, *, whole_word: bool) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        point = event.position().toPoint()
        placed, self._selection = self.placed_at(point), None
        self._stop = None
        if placed and isinstance(placed.part, Toggle):
            self._toggle(placed, placed.part)
        elif placed:
            self._selection = Selection.at(placed, point, whole_word=whole_word)
        self.viewport().update()

    def _toggle(self, placed: Placed, toggle: Toggle) -> None:
        """Text opens downwards from where it is; once it closes, its toggle is still under the pointer."""
        self._composer.toggled[toggle.key] = not toggle.is_open
        self._scroll.recompose()
        self._scroll.move_by(0)
        for address, part in self._scroll.walk((placed.address[0], 0)):
            if isinstance(part, Toggle) and part.key == toggle.key:
                self._stop = self._stop and address
                if toggle.is_open:
                    self._scroll.move_to(address, -placed.rect.y())
                break
        self._lay_out()

    def _current_stop(self) -> Placed | None:
        return next((each for each in self.placed if each.address == self._stop), None)

    def _go_to_next_stop(self, direction: int) -> None:
        """Where none is in view it scrolls, so that a long message is not skipped."""
        current, bar = self._current_stop(), self.verticalScrollBar()
        ahead = self.placed[::direction]
        for each in ahead[ahead.index(current) + 1 :] if current else ahead:
            if isinstance(each.part, Header | Toggle) and self.viewport().rect().contains(each.rect):
                self._stop, message = each.address, self.messages[each.part.place]
                self.setAccessibleDescription(f"{message.role}: {self._text_of(message)[:_MOST_SPOKEN]}")
                self.viewport().update()
                return
        bar.setValue(bar.value() + 3 * direction * bar.singleStep())

    def _text_of(self, message: ChatMessage) -> str:
        mask = self._composer.mask
        calls = (f"{call.name} {to_text(call.args, mask)}" for call in message.tool_calls)
        return mask.text(message.text or "\n".join(calls) or message.reasoning)

    def _link_at(self, point: QPoint) -> str:
        if (placed := self.placed_at(point)) and isinstance(placed.part, Text):
            return placed.part.document.documentLayout().anchorAt(point - placed.rect.topLeft())
        return ""

    def _can_edit(self, place: int) -> bool:
        return self._editable and not self.messages[place].streaming

    def _follow_pointer(self) -> None:
        if self.viewport().underMouse():
            self._hover(self.viewport().mapFromGlobal(QCursor.pos()))
        else:
            self._actions.hide()

    def _hover(self, point: QPoint) -> None:
        placed = self.placed_at(point)
        shapes = {Toggle: Qt.CursorShape.PointingHandCursor, Text: Qt.CursorShape.IBeamCursor}
        self.viewport().setCursor(shapes.get(type(placed and placed.part), Qt.CursorShape.ArrowCursor))
        headers = [
            rect
            for _, part, rect in self.placed
            if placed and part.place == placed.part.place and isinstance(part, Header) and part.heads_message
        ]
        if placed and headers and self._can_edit(placed.part.place):
            self._hovered = placed.part.place
            self._actions.adjustSize()
            size = self._actions.size()
            self._actions.move(
                headers[0].right() + 2 - size.width(), headers[0].center().y() - size.height() // 2
            )
            self._actions.show()
        else:
            self._actions.hide()
