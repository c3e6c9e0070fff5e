"""Measures and paints single lines of plain text."""

from functools import cache, lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from inspector.ui.canvas.looks import SEPARATOR
from inspector.ui.theme import BODY, SMALL, font

LEFT = Qt.AlignmentFlag.AlignLeft
CENTRE = Qt.AlignmentFlag.AlignHCenter
RIGHT = Qt.AlignmentFlag.AlignRight


class Face:
    def __init__(self, size: int, *, bold: bool = False) -> None:
        self._size, self._bold = size, bold

    def width(self, text: str) -> float:
        return _width(self._size, self._bold, text)

    def draw(
        self, painter: QPainter, rect: QRectF, text: str, colour: QColor | str, align: Qt.AlignmentFlag = LEFT
    ) -> None:
        """Centred vertically, and cut short with an ellipsis if `rect` is too narrow."""
        face, metrics = _font(self._size, self._bold)
        shown = _one_line(text)
        if self.width(text) > rect.width() + 0.5:
            shown = metrics.elidedText(shown, Qt.TextElideMode.ElideRight, rect.width())
        painter.setFont(face)
        painter.setPen(QColor(colour))
        painter.drawText(rect, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, shown)

    def leading_parts(self, line: str, width: float) -> str:
        """As many parts of a status line as fit, since half a number would mislead."""
        while SEPARATOR in line and self.width(line) > width:
            line = line.rpartition(SEPARATOR)[0]
        return line


NAME = Face(BODY + 1, bold=True)
TITLE = Face(BODY, bold=True)
DETAIL = Face(SMALL)
STRONG_DETAIL = Face(SMALL, bold=True)
TAG = Face(SMALL - 2, bold=True)


@cache
def _font(size: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    face = QFont(font(size, bold=bold))
    # Hinted text changes its width with the zoom, and would outgrow its box.
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return face, QFontMetricsF(face)


@lru_cache(maxsize=20_000)
def _width(size: int, bold: bool, text: str) -> float:
    return _font(size, bold)[1].horizontalAdvance(_one_line(text))


def _one_line(text: str) -> str:
    """Control characters would break the line, or make an SVG file invalid."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)
