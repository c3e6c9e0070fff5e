"""One sample in the gallery."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QMouseEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QLayout

from inspector.project.gallery import Preview, Sample
from inspector.ui.dialog import file_dialog
from inspector.ui.gallery.picture import Picture
from inspector.ui.theme import GAP, LARGE, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, frame, label, plain_tooltip, row

_PICTURE_WIDTH, _PICTURE_HEIGHT = 232, 232


class Tile(QFrame):
    """A click anywhere opens the sample, unless it needs a package that is missing."""

    def __init__(
        self,
        sample: Sample,
        preview: Preview,
        open_sample: Callable[[], None],
        copy_to: Callable[[Path], None],
    ) -> None:
        super().__init__()
        self._sample, self._open, self._copy_to = sample, open_sample, copy_to
        self._command = sample.install_command
        self.setProperty("look", "card" if self._command else "tile")
        self.setAccessibleName(sample.title)
        if not self._command:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.picture = Picture(preview.topology)
        self.picture.setFixedWidth(_PICTURE_WIDTH)
        self.picture.setMinimumHeight(_PICTURE_HEIGHT)
        texts = column(
            column(
                label(sample.title, face=font(LARGE, bold=True)),
                label(sample.graph.description, "muted", wrap=True),
                gap=2,
            ),
            *(self._how_to_install() if self._command else self._invitation(preview)),
            margins=(0, GAP // 2, GAP // 2, 0),
        )
        body = row(self.picture, margins=GAP + 2, gap=PADDING)
        body.addLayout(texts, 1)
        self.setLayout(body)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = event.button() == Qt.MouseButton.LeftButton and self.rect().contains(
            event.position().toPoint()
        )
        if is_click and not self._command:
            self._open()

    def _invitation(self, preview: Preview) -> list[QLayout | None]:
        steps = column(gap=GAP // 2)
        for number, text in enumerate(self._sample.steps, 1):
            marker = label(str(number), "muted", font(SMALL, bold=True))
            marker.setFixedWidth(PADDING)
            step = row(column(marker, STRETCH), gap=0)
            step.addWidget(label(text, face=font(SMALL), wrap=True), 1)
            steps.addLayout(step)
        example = ElidedLabel(f"Example · {preview.examples[0]}", "muted", font(SMALL))
        example.setToolTip(plain_tooltip("\n".join(preview.examples)))
        copy = button("Copy to a folder…", self._ask_for_folder, "quiet", "Start a project from this sample")
        opener = button("Open", self._open)
        opener.setAccessibleName(f"Open {self._sample.title}")
        return [steps, STRETCH, row(example), row(opener, copy, STRETCH)]

    def _how_to_install(self) -> list[QLayout | None]:
        advice = (
            f"This sample needs {self._sample.extra}. Run this in Graph Inspector's checkout, and restart:"
        )
        note = column(
            label(advice, face=font(SMALL), wrap=True),
            label(self._command, face=font(SMALL, monospace=True), wrap=True),
            margins=GAP + 2,
        )
        copy = button("Copy the command", lambda: QGuiApplication.clipboard().setText(self._command))
        return [row(frame("warning-note", note)), STRETCH, row(copy, STRETCH)]

    def _ask_for_folder(self) -> None:
        file_dialog(
            self.window(),
            f"Where shall the new {self._sample.name} folder go?",
            lambda parent: self._copy_to(Path(parent)),
            Path.home(),
            mode=QFileDialog.FileMode.Directory,
        ).open()
