"""Small widgets and layouts in the theme's looks. Users' text stays text in all of them."""

import html
from collections.abc import Callable

from PySide6.QtCore import QLocale, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from inspector.ui.theme import GAP, PADDING, SMALL, font

STRETCH = None
Margins = int | tuple[int, int, int, int]


def restyle(widget: QWidget, name: str, value: str | bool) -> None:
    """Set a property that the style sheet selects by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def plain_tooltip(text: str) -> str:
    """Tooltips always detect markup, so text goes in escaped."""
    return f'<p style="white-space:pre-wrap">{html.escape(text[:2000])}</p>' if text else ""


def plain_caption(text: str) -> str:
    """Buttons and menus take an ampersand for a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", look: str = "", face: QFont | None = None, *, wrap: bool = False) -> QLabel:
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setProperty("look", look)
    result.setFont(face or font())
    if wrap:
        result.setWordWrap(True)
        # One long word must not widen the panel.
        result.setMinimumWidth(1)
    return result


def heading(text: str) -> QLabel:
    return label(text.upper(), "muted", font(SMALL - 1, bold=True))


def hint(text: str = "") -> QLabel:
    """What an empty panel says."""
    result = label(text, "muted", wrap=True)
    result.setAlignment(Qt.AlignmentFlag.AlignCenter)
    result.setMargin(PADDING)
    return result


class ElidedLabel(QLabel):
    """One line of plain text that shrinks with an ellipsis."""

    def __init__(self, text: str = "", look: str = "", face: QFont | None = None) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setFont(face or font())
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text[:500].splitlines()))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, shown)


def button(
    text: str, on_click: Callable[[], object] | None = None, look: str = "", tip: str = ""
) -> QPushButton:
    result = QPushButton(plain_caption(text))
    result.setProperty("look", look)
    result.setToolTip(plain_tooltip(tip))
    result.setCursor(Qt.CursorShape.PointingHandCursor)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    # Lets Enter press it while it has the focus, as Space does.
    result.setAutoDefault(True)
    if on_click:
        result.clicked.connect(lambda: on_click())
    return result


def sign_button(sign: str, on_click: Callable[[], object], name: str, keys: str) -> QPushButton:
    """A screen reader says `name` in place of the sign."""
    result = button(sign, on_click, "quiet", f"{name}  {keys}")
    result.setAccessibleName(name)
    return result


def search_box(placeholder: str) -> QLineEdit:
    result = QLineEdit()
    result.setPlaceholderText(placeholder)
    result.setAccessibleName(placeholder)
    result.setProperty("look", "search")
    return result


def frame(look: str = "", layout: QLayout | None = None) -> QFrame:
    result = QFrame()
    result.setProperty("look", look)
    if layout is not None:
        result.setLayout(layout)
    return result


class ScrollArea(QScrollArea):
    """Scrolls up and down. The keyboard stops here only when there is something to scroll to."""

    def __init__(self, content: QWidget, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        content.setObjectName("scrolled")
        self.setWidget(content)
        self.verticalScrollBar().rangeChanged.connect(self._offer_focus)
        self._offer_focus()

    def _offer_focus(self) -> None:
        scrolls = self.verticalScrollBar().maximum() > 0
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if scrolls else Qt.FocusPolicy.NoFocus)


def scrolled(content: QWidget, name: str = "Contents") -> ScrollArea:
    return ScrollArea(content, name)


def row(*items: QWidget | QLayout | None, margins: Margins = 0, gap: int = GAP) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margins, gap)


def column(*items: QWidget | QLayout | None, margins: Margins = 0, gap: int = GAP) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margins, gap)


def byte_size(size: int) -> str:
    return QLocale.c().formattedDataSize(size, 1, QLocale.DataSizeFormat.DataSizeSIFormat)


def clear(layout: QLayout) -> None:
    """Delete everything in `layout`."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def _box(
    direction: QBoxLayout.Direction, items: tuple[QWidget | QLayout | None, ...], margins: Margins, gap: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    box.setSpacing(gap)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box
