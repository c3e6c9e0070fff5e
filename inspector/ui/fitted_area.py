"""A scroll area for cards, which are as tall as what they hold."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from inspector.ui.theme import LINE_HEIGHT
from inspector.ui.widgets import ScrollArea


class FittedArea(ScrollArea):
    """Asks for the whole height of its content, and scrolls if it gets less."""

    def __init__(self, layout: QLayout, name: str) -> None:
        self._content = QWidget()
        self._content.setLayout(layout)
        super().__init__(self._content, name)

    def sizeHint(self) -> QSize:
        wraps = self._content.hasHeightForWidth()
        height = self._content.heightForWidth(self.width()) if wraps else self._content.sizeHint().height()
        return QSize(0, height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(0, LINE_HEIGHT))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()
