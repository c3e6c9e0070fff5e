"""Asks where an export should go, and makes it while the window carries on."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog, QProgressBar, QWidget

from inspector.debugger.sharing import NO_THREAD, shown_canvas
from inspector.debugger.step_notes import StepNotes
from inspector.model.work import Work
from inspector.stores.recordings.container import SUFFIX
from inspector.ui.link import Link
from inspector.ui.sharing.exports import PAGE_SUFFIX, exporting
from inspector.ui.slices import Slices
from inspector.ui.theme import GAP, PADDING
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, row

_PICTURES = {".svg": "SVG picture", ".png": "PNG picture", ".pdf": "PDF document", ".mmd": "Mermaid diagram"}
_QUICK_MS = 400
_PROGRESS_WIDTH = 360


def save_recording_as(parent: QWidget, link: Link, notes: StepNotes) -> None:
    _export_thread(parent, link, notes, "Save the thread as a recording", {SUFFIX: "Recording"})


def export_page(parent: QWidget, link: Link, notes: StepNotes) -> None:
    _export_thread(parent, link, notes, "Export the thread as a web page", {PAGE_SUFFIX: "Web page"})


def export_canvas(parent: QWidget, link: Link, with_path: bool) -> None:
    def ask() -> None:
        shown_canvas(link.debugger, with_path=False)
        title = "Export the canvas with the run's path" if with_path else "Export the canvas"
        _ask(
            parent,
            link,
            title,
            _PICTURES,
            lambda path: exporting(link.debugger, dict, path, with_path=with_path),
        )

    link.attempt(ask)


def _export_thread(parent: QWidget, link: Link, notes: StepNotes, title: str, kinds: dict[str, str]) -> None:
    if link.debugger.cursor.thread is None:
        link.notice.emit(NO_THREAD)
    else:
        _ask(parent, link, title, kinds, lambda path: exporting(link.debugger, notes.of_thread, path))


def _ask(
    parent: QWidget, link: Link, title: str, kinds: dict[str, str], export: Callable[[Path], Work[None]]
) -> None:
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(re.sub(r"[^\w-]+", "-", link.debugger.graph_name or "graph") + next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))

    def start(name: str) -> None:
        path = Path(name)
        if path.suffix.lower() in kinds:
            ExportProgress(parent, link, path, export(path))
        else:
            link.notice.emit(f"Cannot export to {path.name}. Its name must end in {', '.join(kinds)}.")

    dialog.fileSelected.connect(start)
    dialog.open()


class ExportProgress(QDialog):
    """Does the work, and shows itself only if that takes a while."""

    def __init__(self, parent: QWidget, link: Link, path: Path, work: Work[None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Exporting")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setFixedWidth(_PROGRESS_WIDTH)
        bar, cancel = QProgressBar(minimum=0, maximum=0, textVisible=False), button("Cancel", self.reject)
        heading = ElidedLabel(f"Writing {path.name}…")
        self.setLayout(column(heading, bar, row(STRETCH, cancel), margins=PADDING + GAP, gap=PADDING))
        self._work = work
        self._patience = QTimer(self, singleShot=True)
        self._patience.timeout.connect(self.show)
        self._patience.start(_QUICK_MS)
        self._slices = Slices(link, self.accept)
        self._slices.start(self._rejecting_on_error())
        self.finished.connect(self._end)
        link.destroyed.connect(self.deleteLater)

    def _rejecting_on_error(self) -> Work[None]:
        try:
            yield from self._work
        except Exception:
            self.reject()
            raise

    def _end(self) -> None:
        self._patience.stop()
        self._slices.cancel()
        self._work.close()
        self._slices.deleteLater()
        self.deleteLater()
