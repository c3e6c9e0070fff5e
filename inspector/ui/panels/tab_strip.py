"""Tabs that close ranks in a narrow panel, and then go into a menu."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QMenu, QWidget

from inspector.ui.theme import BODY, GAP, PADDING, RADIUS, SMALL, font, theme

_HEIGHT = 40
_TIGHTEST_GAP, _ROOMY_GAP, _WIDEST_GAP = 8, 12, 24
_BADGE, _DOT = 16, 6
_MORE = "More"


class Tab(QAbstractButton):
    def __init__(self, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.count = 0
        self.has_news = self.is_urgent = False
        self.setText(name)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def width_at(self, size: int) -> int:
        badge = self._badge_width() + GAP // 2 if self.count else 0
        return QFontMetrics(font(size)).horizontalAdvance(self.text()) + badge

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, size = theme.colours, self.font().pixelSize()
        width = self.width_at(size)
        box = QRectF((self.width() - width) / 2, 0, width + 1, self.height())
        is_lit = self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                QColor(colours.accent if self.isChecked() else colours.text if is_lit else colours.muted)
            )
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, self.text())
            if self.isChecked():
                painter.fillRect(
                    QRectF(box.left() - 2, box.bottom() - 2, width + 4, 2), QColor(colours.accent)
                )
            if self.hasFocus():
                painter.setPen(QColor(colours.accent))
                painter.drawRoundedRect(box.adjusted(-3.5, GAP - 0.5, 2.5, 0.5 - GAP), RADIUS - 2, RADIUS - 2)
            painter.setPen(Qt.PenStyle.NoPen)
            if self.has_news:
                painter.setBrush(QColor(colours.accent))
                painter.drawEllipse(QPointF(box.right(), GAP + 2), _DOT / 2, _DOT / 2)
            if self.count:
                badge = QRectF(0, 0, self._badge_width(), _BADGE)
                badge.moveCenter(box.center())
                badge.moveRight(box.right())
                painter.setBrush(QColor(colours.danger if self.is_urgent else colours.warning))
                painter.drawRoundedRect(badge, _BADGE / 2, _BADGE / 2)
                painter.setPen(QColor(colours.on_accent))
                painter.setFont(font(SMALL - 1, bold=True))
                painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, self._badge_text())

    def _badge_text(self) -> str:
        return str(self.count) if self.count < 100 else "99+"

    def _badge_width(self) -> int:
        return max(_BADGE, QFontMetrics(font(SMALL - 1, bold=True)).horizontalAdvance(self._badge_text()) + 6)


class TabStrip(QWidget):
    chosen = Signal(str)

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self.tabs = {name: Tab(name, self) for name in names}
        for name, tab in self.tabs.items():
            tab.setCheckable(True)
            tab.clicked.connect(partial(self._choose, name))
        self.more = Tab(_MORE, self)
        self.menu = QMenu(self)
        self.more.clicked.connect(self._offer_hidden)
        self.setFixedHeight(_HEIGHT)

    def set_current(self, name: str) -> None:
        # Of exclusive buttons, Qt's Tab key would reach only one.
        for each, tab in self.tabs.items():
            tab.setChecked(each == name)
        self._arrange()

    def mark(self, name: str, *, count: int = 0, has_news: bool = False, is_urgent: bool = False) -> None:
        tab = self.tabs[name]
        if (tab.count, tab.has_news, tab.is_urgent) != (count, has_news, is_urgent):
            tab.count, tab.has_news, tab.is_urgent = count, has_news, is_urgent
            tab.setAccessibleName(f"{name}, {count or 'new'}" if count or has_news else name)
            self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(5 * _HEIGHT, _HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, QColor(theme.colours.border))

    def _choose(self, name: str, *_: object) -> None:
        self.chosen.emit(name)

    def _offer_hidden(self) -> None:
        self.menu.clear()
        for name, tab in self.tabs.items():
            if tab.isHidden():
                self.menu.addAction(
                    f"{name} ({tab.count})" if tab.count else name, partial(self._choose, name)
                )
        self.menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def _gap(self, tabs: list[Tab], size: int) -> int:
        """Each tab has half of it on either side."""
        return (self.width() - GAP - sum(tab.width_at(size) for tab in tabs)) // len(tabs)

    def _arrange(self) -> None:
        shown = list(self.tabs.values())
        size = BODY if self._gap(shown, BODY) >= _ROOMY_GAP else SMALL
        if self._gap(shown, size) < _TIGHTEST_GAP:
            shown.append(self.more)
            for tab in reversed(self.tabs.values()):
                if self._gap(shown, size) < _ROOMY_GAP and not tab.isChecked():
                    shown.remove(tab)
        gap = min(self._gap(shown, size), _WIDEST_GAP)
        left = PADDING - gap // 2 if gap == _WIDEST_GAP else GAP // 2
        self.more.has_news = any(tab.count or tab.has_news for tab in self.tabs.values() if tab not in shown)
        for tab in (*self.tabs.values(), self.more):
            tab.setVisible(tab in shown)
            if tab in shown:
                tab.setFont(font(size))
                tab.setGeometry(left, 0, tab.width_at(size) + gap, _HEIGHT)
                left += tab.width()
        self.update()
