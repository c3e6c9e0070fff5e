"""Paints and scrolls a conversation."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from inspector.model.messages import ChatMessage
from inspector.model.secrets import Mask
from inspector.ui.conversation.composition import Composer
from inspector.ui.conversation.parts import LINE, Box, Part, Text
from inspector.ui.conversation.pictures import Pictures
from inspector.ui.conversation.scroll import BOX_INSET, Address, Placed, Scroll
from inspector.ui.conversation.selection import Selection
from inspector.ui.conversation.turns import Turns
from inspector.ui.theme import GAP, RADIUS, theme


class Surface(QAbstractScrollArea):
    laid_out = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.messages: tuple[ChatMessage, ...] = ()
        # The parts in view, from the top down.
        self.placed: list[Placed] = []
        # The header or toggle that the arrow keys have reached.
        self._stop: Address | None = None
        self._selection: Selection | None = None
        self._composer = Composer(Pictures(self))
        self._scroll = Scroll(self._composer)
        self._position = 0
        self._is_syncing = False
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would change the width, and with it the height that called for the bar.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(LINE)
        self._composer.pictures.decoded.connect(self._lay_out)
        theme.changed.connect(self._restyle)

    def set_messages(self, messages: Sequence[ChatMessage], mask: Mask) -> None:
        self.messages = tuple(messages)
        before, turns = self._scroll.turns, Turns(self.messages)
        if self._selection and not all(
            turns.agree(before, row) or (row < len(turns) and before[row].message.streaming)
            for row in self._selection.rows
        ):
            self._selection = None
        if mask != self._composer.mask:
            self._composer.mask = mask
            self._scroll.recompose()
        self._scroll.set_turns(turns)
        self._lay_out()

    def scroll_to_end(self) -> None:
        """Show the newest message, and keep to the end from now on."""
        self._scroll.follows_end = True
        self._lay_out()

    def placed_at(self, point: QPoint) -> Placed | None:
        return next(
            (each for each in self.placed if each.rect.top() <= point.y() <= each.rect.bottom()), None
        )

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if self._is_syncing:
            return
        bar = self.verticalScrollBar()
        if bar.value() == bar.maximum():
            self._scroll.follows_end = True
        elif bar.value() and abs(bar.value() - self._position) <= bar.pageStep():
            self._scroll.move_by(bar.value() - self._position)
        else:
            self._scroll.jump_to(bar.value())
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def showEvent(self, event: QShowEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            for address, part, rect in self.placed:
                painter.save()
                painter.setClipRect(rect.adjusted(-BOX_INSET, 0, BOX_INSET, 0))
                if part.box:
                    _paint_box(painter, part, part.box, rect)
                if address == self._stop and self.hasFocus():
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(theme.colours.accent_soft))
                    painter.drawRoundedRect(rect.adjusted(-GAP // 2, 0, GAP // 2, 0), RADIUS, RADIUS)
                if isinstance(part, Text):
                    part.selected = self._selection.within(address) if self._selection else (0, 0)
                part.paint(painter, rect)
                painter.restore()

    def _restyle(self) -> None:
        self._composer.forget_documents()
        self._scroll.recompose()
        self._lay_out()

    def _lay_out(self) -> None:
        if not self.isVisible():
            self.placed = []
            return
        height = self.viewport().height()
        self.placed = self._scroll.lay_out(self.viewport().size())
        self._position, total = self._scroll.extent()
        # Guessed heights must not make the bar reach its end before the text does.
        end = self._position if self._scroll.follows_end else max(total - height, self._position + 1)
        bar = self.verticalScrollBar()
        self._is_syncing = True
        bar.setPageStep(height)
        bar.setRange(0, end)
        bar.setValue(self._position)
        bar.setVisible(end > 0)
        self._is_syncing = False
        self.viewport().update()
        self.laid_out.emit()


def _paint_box(painter: QPainter, part: Part, box: Box, rect: QRect) -> None:
    """Paint the part's slice of its box: the corners that are not its own fall outside the clip."""
    above, below = (0 if part.opens_box else 2 * RADIUS), (0 if part.closes_box else 2 * RADIUS)
    outline = QRectF(rect.adjusted(-BOX_INSET, -above, BOX_INSET, below)).adjusted(0.5, 0.5, -0.5, -0.5)
    painter.setPen(QColor(box.border))
    painter.setBrush(QColor(box.fill))
    painter.drawRoundedRect(outline, RADIUS, RADIUS)
