"""Asks where an export should go, and makes it while the window carries on."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from inspector.model.work import Work
from inspector.stores.recordings.container import SUFFIX
from inspector.ui.dialog import Dialog, file_dialog
from inspector.ui.link import Link
from inspector.ui.sharing.exports import PAGE_SUFFIX, exporting
from inspector.ui.slices import Slices
from inspector.ui.widgets import STRETCH, ElidedLabel, button, row

_PICTURES = {".svg": "SVG picture", ".png": "PNG picture", ".pdf": "PDF document", ".mmd": "Mermaid diagram"}
_QUICK_MS = 400
_PROGRESS_WIDTH = 360


def save_recording_as(parent: QWidget, link: Link) -> None:
    _ask(parent, link, "Save the thread as a recording", {SUFFIX: "Recording"})


def export_page(parent: QWidget, link: Link) -> None:
    _ask(parent, link, "Export the thread as a web page", {PAGE_SUFFIX: "Web page"})


def export_canvas(parent: QWidget, link: Link, *, with_path: bool) -> None:
    title = "Export the canvas with the run's path" if with_path else "Export the canvas"
    _ask(parent, link, title, _PICTURES, with_path=with_path)


def _ask(parent: QWidget, link: Link, title: str, kinds: dict[str, str], *, with_path: bool = True) -> None:
    debugger, suffixes = link.debugger, {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}

    def start(name: str) -> None:
        path = Path(name)
        if path.suffix.lower() in kinds:
            work = exporting(debugger, debugger.notes.of_thread, path, with_path=with_path)
            reveal = partial(_show_folder, link, path.parent)
            saved = partial(link.inform, f"Saved {path.name}", "Show in folder", reveal)
            ExportProgress(parent, link, path, work).accepted.connect(saved)
        else:
            link.notice.emit(f"Cannot export to {path.name}. Its name must end in {', '.join(kinds)}.")

    dialog = file_dialog(parent, title, start, mode=QFileDialog.FileMode.AnyFile, filters=list(suffixes))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(re.sub(r"[^\w-]+", "-", debugger.graph_name or "graph") + next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.open()


def _show_folder(link: Link, folder: Path) -> None:
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(folder)):
        link.notice.emit(f"No program was found to show the folder {folder}.")


class ExportProgress(Dialog):
    """Does the work, and shows itself only if that takes a while."""

    def __init__(self, parent: QWidget, link: Link, path: Path, work: Work[None]) -> None:
        super().__init__(parent, "Exporting", _PROGRESS_WIDTH)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setMaximumWidth(_PROGRESS_WIDTH)
        bar, cancel = QProgressBar(minimum=0, maximum=0, textVisible=False), button("Cancel", self.reject)
        heading = ElidedLabel(f"Writing {path.name}…")
        self.lay_out(heading, bar, row(STRETCH, cancel), default=cancel)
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
