"""Prompt size and state size over a branch's steps."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from inspector.debugger.changes import Change
from inspector.debugger.growth import Growth, Sample
from inspector.model.rendering import count
from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING, SMALL, font, theme, tint
from inspector.ui.widgets import byte_size

_CAPTION, _CHART = 22, 30
_STRIP = _CAPTION + _CHART + GAP // 2
_SLICE_SECONDS = 0.004
_WIDEST_BAR = 14


class Series(NamedTuple):
    title: str
    # Its size at the cursor.
    reading: str
    # Each is a position and a size.
    points: list[tuple[int, int]]
    as_bars: bool


class SizePlot(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self.series: list[Series] = []
        self._link, self._debugger = link, link.debugger
        self._growth: Growth | None = None
        self._steps, self._position = 1, 0
        self._measure_on = QTimer(self, singleShot=True)
        self._measure_on.timeout.connect(lambda: link.attempt(self._refresh))
        self.setAccessibleName("Prompt and state size over the steps")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(_STRIP + GAP)
        link.watch(self, Change.CURSOR, self._refresh)

    def x_of(self, position: int) -> float:
        return PADDING + (self.width() - 2 * PADDING) * (position + 0.5) / self._steps

    def mousePressEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - PADDING) / (self.width() - 2 * PADDING)
        self._debugger.go_to(max(0, min(int(share * self._steps), self._steps - 1)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, 0, self.width(), 1, QColor(theme.colours.border))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, series in enumerate(self.series):
                caption = QRectF(PADDING, GAP // 2 + index * _STRIP, self.width() - 2 * PADDING, _CAPTION)
                _paint_caption(painter, caption, series)
                self._paint_chart(painter, QRectF(PADDING, caption.bottom(), caption.width(), _CHART), series)

    def _refresh(self) -> None:
        cursor = self._debugger.cursor
        path, position = cursor.path, cursor.position
        if path is None or position < 0 or not self.isVisible():
            return
        if self._growth is None or self._growth.path is not path:
            self._growth = Growth(self._debugger.store, path)
        samples, is_whole = self._growth.samples(_SLICE_SECONDS)
        self._steps, self._position = len(path.steps), position
        self.series = _series(samples, self._growth.measure(position, position), self._growth.stride)
        self.setFixedHeight(len(self.series) * _STRIP + GAP)
        self.setAccessibleDescription(". ".join(f"{each.title}: {each.reading}" for each in self.series))
        self.update()
        if not is_whole:
            self._measure_on.start(0)

    def _paint_chart(self, painter: QPainter, box: QRectF, series: Series) -> None:
        colours, largest = theme.colours, max((size for _, size in series.points), default=0) or 1
        points = [
            QPointF(self.x_of(at), box.bottom() - box.height() * size / largest) for at, size in series.points
        ]
        painter.fillRect(QRectF(box.left(), box.bottom(), box.width(), 1), QColor(colours.border))
        painter.setPen(Qt.PenStyle.NoPen)
        if series.as_bars:
            stride = self._growth.stride if self._growth else 1
            width = max(1, min(_WIDEST_BAR, box.width() * stride / self._steps * 0.7))
            painter.setBrush(tint(colours.ink, 0.55))
            for point in points:
                painter.drawRect(QRectF(point.x() - width / 2, point.y(), width, box.bottom() - point.y()))
        elif points:
            painter.setBrush(tint(colours.ink, 0.12))
            floor = [QPointF(end.x(), box.bottom()) for end in (points[-1], points[0])]
            painter.drawPolygon(points + floor)
            painter.setPen(QPen(QColor(colours.ink), 1.2))
            painter.drawPolyline(points)
        x = self.x_of(self._position)
        painter.fillRect(QRectF(x - 1, box.top() - 2, 2, box.height() + 3), QColor(colours.accent))


def _paint_caption(painter: QPainter, box: QRectF, series: Series) -> None:
    sides = Qt.AlignmentFlag
    painter.setFont(font(SMALL - 1, bold=True))
    painter.setPen(QColor(theme.colours.accent))
    used = painter.drawText(box, sides.AlignRight | sides.AlignVCenter, series.reading).width()
    painter.setFont(font(SMALL - 1))
    painter.setPen(QColor(theme.colours.muted))
    room = int(box.width() - used) - GAP
    painter.drawText(
        box,
        sides.AlignVCenter,
        painter.fontMetrics().elidedText(series.title, Qt.TextElideMode.ElideRight, room),
    )


def _series(samples: list[Sample], here: Sample, stride: int) -> list[Series]:
    tokens = [(each.position, each.tokens) for each in samples if each.tokens is not None]
    characters = [(each.position, each.characters) for each in samples if each.characters is not None]
    sizes = [(each.position, each.state_bytes) for each in samples]
    every = f", every {stride} steps" if stride > 1 else ""
    state = Series(f"State size{_peak(sizes, byte_size)}{every}", byte_size(here.state_bytes), sizes, False)
    if not (tokens or characters):
        return [state]
    if here.tokens is not None:
        reading = count(here.tokens, "token")
    else:
        reading = "" if here.characters is None else count(here.characters, "character")
    peak = _peak(tokens or characters, "{:,}".format)
    title = f"Prompt in reported tokens{peak}" if tokens else f"Prompt in characters{peak}"
    return [Series(title, reading, tokens or characters, True), state]


def _peak(points: list[tuple[int, int]], text: Callable[[int], str]) -> str:
    return f", up to {text(max(size for _, size in points))}" if points else ""
