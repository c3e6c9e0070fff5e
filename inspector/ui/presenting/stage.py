"""The canvas at a size that can be read from the back of a room."""

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QResizeEvent

from inspector.model.activity import Activity
from inspector.ui.canvas.canvas import FOLLOWED, Canvas
from inspector.ui.theme import PADDING

# On a screen of 720 lines. A graph that does not fit at the least zoom is followed from closer up.
LEAST_ZOOM, FOLLOWING_ZOOM, MOST_ZOOM = 0.75, 1.2, 2.0
_GLIDE_MS = 300


class Stage(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.controls.hide()
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.scale = 1.0
        self._active: list[str] = []
        self._glide = QVariantAnimation(self)
        self._glide.setDuration(_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self.view.centre_on)
        self.drawn.connect(self._frame)

    def set_activity(self, activity: Activity) -> None:
        centre = self.view.to_scene().map(QRectF(self.view.viewport().rect()).center())
        super().set_activity(activity)
        self.view.centre_on(centre)
        # A subgraph is running whenever a node inside it is the current one.
        marked = {node: each.status for node, each in activity.nodes.items() if each.status in FOLLOWED}
        around = {node.rpartition(":")[0] for node in marked}
        active = sorted(marked.keys() - around, key=lambda node: (FOLLOWED.index(marked[node]), node))
        # No node wrote an input or an edit.
        active = active or sorted(node for node, each in activity.nodes.items() if each.status == "next")
        if active and active != self._active:
            self._active = active
            self._glide.stop()
            self._glide.setStartValue(centre)
            self._glide.setEndValue(self._centre())
            self._glide.start()

    def set_scale(self, scale: float) -> None:
        self.scale = scale
        self._frame()

    def is_cramped_in(self, width: float) -> bool:
        """Whether more than this width would show the graph larger, or show more of it."""
        size, room = self.view.scene.rect.size(), self._room()
        if size.isEmpty():
            return False
        zoom = max(min(room.height() / size.height(), self.scale), LEAST_ZOOM * self.scale)
        return size.width() * zoom > width - 2 * PADDING

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.setGeometry(self.rect())
        self._frame()

    def _frame(self) -> None:
        size, room = self.view.scene.rect.size(), self._room()
        if not size.isEmpty():
            fitting = min(room.width() / size.width(), room.height() / size.height()) / self.scale
            self._glide.stop()
            self.view.zoom_to(
                self.scale * (FOLLOWING_ZOOM if fitting < LEAST_ZOOM else min(fitting, MOST_ZOOM))
            )
            self.view.centre_on(self._centre())

    def _room(self) -> QRectF:
        return QRectF(self.rect()).adjusted(PADDING, PADDING, -PADDING, -PADDING)

    def _centre(self) -> QPointF:
        """Of as many of the active nodes as fit, without showing more than it must beyond the graph."""
        scene, seen = self.view.scene, self._room().size() / self.view.zoom
        wanted = QRectF()
        for item in filter(None, map(scene.item_for, self._active)):
            both = wanted.united(item.handle())
            if wanted.isNull() or (both.width() <= seen.width() and both.height() <= seen.height()):
                wanted = both
        if wanted.isNull() and scene.nodes:
            wanted = scene.reading_order()[0].handle()
        return self.view.centre_within(wanted.center(), seen)
