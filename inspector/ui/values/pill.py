"""A short label on a rounded tint of its own colour."""

from functools import lru_cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from inspector.ui.theme import GAP, SMALL, font, theme, tint

PILL_HEIGHT = 20
_INSET = GAP + 2


@lru_cache(maxsize=1000)
def pill_width(text: str) -> int:
    return QFontMetrics(font(SMALL, bold=True)).horizontalAdvance(text) + 2 * _INSET


def paint_pill(painter: QPainter, rect: QRect | QRectF, text: str, colour: QColor | str) -> None:
    """Fills `rect`. A text that does not fit loses its middle, since names often differ at the end."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    radius = rect.height() / 2
    # An opaque base keeps the tint clean on a coloured row.
    for fill in (QColor(theme.colours.panel), tint(colour, 0.16)):
        painter.setBrush(fill)
        painter.drawRoundedRect(rect, radius, radius)
    painter.setFont(font(SMALL, bold=True))
    painter.setPen(QColor(colour))
    if pill_width(text) > rect.width():
        text = painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideMiddle, int(rect.width()) - _INSET
        )
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine, text)
    painter.restore()


class Pill(QWidget):
    """Paints nothing while its text is empty. Set it again when the theme changes."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self._colour = QColor()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def set(self, text: str, colour: QColor | str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleName(text)
            self.updateGeometry()
        self._colour = QColor(colour)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(pill_width(self.text) if self.text else 0, PILL_HEIGHT + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.text:
            with QPainter(self) as painter:
                paint_pill(painter, self.rect(), self.text, self._colour)
