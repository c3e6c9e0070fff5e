"""Renames something where it stands."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

_LONGEST_NAME = 200


class InlineEdit(QLineEdit):
    """Enter or leaving it keeps the text, and Escape drops it."""

    def __init__(self, parent: QWidget, place: QRect, text: str, keep: Callable[[str], object]) -> None:
        super().__init__(text, parent)
        self._keep: Callable[[str], object] | None = keep
        self.setAccessibleName("Name")
        self.setMaxLength(_LONGEST_NAME)
        self.setGeometry(
            place.x(),
            place.center().y() - self.sizeHint().height() // 2,
            place.width(),
            self.sizeHint().height(),
        )
        self.editingFinished.connect(self._finish)
        self.selectAll()
        self.show()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._keep = None
            self._finish()
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._finish()

    def _finish(self) -> None:
        keep, self._keep = self._keep, None
        if self.hasFocus() and (parent := self.parentWidget()):
            parent.setFocus()
        self.hide()
        self.deleteLater()
        if keep and self.text().strip():
            keep(self.text().strip())
