"""A slide's cards, magnified as far as they fit."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from inspector.model.cards import Card, Line, Look
from inspector.ui.canvas.text import DETAIL, RIGHT, STRONG_DETAIL
from inspector.ui.conversation.documents import Document, Style
from inspector.ui.theme import GAP, RADIUS, font, theme

# Of the window's ordinary type, on a screen of 720 lines. What fits at none of them scrolls.
MAGNIFICATIONS = (2.0, 1.75, 1.5)
_INSET, _HEADING, _SIGN_ROOM, _BETWEEN_LINES = 9, 19, 15, 3
_STYLES: dict[Look, Style] = {"prose": Style.MARKDOWN, "plain": Style.NOTE, "muted": Style.NOTE}
# A sign, and the theme's colour for it.
_SIGNS: dict[Look, tuple[str, str]] = {"added": ("+", "success"), "removed": ("−", "danger")}


@dataclass(frozen=True)
class _Placed:
    card: Card
    box: QRectF
    lines: list[tuple[Line, Document, QRectF]]


class CardColumn(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("What this step changed")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cards: tuple[Card, ...] = ()
        self.magnification = MAGNIFICATIONS[0]
        self._scale = 1.0
        self._is_growing = False
        self._placed: list[_Placed] = []
        self._documents: dict[tuple[Line, int], Document] = {}
        theme.changed.connect(self._restyle)

    def show_cards(self, cards: Sequence[Card], *, is_growing: bool = False) -> None:
        """Cards that are growing keep one size of type, and their end in view."""
        if (tuple(cards), is_growing) != (self.cards, self._is_growing):
            self.cards, self._is_growing = tuple(cards), is_growing
            self._arrange()
            bar = self.verticalScrollBar()
            bar.setValue(bar.maximum() if is_growing else 0)

    def set_scale(self, scale: float) -> None:
        self._scale = scale
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, -self.verticalScrollBar().value())
            painter.scale(self.magnification, self.magnification)
            for placed in self._placed:
                _paint_card(painter, placed)

    def _restyle(self) -> None:
        self._documents = {}
        self._arrange()

    def _arrange(self) -> None:
        kept, self._documents = self._documents, {}
        # Room for the scroll bar is always left, so that its coming and going moves nothing.
        width, height = self.width() - self.verticalScrollBar().sizeHint().width(), 0.0
        for step in MAGNIFICATIONS[1:2] if self._is_growing else MAGNIFICATIONS:
            self.magnification = step * self._scale
            self._placed = self._place(int(width / self.magnification), kept)
            height = (self._placed[-1].box.bottom() + 1) * self.magnification if self._placed else 0
            if height <= self.height():
                break
        bar = self.verticalScrollBar()
        bar.setRange(0, max(round(height) - self.height(), 0))
        bar.setPageStep(self.height())
        bar.setSingleStep(round(_HEADING * self.magnification))
        self.viewport().update()

    def _place(self, width: int, kept: dict[tuple[Line, int], Document]) -> list[_Placed]:
        placed, top = [], 1.0
        for card in self.cards:
            lines, y = [], top + _INSET / 2 + _HEADING
            for line in card.lines:
                indent = _SIGN_ROOM if line.look in _SIGNS else 0
                room = width - 2 * _INSET - indent - 2
                document = self._documents[line, room] = kept.get((line, room)) or _document(line, room)
                lines.append((line, document, QRectF(_INSET + indent, y, room, document.size().height())))
                y += document.size().height() + _BETWEEN_LINES
            placed.append(_Placed(card, QRectF(1, top, width - 2, y - top + _INSET / 2), lines))
            top = placed[-1].box.bottom() + GAP * 0.75
        return placed


def _document(line: Line, width: int) -> Document:
    document = Document(line.text, _STYLES.get(line.look, Style.CODE), width)
    if line.look == "plain":
        document.setDefaultFont(font())
    # Hinted text keeps the spacing of its small size when it is magnified.
    face = document.defaultFont()
    face.setHintingPreference(face.HintingPreference.PreferNoHinting)
    document.setDefaultFont(face)
    return document


def _paint_card(painter: QPainter, placed: _Placed) -> None:
    card, box, colours = placed.card, placed.box, theme.colours
    accent = QColor(getattr(colours, card.tone)) if card.tone else theme.node_colour(card.node)
    painter.setPen(accent if card.tone else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(getattr(colours, f"{card.tone}_soft") if card.tone else colours.hover))
    painter.drawRoundedRect(box, RADIUS - 2, RADIUS - 2)
    heading = QRectF(_INSET, box.top() + _INSET / 2 - 1, box.width() - 2 * _INSET + 2, _HEADING)
    remark = min(DETAIL.width(card.remark), heading.width() / 2)
    STRONG_DETAIL.draw(painter, heading.adjusted(0, 0, -remark - GAP, 0), card.heading, accent)
    DETAIL.draw(
        painter, heading.adjusted(heading.width() - remark, 0, 0, 0), card.remark, colours.muted, RIGHT
    )
    for line, document, area in placed.lines:
        sign, tone = _SIGNS.get(line.look, ("", "muted" if line.look == "muted" else "text"))
        if sign:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(getattr(colours, f"{tone}_soft")))
            painter.drawRoundedRect(area.adjusted(-_SIGN_ROOM, -1, 2, 1), 3, 3)
            place = QRectF(
                area.left() - _SIGN_ROOM + 3, area.top(), _SIGN_ROOM, min(area.height(), _SIGN_ROOM)
            )
            STRONG_DETAIL.draw(painter, place, sign, getattr(colours, tone))
        painter.save()
        painter.translate(area.topLeft())
        document.paint(painter, getattr(colours, tone) if line.look != "added" else colours.text)
        painter.restore()
