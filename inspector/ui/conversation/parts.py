"""The strips from which a message is stacked. Each guesses its height until it comes into view."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QPen, QTextCursor

from inspector.model.secrets import Mask
from inspector.ui.conversation.documents import Document, Style
from inspector.ui.conversation.pictures import Pictures
from inspector.ui.conversation.pieces import Piece
from inspector.ui.theme import GAP, SMALL, font, theme, tint

LINE = 22
CHIP_HEIGHT = 18
_PICTURE_HEIGHT = 240
_CHARACTERS_PER_LINE, _TEXT_LINE = 55, 16


@dataclass(frozen=True)
class Box:
    """The rounded background that neighbouring parts share."""

    fill: str
    border: str


@dataclass(eq=False, kw_only=True)
class Part:
    """A plain one is empty space."""

    height: int = LINE
    # The index of the message that it shows, and the box that it lies in.
    place: int = 0
    box: Box | None = None
    opens_box: bool = False
    closes_box: bool = False

    def measure(self, width: int) -> None:
        """Make `height` exact."""

    def paint(self, painter: QPainter, rect: QRect) -> None:
        """Draw the part's content, without its box."""


@dataclass(eq=False)
class Rule(Part):
    def paint(self, painter: QPainter, rect: QRect) -> None:
        painter.fillRect(rect.x(), rect.center().y(), rect.width(), 1, QColor(theme.colours.border))


@dataclass(eq=False)
class Header(Part):
    title: str
    face: QFont
    colour: str
    chips: list[tuple[str, QColor]] = field(default_factory=list)
    detail: str = ""
    tip: str = ""
    # Whether it heads a message, which can be edited, and not just a call.
    heads_message: bool = True

    def paint(self, painter: QPainter, rect: QRect) -> None:
        rest = QRect(rect)
        title_room = rect.adjusted(0, 0, -rect.width() * min(len(self.chips), 2) // 4, 0)
        rest.setLeft(rect.x() + draw_line(painter, title_room, self.title, self.face, self.colour) + GAP)
        for text, colour in self.chips:
            rest.setLeft(rest.x() + _draw_chip(painter, rest, text, colour) + GAP // 2)
        rest.setLeft(rest.x() + GAP // 2)
        draw_line(
            painter, rest, self.detail, font(SMALL - 1), theme.colours.muted, Qt.AlignmentFlag.AlignRight
        )


@dataclass(eq=False)
class Toggle(Part):
    """Folds or unfolds what is known by `key`."""

    caption: str
    key: Hashable
    is_open: bool
    colour: str

    def paint(self, painter: QPainter, rect: QRect) -> None:
        centre = QPointF(rect.x() + GAP / 2, rect.y() + rect.height() / 2)
        corners = ((-3, -1.5), (0, 1.5), (3, -1.5)) if self.is_open else ((-1.5, -3), (1.5, 0), (-1.5, 3))
        painter.setPen(QPen(QColor(self.colour), 1.4, c=Qt.PenCapStyle.RoundCap))
        painter.drawPolyline([centre + QPointF(x, y) for x, y in corners])
        draw_line(painter, rect.adjusted(GAP + GAP // 2, 0, 0, 0), self.caption, font(SMALL), self.colour)


@dataclass(eq=False)
class Picture(Part):
    base64: str
    pictures: Pictures
    shown: QImage | str = ""
    _size: QSize = field(default_factory=QSize)

    def measure(self, width: int) -> None:
        self.shown = self.pictures.get(self.base64)
        if isinstance(self.shown, QImage):
            room = self.shown.size().boundedTo(QSize(width, _PICTURE_HEIGHT))
            self._size = self.shown.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
            self.height = self._size.height() + GAP

    def paint(self, painter: QPainter, rect: QRect) -> None:
        if isinstance(self.shown, QImage):
            painter.drawImage(QRect(rect.topLeft() + QPoint(0, GAP // 2), self._size), self.shown)
        else:
            draw_line(painter, rect, self.shown, font(SMALL), theme.colours.muted)


@dataclass(eq=False)
class Text(Part):
    piece: Piece
    style: Style
    colour: str
    mask: Mask
    # Documents are large, so a cache of limited size owns them.
    typeset: Callable[[str, Style, int], Document]
    selected: tuple[int, int] = (0, 0)
    _width: int = 200

    def __post_init__(self) -> None:
        self.height = _TEXT_LINE * (1 + (self.piece.end - self.piece.start) // _CHARACTERS_PER_LINE)

    @cached_property
    def text(self) -> str:
        return self.piece.masked(self.mask)

    @property
    def document(self) -> Document:
        return self.typeset(self.text, self.style, self._width)

    def measure(self, width: int) -> None:
        self._width = width
        ends_paragraph = self.style is Style.MARKDOWN and self.text.endswith("\n\n")
        self.height = round(self.document.size().height()) + (GAP if ends_paragraph else 0)

    def cursor(self, start: int, end: int) -> QTextCursor:
        document = self.document
        cursor, last = QTextCursor(document), document.characterCount() - 1
        cursor.setPosition(min(start, last))
        cursor.setPosition(min(end, last), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def paint(self, painter: QPainter, rect: QRect) -> None:
        clip = QRectF(rect.intersected(painter.window()).translated(-rect.topLeft()))
        selected = self.cursor(*self.selected) if self.selected[0] != self.selected[1] else None
        painter.translate(rect.topLeft())
        self.document.paint(painter, self.colour, clip, selected)


def draw_line(
    painter: QPainter,
    rect: QRect,
    text: str,
    face: QFont,
    colour: QColor | str,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> int:
    """Draw one line, shortened to fit, and return its width."""
    metrics = QFontMetrics(face)
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
    painter.setFont(face)
    painter.setPen(QColor(colour))
    painter.drawText(rect, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
    return metrics.horizontalAdvance(shown)


def _draw_chip(painter: QPainter, room: QRect, text: str, colour: QColor) -> int:
    face = font(SMALL - 1, bold=True)
    width = min(QFontMetrics(face).horizontalAdvance(text) + 2 * GAP + 2, room.width())
    if width < 3 * GAP:
        return 0
    chip = QRect(room.x(), room.y() + (room.height() - CHIP_HEIGHT) // 2, width, CHIP_HEIGHT)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(colour, 0.15))
    painter.drawRoundedRect(chip, CHIP_HEIGHT / 2, CHIP_HEIGHT / 2)
    draw_line(painter, chip.adjusted(GAP, 0, -GAP, 0), text, face, colour, Qt.AlignmentFlag.AlignHCenter)
    return width
