"""Where the timeline's columns and lanes lie."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

GUTTER = 236
COLUMN = 116
BRACKETS, TITLES = 20, 22
HEADER = BRACKETS + TITLES
LANE = 28
KEY_ROW = 28


@dataclass(frozen=True)
class Grid:
    """The visible part, in the viewport's coordinates."""

    scroll_x: int
    scroll_y: int
    width: int
    height: int

    def left(self, column: int) -> float:
        return GUTTER + column * COLUMN - self.scroll_x

    def top(self, lane: int) -> float:
        return HEADER + lane * LANE - self.scroll_y

    def centre(self, column: int, lane: int) -> QPointF:
        return QPointF(self.left(column) + COLUMN / 2, self.top(lane) + LANE / 2)

    def name_box(self, lane: int) -> QRectF:
        return QRectF(8, self.top(lane), GUTTER - 16, LANE)

    def column_at(self, x: float) -> int:
        return int((x - GUTTER + self.scroll_x) // COLUMN)

    def lane_at(self, y: float) -> int:
        return int((y - HEADER + self.scroll_y) // LANE)

    def columns(self, start: int, stop: int) -> range:
        """Those of this span that can be seen."""
        return range(max(start, self.column_at(GUTTER)), min(stop, self.column_at(self.width) + 1))
