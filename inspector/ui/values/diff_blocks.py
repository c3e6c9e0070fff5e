"""One difference, laid out for a width and painted."""

from dataclasses import dataclass

from PySide6.QtCore import QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QTextCharFormat, QTextLayout, QTextOption

from inspector.ui.theme import GAP, RADIUS, SMALL, font, theme, tint
from inspector.ui.values.diff_text import Piece
from inspector.ui.values.pill import PILL_HEIGHT, paint_pill, pill_width

# A label and a node's id.
Tag = tuple[str, str]

REMOVED, ADDED, MOVED, NEUTRAL = "−", "+", "↕", ""

_LINE_HEIGHT = 18
_INSET = 5
_SIGN_WIDTH = 14
CAPTION_HEIGHT = 22
_BETWEEN = 4
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


@dataclass(frozen=True)
class Side:
    sign: str
    pieces: list[Piece]
    tag: Tag | None = None
    is_lost: bool = False


class Block:
    """A caption, and below it a row for each side that has something to say."""

    def __init__(
        self, caption: str, sides: list[Side], width: int, *, side_by_side: bool, is_line: bool = False
    ) -> None:
        self.caption, self.sides = caption, [side for side in sides if side.pieces]
        self.is_folded = any(piece.look == "fold" for side in sides for piece in side.pieces)
        self._width = width
        self._rows: list[_Row] = []
        top = bottom = CAPTION_HEIGHT if caption else 0
        for side in self.sides:
            if side_by_side and side.sign in (REMOVED, ADDED):
                column = (width - GAP) // 2
                row = _Row(side, QPoint(0 if side.sign == REMOVED else width - column, top), column)
            else:
                row = _Row(side, QPoint(0, bottom), width)
            self._rows.append(row)
            bottom = max(bottom, row.rect.top() + row.rect.height() + _BETWEEN)
        if side_by_side:
            for row in self._rows:
                row.rect.setHeight(bottom - _BETWEEN - top)
        self.height = bottom + (0 if is_line else _BETWEEN)

    def paint(self, painter: QPainter, visible: QRect) -> None:
        painter.setFont(font(SMALL, monospace=True))
        painter.setPen(QColor(theme.colours.muted))
        caption = painter.fontMetrics().elidedText(self.caption, Qt.TextElideMode.ElideMiddle, self._width)
        painter.drawText(QRect(0, 0, self._width, CAPTION_HEIGHT - 2), _ONE_LINE, caption)
        for row in self._rows:
            if row.rect.intersects(visible):
                row.paint(painter, visible)


class _Row:
    def __init__(self, side: Side, corner: QPoint, width: int) -> None:
        colours = theme.colours
        self._side = side
        self._ink, self._fill = {
            REMOVED: (colours.danger, colours.danger_soft),
            ADDED: (colours.success, colours.success_soft),
        }.get(side.sign, (colours.ink, colours.canvas))
        self._tag_width = min(pill_width(side.tag[0]), width // 2) if side.tag else 0
        self._text = _text_layout(side, self._ink)
        left = GAP + 2 + (_SIGN_WIDTH if side.sign else 0)
        lines = 0
        self._text.beginLayout()
        while (line := self._text.createLine()).isValid():
            line.setLineWidth(width - left - GAP - (0 if lines else self._tag_width + _INSET))
            # On one baseline, whichever fonts a line's scripts need.
            line.setPosition(QPointF(left, _INSET + lines * _LINE_HEIGHT + SMALL + 1 - line.ascent()))
            lines += 1
        self._text.endLayout()
        self.rect = QRect(corner.x(), corner.y(), width, lines * _LINE_HEIGHT + 2 * _INSET)

    def paint(self, painter: QPainter, visible: QRect) -> None:
        rect = self.rect
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self._fill))
        painter.drawRoundedRect(rect, RADIUS - 2, RADIUS - 2)
        painter.setPen(QColor(self._ink))
        painter.drawText(rect.left() + GAP + 2, rect.top() + _INSET + SMALL + 1, self._side.sign)
        self._text.draw(painter, QPointF(rect.topLeft()), [], visible.toRectF())
        if self._side.tag:
            text, node = self._side.tag
            pill = QRect(
                rect.right() - self._tag_width - _INSET, rect.top() + 4, self._tag_width, PILL_HEIGHT
            )
            paint_pill(painter, pill, text, theme.node_colour(node))


def _text_layout(side: Side, ink: str) -> QTextLayout:
    texts, formats, start = [], [], 0
    # Of a text that was revised, only the words that went are lost.
    struck = "changed" if any(piece.look == "changed" for piece in side.pieces) else "plain"
    for piece in side.pieces:
        # A changed line break needs something to carry its emphasis.
        line_break = "↵\u2028" if piece.look == "changed" and piece.text.isspace() else "\u2028"
        texts.append(text := piece.text.replace("\n", line_break).replace("\t", "    "))
        # Qt counts in UTF-16.
        length = len(text.encode("utf-16-le", "surrogatepass")) // 2
        is_struck = side.is_lost and piece.look == struck
        if piece.look != "plain" or is_struck:
            span, look = QTextLayout.FormatRange(), _format(piece.look, ink)
            look.setFontStrikeOut(is_struck)
            span.start, span.length, span.format = start, length, look
            formats.append(span)
        start += length
    layout = QTextLayout("".join(texts), font(SMALL, monospace=True))
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setFormats(formats)
    layout.setCacheEnabled(True)
    return layout


def _format(look: str, ink: str) -> QTextCharFormat:
    result = QTextCharFormat()
    if look == "changed":
        result.setFont(font(SMALL, bold=True, monospace=True))
        result.setBackground(tint(ink, 0.32 if theme.is_dark else 0.18))
    elif look != "plain":
        result.setForeground(QColor(theme.colours.accent if look == "fold" else theme.colours.muted))
    return result
