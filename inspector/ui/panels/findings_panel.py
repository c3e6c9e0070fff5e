"""The findings of the cursor's branch."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from inspector.ui.link import Link


class FindingsPanel(QWidget):
    count_changed = Signal(int)

    def __init__(self, link: Link) -> None:
        super().__init__()
