"""What the mouse, the trackpad and the keyboard do on the canvas."""

from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from inspector.ui.canvas.node_item import NodeItem
from inspector.ui.canvas.view import View
from inspector.ui.forms.keys import ENTER_KEYS
from inspector.ui.widgets import plain_tooltip

# One notch of a wheel turns it by 120.
ZOOM_PER_ANGLE = 1.15 ** (1 / 120)
ZOOM_STEP = 1.25
PAN_STEP = 80

_PANS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(1, 0),
    Qt.Key.Key_Right: QPointF(-1, 0),
    Qt.Key.Key_Up: QPointF(0, 1),
    Qt.Key.Key_Down: QPointF(0, -1),
}
_ZOOMS = {"+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP}


class InteractiveView(View):
    node_clicked = Signal(object)
    marker_clicked = Signal(object, object)
    subgraph_toggled = Signal(object)
    fit_requested = Signal()
    # A node's id and its context menu, to which more may be added.
    menu_opening = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Graph")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.dragging = False
        self._held_at: QPointF | None = None
        self._hovered: NodeItem | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            self._held_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held_at is None:
            self._hover(event.position())
            return
        moved = event.position() - self._held_at
        if self.dragging or moved.manhattanLength() >= QApplication.startDragDistance():
            self.dragging, self._held_at = True, event.position()
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.pan(moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = self._held_at is not None and not self.dragging
        self.dragging, self._held_at = False, None
        if clicked and event.button() == Qt.MouseButton.LeftButton:
            self._click(self.to_scene().map(event.position()))
        self._hover(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.to_scene().map(event.position())
        item = self.scene.item_at(point)
        if item and item.marker_at(point):
            self.mousePressEvent(event)
        # Unless the first click selected it, that click hit a toggle and the graph has moved since.
        elif (
            item
            and item.selected
            and not (item.toggle_rect().isEmpty() or item.toggle_rect().contains(point))
        ):
            self.subgraph_toggled.emit(item.node.id)

    def wheelEvent(self, event: QWheelEvent) -> None:
        two_fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase and not event.pixelDelta().isNull()
        if two_fingers and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan(QPointF(event.pixelDelta()))
        elif angle := event.angleDelta().y():
            self.zoom_to(self.zoom * ZOOM_PER_ANGLE**angle, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys, item = event.key(), Qt.Key, self._selected()
        if key in _PANS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan(_PANS[key] * PAN_STEP)
        elif key in (keys.Key_Up, keys.Key_Down) and self.scene.nodes:
            self._select_beside(item, 1 if key == keys.Key_Down else -1)
        elif event.text() in _ZOOMS:
            self.zoom_to(self.zoom * _ZOOMS[event.text()])
        elif event.text() == "0":
            self.fit_requested.emit()
        elif item and key in (*ENTER_KEYS, keys.Key_Space):
            if item.toggle_rect().isEmpty():
                self._open_menu(item, self._place_of(item))
            else:
                self.subgraph_toggled.emit(item.node.id)
        elif item and key == keys.Key_Escape:
            self.node_clicked.emit(None)
        else:
            # A scroll area would swallow Left and Right, with which the window moves through time.
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            item = self._selected()
            self._open_menu(item, self._place_of(item) if item else event.pos())
        else:
            self._open_menu(self.scene.item_at(self.to_scene().map(QPointF(event.pos()))), event.pos())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom_to(self.zoom * (1 + event.value()), event.position())
            return True
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            text = self._tooltip(self.to_scene().map(QPointF(event.pos())))
            QToolTip.showText(event.globalPos(), plain_tooltip(text), self.viewport())
            return True
        if event.type() == QEvent.Type.Leave:
            self._set_hovered(None)
        return super().viewportEvent(event)

    def _selected(self) -> NodeItem | None:
        return next((item for item in self.scene.nodes.values() if item.selected), None)

    def _select_beside(self, item: NodeItem | None, by: int) -> None:
        order = self.scene.reading_order()
        wanted = order[(order.index(item) + by if item else min(by, 0)) % len(order)]
        self.node_clicked.emit(wanted.node.id)
        self.bring_into_view(wanted.handle())
        self.setAccessibleDescription(wanted.tooltip())

    def _place_of(self, item: NodeItem) -> QPoint:
        self.bring_into_view(item.handle())
        return self.to_view().map(item.handle().center()).toPoint()

    def _open_menu(self, item: NodeItem | None, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if item:
            for moment in item.moments:
                action = menu.addAction(
                    f"Pause {moment}", partial(self.marker_clicked.emit, item.node.id, moment)
                )
                action.setCheckable(True)
                action.setChecked(moment in item.breakpoints)
            if not item.toggle_rect().isEmpty():
                caption = "Collapse" if item.expanded else "Expand"
                menu.addAction(caption, partial(self.subgraph_toggled.emit, item.node.id))
            self.menu_opening.emit(item.node.id, menu)
            menu.addSeparator()
        menu.addAction("Fit", self.fit_requested.emit)
        menu.popup(self.viewport().mapToGlobal(at))

    def _click(self, point: QPointF) -> None:
        item = self.scene.item_at(point)
        if item is None:
            self.node_clicked.emit(None)
        elif moment := item.marker_at(point):
            self.marker_clicked.emit(item.node.id, moment)
        elif item.toggle_rect().contains(point):
            self.subgraph_toggled.emit(item.node.id)
        else:
            self.node_clicked.emit(item.node.id)

    def _hover(self, position: QPointF) -> None:
        item = self.scene.item_at(self.to_scene().map(position))
        self._set_hovered(item)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if item else Qt.CursorShape.ArrowCursor)

    def _set_hovered(self, item: NodeItem | None) -> None:
        if item is not self._hovered:
            for each in filter(None, (self._hovered, item)):
                each.hovered = each is item
                self.repaint_areas([each.bounds])
            self._hovered = item

    def _tooltip(self, point: QPointF) -> str:
        for edge in self.scene.edges.values():
            if edge.bounds.contains(point) and edge.label_rect().contains(point):
                return edge.tooltip()
        item = self.scene.item_at(point)
        if item is None:
            return ""
        if moment := item.marker_at(point):
            return f"{'Do not pause' if moment in item.breakpoints else 'Pause'} {moment} {item.node.name}"
        return item.tooltip() if item.handle().contains(point) else ""
