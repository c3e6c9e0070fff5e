"""Users' text as laid-out documents that load nothing."""

from enum import Enum, auto

from PySide6.QtCore import QRectF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QImage,
    QPainter,
    QPalette,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextOption,
    QTextTable,
)

from inspector.ui.conversation.pieces import keep_line_breaks
from inspector.ui.theme import BODY, GAP, LARGE, PADDING, RADIUS, SMALL, font, theme, tint

_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
_Property = QTextFormat.Property
_CODE_SHADE = 0.12


class Style(Enum):
    MARKDOWN = auto()
    CODE = auto()
    NOTE = auto()


class Document(QTextDocument):
    def __init__(self, text: str, style: Style, width: int) -> None:
        super().__init__()
        self._code_lines: list[QTextBlock] = []
        self.setUndoRedoEnabled(False)
        self.setDocumentMargin(0)
        self.setIndentWidth(PADDING + GAP / 2)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTabStopDistance(2 * PADDING)
        self.setDefaultTextOption(option)
        if style is Style.MARKDOWN:
            self.setDefaultFont(font())
            # Qt drops whatever lies between `---` lines at the very start, as front matter.
            self.setMarkdown("\n" + keep_line_breaks(text), _MARKDOWN)
            self._restyle()
        else:
            self.setDefaultFont(font(SMALL, monospace=style is Style.CODE))
            self.setPlainText(text.removesuffix("\n"))
        self.setTextWidth(width)

    def loadResource(self, type: int, name: QUrl | str) -> QImage:
        # Given None, Qt would read the file itself.
        return QImage(1, 1, QImage.Format.Format_Alpha8)

    def paint(
        self, painter: QPainter, colour: str, clip: QRectF | None = None, selected: QTextCursor | None = None
    ) -> None:
        """At the painter's origin."""
        context = QAbstractTextDocumentLayout.PaintContext()
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, QColor(colour))
        context.palette = palette
        if clip is not None:
            context.clip = clip
        if selected is not None:
            selection = QAbstractTextDocumentLayout.Selection()
            selection.cursor = selected
            selection.format.setBackground(QColor(theme.colours.accent))
            selection.format.setForeground(QColor(theme.colours.on_accent))
            context.selections = [selection]
        self._paint_code_shading(painter)
        self.documentLayout().draw(painter, context)

    def _paint_code_shading(self, painter: QPainter) -> None:
        """Qt's own block backgrounds have neither padding nor round corners."""
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(theme.colours.muted, _CODE_SHADE))
        bottom = None
        for block in self._code_lines:
            line = self.documentLayout().blockBoundingRect(block)
            bottom = bottom or line.bottom()
            if not _is_code(block.previous()):
                shade = QRectF(0, line.top() - GAP, self.textWidth(), bottom - line.top() + 2 * GAP)
                painter.drawRoundedRect(shade, RADIUS, RADIUS)
                bottom = None

    def _restyle(self) -> None:
        margins = self.rootFrame().frameFormat()
        margins.setTopMargin(GAP if _is_code(self.firstBlock()) else 0)
        margins.setBottomMargin(GAP if _is_code(self.lastBlock()) else 0)
        self.rootFrame().setFrameFormat(margins)
        block = self.lastBlock()
        # Backwards, since an image gives way to text of another length.
        while block.isValid():
            self._restyle_block(block)
            block = block.previous()
        for frame in self.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                # After a code block or a list, Qt starts the first cell with an empty line.
                corner = frame.cellAt(0, 0)
                if (start := corner.firstCursorPosition()).block() != corner.lastCursorPosition().block():
                    start.deleteChar()
                look = frame.format()
                look.setBorder(1)
                look.setBorderCollapse(True)
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setBorderBrush(QColor(theme.colours.strong_border))
                look.setCellPadding(GAP / 2)
                look.setTopMargin(GAP if not _is_code(start.block().previous()) else 2 * GAP)
                frame.setFormat(look)

    def _restyle_block(self, block: QTextBlock) -> None:
        cursor, look = QTextCursor(block), block.blockFormat()
        is_code, before = _is_code(block), block.previous()
        continues = not before.isValid() or cursor.currentTable() or (is_code and _is_code(before))
        look.setTopMargin(0 if continues else 2 * GAP if is_code else GAP / 4 if block.textList() else GAP)
        look.setBottomMargin(2 * GAP if is_code and not _is_code(block.next()) else 0)
        look.setNonBreakableLines(False)
        if is_code:
            look.setLeftMargin(GAP)
            look.setRightMargin(GAP)
            self._code_lines.append(block)
        if depth := look.intProperty(_Property.BlockQuoteLevel):
            look.setLeftMargin(min(depth, 4) * PADDING)
            look.setRightMargin(0)
        cursor.setBlockFormat(look)
        for run in reversed(block.textFormats()):
            start = block.position() + run.start
            cursor.setPosition(start)
            cursor.setPosition(start + run.length, QTextCursor.MoveMode.KeepAnchor)
            self._restyle_run(cursor, QTextCharFormat(run.format), look.headingLevel(), is_code, depth > 0)

    def _restyle_run(
        self, cursor: QTextCursor, look: QTextCharFormat, heading: int, is_code: bool, is_quoted: bool
    ) -> None:
        if look.isImageFormat():
            cursor.insertText(f"[image: {look.stringProperty(_Property.ImageName)}]", QTextCharFormat())
            return
        if is_code or look.fontFixedPitch() or look.hasProperty(_Property.FontFamilies):
            look.clearProperty(_Property.FontPointSize)
            look.setFont(font(SMALL, monospace=True))
            if not is_code:
                look.setBackground(tint(theme.colours.muted, _CODE_SHADE))
        elif heading:
            look.setFont(font(LARGE if heading <= 2 else BODY, bold=True))
        elif look.isAnchor():
            look.setForeground(QColor(theme.colours.accent))
        elif is_quoted:
            look.setForeground(QColor(theme.colours.muted))
        else:
            return
        look.clearProperty(_Property.FontSizeAdjustment)
        cursor.setCharFormat(look)


def _is_code(block: QTextBlock) -> bool:
    return block.isValid() and block.blockFormat().hasProperty(_Property.BlockCodeLanguage)
