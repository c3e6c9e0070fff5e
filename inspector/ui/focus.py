"""Moves the keyboard's focus by what is on screen. Qt's own order is that in which widgets were built."""

from collections.abc import Iterator, Sequence
from functools import cmp_to_key

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSlider, QFrame, QWidget


def move_focus(window: QWidget, *, forward: bool) -> bool:
    """What Tab and Shift+Tab do in `window`. False if there is nowhere to go."""
    widgets, focused = list(_in_reading_order(window))[:: 1 if forward else -1], window.focusWidget()
    after = widgets.index(focused) + 1 if focused in widgets else 0
    if target := next(filter(_is_stop, widgets[after:] + widgets[:after]), None):
        _give_focus(target, Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    return target is not None


def focus_next_pane(panes: Sequence[QWidget]) -> None:
    """Goes to the largest control of the first pane that is on screen after the one in focus."""
    focused = panes[0].window().focusWidget()
    after = next((at + 1 for at, pane in enumerate(panes) if focused and pane.isAncestorOf(focused)), 0)
    for pane in filter(_has_place, (*panes[after:], *panes[:after])):
        if stops := list(filter(_is_stop, _in_reading_order(pane))):
            largest = max(stops, key=lambda each: each.width() * each.height())
            _give_focus(largest, Qt.FocusReason.ShortcutFocusReason)
            return


def _in_reading_order(parent: QWidget) -> Iterator[QWidget]:
    yield parent
    # Not by `QLayout.itemAt`: PySide keeps wrappers of the items, and crashes once Qt has freed them.
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in sorted(filter(_has_place, children), key=cmp_to_key(_compare_places)):
        yield from _in_reading_order(child)


def _has_place(widget: QWidget) -> bool:
    # Qt moves the focus on from a widget that it has just hidden.
    focused = widget.window().focusWidget()
    holds_focus = focused is not None and widget.isAncestorOf(focused)
    # A splitter leaves a collapsed panel visible, with no width or no height.
    return not widget.isWindow() and (holds_focus or (widget.isVisible() and not widget.size().isEmpty()))


def _compare_places(first: QWidget, second: QWidget) -> int:
    a, b = first.geometry(), second.geometry()
    are_level = a.top() <= b.bottom() and b.top() <= a.bottom()
    return a.left() - b.left() if are_level else a.top() - b.top()


def _is_stop(widget: QWidget) -> bool:
    takes_tab = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
    return takes_tab and widget.isVisible() and widget.isEnabled() and not widget.focusProxy()


def _give_focus(widget: QWidget, reason: Qt.FocusReason) -> None:
    if not widget.hasFocus():
        widget.setFocus(reason)
        uses_keyboard = widget.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        if uses_keyboard and widget.hasFocus() and isinstance(widget, QAbstractScrollArea | QAbstractSlider):
            _Ring(widget)


class _Ring(QFrame):
    """Outlines a view, which has no border of its own to colour, until the focus leaves it."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self.setProperty("look", "focus")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(view.size())
        self.show()
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A menu or another window only borrows the focus.
        if event.type() == QEvent.Type.FocusOut and self.window().focusWidget() is not watched:
            self.hide()
            self.deleteLater()
        elif event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        return False
