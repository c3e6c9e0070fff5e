"""Says for a moment that something has been done. It floats, so that nothing moves under the pointer."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QWidget

from inspector.ui.theme import GAP, PADDING
from inspector.ui.widgets import ElidedLabel, button, plain_caption, row

_SHOWN_MS = 8000


class Toast(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("look", "accent-card")
        self.text = ElidedLabel()
        self.button = button("", self._act, "link")
        self._action: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self._time_out)
        self.setLayout(row(self.text, self.button, margins=(PADDING, GAP + 2, PADDING, GAP + 2), gap=PADDING))
        self.hide()

    def say(self, text: str, caption: str, action: Callable[[], object] | None) -> None:
        self.text.setText(text)
        self.setAccessibleName(text)
        self.button.setText(plain_caption(caption))
        self.button.setVisible(action is not None)
        self._action = action
        self.setVisible(bool(text))
        self.raise_()
        self.place()
        self._timer.start()

    def place(self) -> None:
        room = (self.parentWidget() or self).rect()
        self.resize(self.sizeHint().boundedTo(room.size() * 0.6))
        self.move(room.center().x() - self.width() // 2, room.bottom() - self.height() - PADDING)

    def _act(self) -> None:
        self.hide()
        if self._action:
            self._action()

    def _time_out(self) -> None:
        if self.underMouse() or self.button.hasFocus():
            self._timer.start()
        else:
            self.hide()
