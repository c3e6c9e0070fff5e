"""A small picture of a graph, as the canvas would draw it."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from inspector.layout.nesting import lay_out
from inspector.probe.description import Topology
from inspector.ui.canvas.marks import Marks, apply_marks
from inspector.ui.canvas.scene import Scene, layout_request, subgraphs
from inspector.ui.theme import GAP, RADIUS, theme

_SMALLEST_ZOOM, _LARGEST_ZOOM = 0.27, 0.8


class Picture(QWidget):
    """It is laid out just after it first comes into view, so that the window need not wait for it."""

    def __init__(self, topology: Topology) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self._topology = topology
        self._drawn: tuple[object, QPixmap] | None = None
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._lay_out)

    def paintEvent(self, event: QPaintEvent) -> None:
        wanted = (self.size(), self.devicePixelRatio(), theme.is_dark, self.scene)
        if self._drawn is None or self._drawn[0] != wanted:
            self._drawn = wanted, self._draw()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._drawn[1])
        if self.scene is None:
            self._later.start(0)

    def _lay_out(self) -> None:
        self.scene = self._scene(collapsed=frozenset())
        if self._zoom(self.scene) < _SMALLEST_ZOOM:
            self.scene = self._scene(collapsed=frozenset(subgraphs(self._topology)))
        self.update()

    def _scene(self, collapsed: frozenset[str]) -> Scene:
        request = layout_request(self._topology, collapsed, "down")
        scene = Scene(request, lay_out(request))
        apply_marks(scene, Marks())
        return scene

    def _zoom(self, scene: Scene) -> float:
        width, height = self.width() - 2 * GAP, self.height() - 2 * GAP
        return min(_LARGEST_ZOOM, width / scene.rect.width(), height / scene.rect.height())

    def _draw(self) -> QPixmap:
        pixmap = QPixmap(self.size() * self.devicePixelRatio())
        pixmap.setDevicePixelRatio(self.devicePixelRatio())
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colours.canvas))
            painter.drawRoundedRect(self.rect(), RADIUS, RADIUS)
            if self.scene:
                self._draw_scene(painter, self.scene)
        return pixmap

    def _draw_scene(self, painter: QPainter, scene: Scene) -> None:
        zoom = self._zoom(scene)
        painter.translate(QRectF(self.rect()).center())
        painter.scale(zoom, zoom)
        painter.translate(-scene.rect.center())
        theme.assign_node_colours(node.id for node in self._topology.nodes if not node.is_terminal)
        scene.paint(painter, scene.rect, toggles=False)
