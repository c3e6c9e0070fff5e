"""The gallery: samples on one shelf and pitfalls on another, in as many columns as fit."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from inspector.project.gallery import Sample, copy_sample, previews, samples
from inspector.ui.gallery.tile import Tile
from inspector.ui.switch import Switch
from inspector.ui.theme import GAP, LARGE, PADDING, font
from inspector.ui.widgets import STRETCH, ElidedLabel, column, row

_NARROWEST_TILE = 560
_SHELVES = {
    "Samples": "Patterns to run, take apart and copy. None needs a key or a network.",
    "Pitfalls": "One-minute lessons: run the broken graph, read the finding, and compare it with the fix.",
}


class Gallery(QWidget):
    def __init__(
        self, open_project: Callable[..., None], attempt: Callable[[Callable[[], object]], None]
    ) -> None:
        super().__init__()
        self.tiles: dict[str, Tile] = {}
        self._shelves = {name: _Shelf() for name in _SHELVES}

        def copy(sample: Sample, parent: Path) -> None:
            attempt(lambda: open_project(str(copy_sample(sample, parent))))

        stored = previews()
        for sample in samples():
            open_sample = partial(open_project, str(sample.root), sample.name)
            tile = self.tiles[sample.name] = Tile(
                sample, stored[sample.name], open_sample, partial(copy, sample)
            )
            self._shelves["Pitfalls" if sample.finding else "Samples"].tiles.append(tile)
        tabs = Switch(list(_SHELVES), font(LARGE, bold=True))
        tabs.chosen.connect(self._show)
        for name, shelf in self._shelves.items():
            shelf.arrange(2)
            tabs.buttons[name].setText(f"{name} · {len(shelf.tiles)}")
        self._caption = ElidedLabel(look="muted")
        header = row(tabs, self._caption, STRETCH, gap=PADDING)
        self.setLayout(column(header, *self._shelves.values(), gap=GAP + 4))
        self._show(tabs.current)

    def _show(self, wanted: str) -> None:
        self._caption.setText(_SHELVES[wanted])
        for name, shelf in self._shelves.items():
            shelf.setVisible(name == wanted)


class _Shelf(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self._columns = 0
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(PADDING)

    def arrange(self, columns: int) -> None:
        if columns == self._columns:
            return
        for index in range(max(columns, self._columns)):
            self._grid.setColumnStretch(index, int(index < columns))
        self._columns = columns
        for index, tile in enumerate(self.tiles):
            self._grid.removeWidget(tile)
            self._grid.addWidget(tile, *divmod(index, columns))

    def minimumSizeHint(self) -> QSize:
        """As narrow as one column, or the window could never shrink to fewer."""
        return QSize(0, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange(max(1, (self.width() + PADDING) // (_NARROWEST_TILE + PADDING)))
