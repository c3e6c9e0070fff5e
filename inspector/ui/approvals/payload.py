"""What an interrupt says, as text that wraps, can be selected and keeps secrets masked."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QTextEdit, QWidget

from inspector.model.interrupts.free_form import FreeForm
from inspector.model.rendering import count, preview, to_json, to_text
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.ui.conversation.documents import Document, Style
from inspector.ui.theme import GAP, PADDING, SMALL, font, theme
from inspector.ui.widgets import ElidedLabel, button, column

# Laying out more would stall the window.
_MOST_SHOWN = 20_000
_MOST_ROWS = 40
_ONE_LINE = 80
_KEY_WIDTH = 180


class Prose(QWidget):
    """As tall as its text. It is empty until it is given a mask."""

    def __init__(self, text: Callable[[Mask], str], style: Style = Style.NOTE) -> None:
        super().__init__()
        self._source, self._style, self.text = text, style, ""
        self._view = _View()
        self._copy = button("", self.copy, "link")
        self.setLayout(column(self._view, self._copy, gap=0))
        theme.changed.connect(self._render)

    def set_mask(self, mask: Mask) -> None:
        self.text = self._source(mask)
        self._render()

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.text)

    def _render(self) -> None:
        self._view.set_text(self.text[:_MOST_SHOWN], self._style)
        self._copy.setText(f"Copy all {count(len(self.text), 'character')}")
        self._copy.setVisible(len(self.text) > _MOST_SHOWN)


def details_of(shape: FreeForm) -> list[QWidget]:
    """Whatever the card's title leaves out."""
    return [] if (details := shape.details()) is None else [payload_view(details)]


def payload_view(value: Value) -> QWidget:
    """An object's keys are given a line each."""
    if not (isinstance(value, dict) and 0 < len(value) <= _MOST_ROWS):
        return _value_view(None, value)
    view = QWidget()
    grid = QGridLayout(view)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(PADDING)
    grid.setVerticalSpacing(GAP // 2)
    grid.setColumnStretch(1, 1)
    for line, (key, item) in enumerate(value.items()):
        name = ElidedLabel(str(key), "muted", font(SMALL))
        name.setFixedWidth(min(name.sizeHint().width() + 1, _KEY_WIDTH))
        grid.addWidget(name, line, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(_value_view(key, item), line, 1)
    return view


def _value_view(name: object, value: Value) -> Prose:
    return Prose(partial(_readable, name, value), Style.NOTE if isinstance(value, str) else Style.CODE)


def _readable(name: object, value: Value, mask: Mask) -> str:
    if isinstance(value, str) and value:
        return str(to_json(value, mask, name))
    text = to_text(value, mask, name)
    return preview(to_json(value, mask, name), mask) if len(text) <= _ONE_LINE else text


class _View(QTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setReadOnly(True)
        self.setAccessibleName("Details")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setStyleSheet("QTextEdit { border: none; padding: 0; background: transparent; }")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.set_text("", Style.NOTE)

    def set_text(self, text: str, style: Style) -> None:
        # Layouts try out widths, which must not disturb the document that is on show.
        shown, self._measured = (Document(text, style, self.width()) for _ in range(2))
        self.setFont(shown.defaultFont())
        self.setDocument(shown)
        self._shown = shown
        self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        if self._measured.textWidth() != width:
            self._measured.setTextWidth(width)
        return math.ceil(self._measured.size().height())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())
