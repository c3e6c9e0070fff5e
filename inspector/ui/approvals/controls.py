"""The controls that the pages of the card share."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QLayout, QPlainTextEdit, QPushButton, QScrollArea, QWidget

from inspector.ui.forms.keys import SubmitKey
from inspector.ui.source.code_edit import exact_text
from inspector.ui.widgets import button, row

_ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
LINE_HEIGHT = 30

_MOST_LINES = 4


def action_button(
    name: str, caption: str, on_click: Callable[[], object], look: str = "", tip: str = ""
) -> QPushButton:
    result = button(caption, on_click, look, tip)
    result.setObjectName(name)
    # Lets Enter press it while it has the focus, as Space does.
    result.setAutoDefault(True)
    if look not in ("quiet", "link"):
        result.setFixedHeight(LINE_HEIGHT)
    return result


def tab_stops(parent: QWidget) -> Iterator[QWidget]:
    """What Tab can reach in `parent`, hidden or not, in the order in which it was laid out."""
    # Not by `QLayout.itemAt`: PySide keeps wrappers of the items, and crashes once Qt has freed them.
    for child in parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if child.isWindow():
            continue
        if isinstance(child, Body) or (
            child.focusPolicy() & Qt.FocusPolicy.TabFocus and not child.focusProxy()
        ):
            yield child
        yield from tab_stops(child)


class Switch(QFrame):
    """A row of buttons, named by the keys of `captions`, of which at most one is on."""

    changed = Signal()

    def __init__(self, captions: Mapping[str, str]) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.chosen = ""
        self.buttons = {
            name: action_button(name, caption, partial(self.choose, name), "quiet")
            for name, caption in captions.items()
        }
        for each in self.buttons.values():
            each.setCheckable(True)
        self.setLayout(row(*self.buttons.values(), margins=2, gap=0))
        self.setFixedHeight(LINE_HEIGHT)

    def choose(self, name: str) -> None:
        self.chosen = name
        for key, each in self.buttons.items():
            each.setChecked(key == name)
        self.changed.emit()


class Entry(QPlainTextEdit):
    """Looks and acts like a one-line field, but grows with Shift+Enter or a paste."""

    submitted = Signal()

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__(tabChangesFocus=True, placeholderText=placeholder)
        self.setObjectName(name)
        self.setAccessibleName(name.capitalize())
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        SubmitKey(self).pressed.connect(self.submitted)
        self._fit()

    def text(self) -> str:
        return exact_text(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _ENTER_KEYS:
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            # Qt's own would be U+2028, which the graph would get as it is.
            self.insertPlainText("\n")
        elif not event.isAutoRepeat():
            self.submitted.emit()

    def _fit(self) -> None:
        lines, policy = self.document().lineCount(), Qt.ScrollBarPolicy
        self.setFixedHeight(LINE_HEIGHT + (min(lines, _MOST_LINES) - 1) * self.fontMetrics().lineSpacing())
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAsNeeded if lines > _MOST_LINES else policy.ScrollBarAlwaysOff
        )


class Body(QScrollArea):
    """Asks for the whole height of its content, and scrolls if it gets less."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__(widgetResizable=True)
        self._content = QWidget()
        self._content.setObjectName("scrolled")
        self._content.setLayout(layout)
        self.setWidget(self._content)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # The keyboard stops here only when there is something to scroll to.
        self.verticalScrollBar().rangeChanged.connect(self._offer_focus)
        self._offer_focus()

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

    def _offer_focus(self) -> None:
        scrolls = self.verticalScrollBar().maximum() > 0
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if scrolls else Qt.FocusPolicy.NoFocus)
