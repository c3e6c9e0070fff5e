"""Shows a scene through a camera that fits, zooms and pans."""

from collections.abc import Iterable
from functools import cache
from math import ceil

from PySide6.QtCore import QMarginsF, QPoint, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent, QTransform
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from inspector.layout.geometry import Geometry, Request, Size
from inspector.probe.description import Topology
from inspector.ui.canvas.scene import Scene
from inspector.ui.theme import GAP, PADDING, theme, tint

MAX_FIT, MIN_ZOOM, MAX_ZOOM = 1.15, 0.2, 4.0
# A graph that would be smaller than the first opens at the second.
UNREADABLE_ZOOM, CLOSE_UP_ZOOM = 0.45, 0.75
_USUAL_ROOM, _CRAMPED_ZOOM = QRectF(0, 0, 700, 320), 0.33
MARGIN = 12
DOT_SPACING = 22
# How much of the graph stays in view however far it is dragged.
FOOTHOLD = 60
# Merging more areas than this costs more than repainting everything.
SEPARATE_REPAINTS = 40


def empty_scene() -> Scene:
    return Scene(Request(Topology(), ()), Geometry(Size(0, 0)))


class View(QAbstractScrollArea):
    zoom_changed = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.scene = empty_scene()
        self.zoom = 1.0
        # Until the user zooms or pans.
        self.fitted = True
        # What a fitted view shows in place of a whole that would be too small to read.
        self.close_up: QRectF | None = None
        self._origin = QPointF()
        self._covered: list[QRect] = []
        self._sketching: bool | None = None

    def set_scene(self, scene: Scene) -> None:
        self.scene = scene
        self._settle()

    def set_covered(self, areas: list[QRect]) -> None:
        """Where controls float along the top edge; a fitted graph keeps clear of them."""
        # Fitting changes the zoom's label, which lays the controls out again and so leads back here.
        if areas != self._covered:
            self._covered = areas
            self._settle()

    def to_view(self) -> QTransform:
        return QTransform(self.zoom, 0, 0, self.zoom, self._origin.x(), self._origin.y())

    def to_scene(self) -> QTransform:
        return self.to_view().inverted()[0]

    def fit(self) -> None:
        self.fitted, self.close_up = True, None
        self._settle()

    def zoom_to(self, zoom: float, about: QPointF | None = None) -> None:
        about = self._area().center() if about is None else about
        zoom = min(max(zoom, min(MIN_ZOOM, self._fitting_zoom(self._area()) / 2)), MAX_ZOOM)
        self.fitted = False
        self._move(zoom, about - (about - self._origin) * (zoom / self.zoom))

    def pan(self, by: QPointF) -> None:
        self.fitted = False
        self._move(self.zoom, self._origin + by)

    def centre_on(self, point: QPointF) -> None:
        self.pan(self._area().center() - self.to_view().map(point))

    def bring_into_view(self, rect: QRectF) -> None:
        """Pan no further than it takes."""
        shown = self.to_view().mapRect(rect)
        if self.close_up is not None:
            self.close_up = rect
        if self._area().contains(shown):
            return
        if self.fitted:
            self._settle()
            return
        room = self._area().marginsRemoved(QMarginsF() + 3 * PADDING)
        dx = max(room.left() - shown.left(), min(room.right() - shown.right(), 0))
        dy = max(room.top() - shown.top(), min(room.bottom() - shown.bottom(), 0))
        self.pan(QPointF(dx, dy))

    def centre_within(self, wanted: QPointF, seen: QSizeF) -> QPointF:
        """The nearest centre for a view of this size that shows no more than it must beyond the graph."""
        whole = self.scene.rect.size()
        return QPointF(
            _within(wanted.x(), seen.width(), whole.width()),
            _within(wanted.y(), seen.height(), whole.height()),
        )

    def repaint_areas(self, areas: Iterable[QRectF]) -> None:
        areas = list(areas)
        if len(areas) > SEPARATE_REPAINTS:
            self.viewport().update()
            return
        for area in areas:
            self.viewport().update(self.to_view().mapRect(area).toAlignedRect().adjusted(-1, -1, 1, 1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._settle()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._sketching is None:
            # Judged on the whole view, so that a repainted part matches the rest.
            self._sketching = self.scene.is_crowded(self.to_scene().mapRect(self._area()), self.zoom)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.colours.canvas))
            self._paint_dots(painter, event.rect())
            painter.setTransform(self.to_view())
            area = self.to_scene().mapRect(QRectF(event.rect().adjusted(-1, -1, 1, 1)))
            self.scene.paint(painter, area, sketch=self._sketching)

    def _paint_dots(self, painter: QPainter, area: QRect) -> None:
        tile = _dot_tile(theme.colours.strong_border, self.devicePixelRatioF())
        offset = area.topLeft() - self._origin.toPoint()
        painter.drawTiledPixmap(area, tile, QPoint(offset.x() % DOT_SPACING, offset.y() % DOT_SPACING))

    def _area(self) -> QRectF:
        return QRectF(self.viewport().rect())

    def _settle(self) -> None:
        if not self.fitted:
            self._move(self.zoom, self._origin)
            return
        self._fit_below(MARGIN)
        if any(self.scene.touches(self.to_scene().mapRect(QRectF(area))) for area in self._covered):
            self._fit_below(max(area.bottom() for area in self._covered) + GAP)

    def _fitting_zoom(self, room: QRectF) -> float:
        size = self.scene.rect.size()
        if size.isEmpty():
            return 1.0
        return min(max(room.width(), 1) / size.width(), max(room.height(), 1) / size.height(), MAX_FIT)

    def _fit_below(self, top: float) -> None:
        room = self._area().adjusted(MARGIN, top, -MARGIN, -MARGIN)
        zoom = self._fitting_zoom(room)
        centre = self.scene.rect.center()
        # A tall card below the canvas must not make a small graph jump closer.
        least = UNREADABLE_ZOOM if self._fitting_zoom(_USUAL_ROOM) < UNREADABLE_ZOOM else _CRAMPED_ZOOM
        if self.close_up is not None and zoom < least:
            zoom = CLOSE_UP_ZOOM
            centre = self.centre_within(self.close_up.center(), room.size() / zoom)
        self._move(zoom, room.center() - centre * zoom)

    def _move(self, zoom: float, origin: QPointF) -> None:
        if not self.fitted:
            size, area = self.scene.rect.size() * zoom, self._area()
            origin = QPointF(
                min(max(origin.x(), FOOTHOLD - size.width()), area.width() - FOOTHOLD),
                min(max(origin.y(), FOOTHOLD - size.height()), area.height() - FOOTHOLD),
            )
        self.zoom, self._origin, self._sketching = zoom, origin, None
        self.zoom_changed.emit(zoom)
        self.viewport().update()


def _within(centre: float, seen: float, whole: float) -> float:
    return whole / 2 if whole <= seen else min(max(centre, seen / 2), whole - seen / 2)


@cache
def _dot_tile(shade: str, pixel_ratio: float) -> QPixmap:
    side = DOT_SPACING * ceil(pixel_ratio)
    tile = QPixmap(side, side)
    tile.setDevicePixelRatio(ceil(pixel_ratio))
    tile.fill(Qt.GlobalColor.transparent)
    with QPainter(tile) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(shade, 0.6))
        painter.drawEllipse(QPointF(2, 2), 1, 1)
    return tile
