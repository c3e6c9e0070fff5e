"""The before and after of a value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QMenu

from inspector.model.diff import ABSENT, Difference, ValuePath, diff, format_path
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.ui.forms.keys import ENTER_KEYS
from inspector.ui.theme import GAP, PADDING, theme
from inspector.ui.values.copying import copy_path, copy_value
from inspector.ui.values.diff_blocks import ADDED, CAPTION_HEIGHT, MOVED, NEUTRAL, REMOVED, Block, Side, Tag
from inspector.ui.values.diff_text import Piece, Wording
from inspector.ui.values.lines import Line
from inspector.ui.widgets import button

_BATCH = 50
_GUESSED_HEIGHT = 80


@dataclass(frozen=True)
class _Subject:
    before: Value = ABSENT
    after: Value = ABSENT
    root: ValuePath = ()
    before_tag: Tag | None = None
    after_tag: Tag | None = None
    side_by_side: bool = False
    ignore_volatile: bool = False
    is_lost: bool = False


class DiffView(QAbstractScrollArea):
    """Differences are laid out only as they scroll into view. A click or Enter unfolds shortened ones."""

    def __init__(self, margin: int = PADDING) -> None:
        super().__init__()
        self._margin = margin
        self.differences: list[Difference] = []
        self.lines: Sequence[Line] = ()
        self._heading = ""
        self.blocks: list[Block] = []
        self._subject, self._mask = _Subject(), Mask()
        self._rest: Iterator[Difference] = iter(())
        self._limit = _BATCH
        self._unfolded: set[int] = set()
        self._more = button("Show more differences", self._show_more, "link")
        self._more.setParent(self.viewport())
        self._more.hide()
        self.setAccessibleName("Before and after")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(PADDING)
        self.viewport().setMouseTracking(True)
        theme.changed.connect(self._start_over)

    def show_diff(
        self,
        before: Value,
        after: Value,
        mask: Mask,
        *,
        name: str = "",
        before_tag: Tag | None = None,
        after_tag: Tag | None = None,
        side_by_side: bool = False,
        ignore_volatile: bool = False,
        is_lost: bool = False,
        lines: Sequence[Line] = (),
        heading: str = "",
    ) -> None:
        """Either value may be ABSENT. While `name` stays the same, so does the scroll position.

        `is_lost` strikes through what went, and `lines`, then `heading`, come above the differences.
        """
        old, root = self._subject, (name,) if name else ()
        self._subject = _Subject(
            before, after, root, before_tag, after_tag, side_by_side, ignore_volatile, is_lost
        )
        self._mask, self.lines, self._heading = mask, lines, heading
        if root != old.root or before is not old.before or after is not old.after:
            self._limit, self._unfolded = _BATCH, set()
        self._rest = diff(before, after, ignore_volatile=ignore_volatile)
        self.differences = list(islice(self._rest, self._limit + 1))
        self.blocks = []
        if root != old.root:
            self.verticalScrollBar().setValue(0)
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for block, rect in self._placed():
                if rect.intersects(event.rect()):
                    painter.save()
                    painter.translate(rect.topLeft())
                    block.paint(painter, event.rect().translated(-rect.topLeft()))
                    painter.restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._start_over()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._lay_out()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes, index = Qt.CursorShape, self._foldable_at(event.position().toPoint())
        self.viewport().setCursor(shapes.ArrowCursor if index is None else shapes.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # An ignored press would send its release to the parent.
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self._foldable_at(event.position().toPoint())
        if index is not None and event.button() == Qt.MouseButton.LeftButton:
            self._toggle(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (*ENTER_KEYS, Qt.Key.Key_Space):
            super().keyPressEvent(event)
            return
        shortened = {index for index, block in enumerate(self.blocks) if block.is_folded} - self._unfolded
        self._unfolded = self._unfolded | shortened if shortened else set()
        self._start_over()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        subject, mask, index = self._subject, self._mask, self._index_at(event.pos())
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def offer(label: str, value: Value, path: ValuePath) -> None:
            if value is not ABSENT:
                menu.addAction(f"Copy {label} as JSON", lambda: copy_value(value, mask, path))

        if index is not None and (index := index - len(self.lines)) < 0:
            offer("this", self.lines[index].value, subject.root)
        elif index is not None and self.differences and (found := self.differences[index]).path:
            path = subject.root + found.path
            offer("old part", found.before, path)
            offer("new part", found.after, path)
            menu.addAction("Copy path", lambda: copy_path(path, mask))
            menu.addSeparator()
        if self.differences:
            offer("old value", subject.before, subject.root)
        offer("new value" if self.differences else "value", subject.after, subject.root)
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup(event.globalPos())

    def _show_more(self) -> None:
        self._limit += _BATCH
        self.differences += islice(self._rest, _BATCH)
        self._lay_out()

    def _toggle(self, index: int) -> None:
        self._unfolded ^= {index}
        self.blocks[index] = self._block(index)
        self._lay_out()

    def _start_over(self) -> None:
        self.blocks = []
        self._lay_out()

    def _lay_out(self) -> None:
        bar, view = self.verticalScrollBar(), self.viewport()
        total = min(len(self.differences), self._limit) or int(self._subject.after is not ABSENT)
        total += len(self.lines)
        height = sum(block.height for block in self.blocks)
        # Near the end nothing is left to guess, or the end would move away as it is reached.
        at_end = 0 < bar.maximum() == bar.value()
        while len(self.blocks) < total and (at_end or height <= bar.value() + view.height()):
            self.blocks.append(self._block(len(self.blocks)))
            height += self.blocks[-1].height
        height += (total - len(self.blocks)) * _GUESSED_HEIGHT
        has_more = len(self.differences) > self._limit
        self._more.setVisible(has_more)
        if has_more:
            self._more.setGeometry(QRect(QPoint(self._margin, height - bar.value()), self._more.sizeHint()))
            height += self._more.height() + GAP
        self._place_links()
        bar.setPageStep(view.height())
        bar.setMaximum(max(height - view.height(), 0))
        view.update()

    def _place_links(self) -> None:
        for line, (_, rect) in zip(self.lines, self._placed(), strict=False):
            if line.link:
                size = line.link.sizeHint()
                line.link.setParent(self.viewport())
                line.link.setGeometry(
                    rect.right() - size.width(), rect.top(), size.width(), CAPTION_HEIGHT - 2
                )
                line.link.show()

    def _block(self, index: int) -> Block:
        subject, caption, is_unfolded = self._subject, "", index in self._unfolded
        if index < len(self.lines):
            wording = Wording(self._mask, subject.root[-1] if subject.root else None, is_unfolded)
            return self.lines[index].block(wording, self._block_width())
        index -= len(self.lines)
        found = self.differences[index] if self.differences else None
        path = subject.root + (found.path if found else ())
        wording = Wording(self._mask, path[-1] if path else None, is_unfolded)
        if found is None:
            sides = [Side(NEUTRAL, wording.whole(subject.after), subject.after_tag)]
        elif found.kind == "moved":
            origin = Piece(f"moved from [{found.origin}]  ", "aside")
            sides = [Side(MOVED, [origin, *wording.whole(found.after)])]
        else:
            old, new = wording.change(found.before, found.after)
            # A tag holds for the whole side, so only the first row of each carries it.
            earlier = [each for each in self.differences[:index] if each.kind != "moved"]
            sides = [
                Side(
                    REMOVED,
                    old,
                    subject.before_tag if all(e.kind == "added" for e in earlier) else None,
                    subject.is_lost,
                ),
                Side(ADDED, new, subject.after_tag if all(e.kind == "removed" for e in earlier) else None),
            ]
        if found and found.path:
            caption = self._mask.text(format_path(path)[:1000])
        caption = f"{self._heading}  {caption}".strip() if index == 0 else caption
        return Block(caption, sides, self._block_width(), side_by_side=subject.side_by_side)

    def _block_width(self) -> int:
        # The scroll bar takes its room from the margin, so that its coming and going wraps nothing anew.
        return max(self.width() - 2 * self._margin, 8 * PADDING)

    def _placed(self) -> Iterator[tuple[Block, QRect]]:
        top, width = -self.verticalScrollBar().value(), self._block_width()
        for block in self.blocks:
            yield block, QRect(self._margin, top, width, block.height)
            top += block.height

    def _index_at(self, point: QPoint) -> int | None:
        return next((index for index, (_, rect) in enumerate(self._placed()) if rect.contains(point)), None)

    def _foldable_at(self, point: QPoint) -> int | None:
        index = self._index_at(point)
        return (
            index if index is not None and (self.blocks[index].is_folded or index in self._unfolded) else None
        )
