"""What the dialogs share. None blocks, and each is deleted when it closes."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QHeaderView, QLayout, QPushButton, QTreeView, QWidget

from inspector.model.errors import UserError
from inspector.ui.focus import move_focus
from inspector.ui.theme import GAP, PADDING
from inspector.ui.widgets import column, label

_FILE_DIALOG_SIZE = QSize(880, 560)


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, width: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(width)
        self.error = label(look="danger", wrap=True)
        self.error.hide()

    def lay_out(self, *items: QWidget | QLayout, default: QPushButton, gap: int = PADDING) -> None:
        self.setLayout(column(*items, margins=PADDING + GAP, gap=gap))
        default.setDefault(True)
        self.fit()

    def fit(self) -> None:
        """Its size hint is that of a narrower, and so taller, text."""
        if layout := self.layout():
            layout.activate()
        width = max(self.width() if self.isVisible() else self.minimumWidth(), self.minimumSizeHint().width())
        self.resize(width, max(self.heightForWidth(width), self.minimumSizeHint().height()))

    def accept_after(self, action: Callable[[], object]) -> bool:
        """Stays open, and says why in `error`, if `action` is refused."""
        try:
            action()
        except UserError as error:
            self.error.setText(str(error))
            self.error.show()
            return False
        self.accept()
        return True

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, forward=next)


def file_dialog(
    parent: QWidget,
    title: str,
    on_chosen: Callable[[str], object],
    start: Path | str = "",
    *,
    mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFile,
    filters: Sequence[str] = (),
) -> QFileDialog:
    """Not yet open, so that more can be set. `AnyFile` asks where to save."""
    dialog = QFileDialog(parent, title, str(start), ";;".join(filters))
    if mode == QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setFileMode(mode)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(on_chosen)
    # Only Qt's own has widgets, and it is used where the platform offers no dialog.
    if files := dialog.findChild(QTreeView, "treeView"):
        files.header().setStretchLastSection(False)
        files.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        files.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        dialog.resize(_FILE_DIALOG_SIZE.boundedTo(parent.window().size()))
    return dialog
