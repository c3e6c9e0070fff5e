"""A sentence in the largest type at which it fits."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QTextOption
from PySide6.QtWidgets import QWidget

from inspector.ui.theme import HEADLINE, font, theme

# On a screen of 720 lines.
SIZES = range(HEADLINE + 10, HEADLINE - 9, -2)
_HEIGHT = 132
_LONGEST = 600


class Caption(QWidget):
    """Its height is fixed, so that what is under it stays in place from step to step."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self._scale = 1.0

    def set_text(self, text: str) -> None:
        self.text = " ".join(text[:_LONGEST].split())
        self.setAccessibleName(self.text)
        self.update()

    def set_scale(self, scale: float) -> None:
        self._scale = scale
        self.setFixedHeight(round(_HEIGHT * scale))

    def face(self) -> QFont:
        faces = [font(round(size * self._scale), bold=True) for size in SIZES]
        return next(filter(self._fits, faces), faces[-1])

    def paintEvent(self, event: QPaintEvent) -> None:
        face = self.face()
        option = QTextOption(Qt.AlignmentFlag.AlignVCenter if self._fits(face) else Qt.AlignmentFlag.AlignTop)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        with QPainter(self) as painter:
            painter.setFont(face)
            painter.setPen(QColor(theme.colours.text))
            painter.drawText(self.rect().toRectF(), self.text, option)

    def _fits(self, face: QFont) -> bool:
        needed = QFontMetrics(face).boundingRect(self.rect(), Qt.TextFlag.TextWordWrap, self.text)
        return needed.height() <= self.height() and needed.width() <= self.width()
