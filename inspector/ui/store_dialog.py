"""Opens an application's checkpoint store beside the project."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QWidget

from inspector.model.errors import UserError
from inspector.stores.outside import vetted
from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING
from inspector.ui.widgets import STRETCH, button, column, label, row

_WIDTH = 600
_ABOUT = (
    "Its threads are listed beside the workspace's, and can be forked here. "
    "It is only read, unless you choose to answer an interrupt in it."
)


class StoreDialog(QDialog):
    def __init__(self, link: Link, parent: QWidget) -> None:
        super().__init__(parent)
        self._debugger = link.debugger
        self.setWindowTitle("Open the application's store")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(_WIDTH)
        self.target = QLineEdit(link.debugger.preferences.get("last_store", ""))
        self.target.setAccessibleName("Store")
        self.target.setPlaceholderText("A SQLite file, or postgresql://user@host/database")
        self.target.textChanged.connect(self._hide_password)
        self.error = label(look="danger", wrap=True)
        self.error.hide()
        accept = button("Open", self._open, "primary")
        accept.setDefault(True)
        fields = row(self.target, button("Browse…", self._browse))
        buttons = row(STRETCH, button("Cancel", self.reject), accept)
        self.setLayout(
            column(
                label(_ABOUT, "muted", wrap=True),
                fields,
                self.error,
                buttons,
                margins=PADDING + GAP,
                gap=PADDING,
            )
        )

    def _hide_password(self, text: str) -> None:
        is_secret = self._debugger.mask.text(text) != text or "password=" in text
        self.target.setEchoMode(QLineEdit.EchoMode.Password if is_secret else QLineEdit.EchoMode.Normal)

    def _browse(self) -> None:
        dialog = QFileDialog(self, "Choose a checkpoint file", str(self._debugger.graphs.project.root))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(self.target.setText)
        dialog.open()

    def _open(self) -> None:
        attached = self._debugger.attached
        try:
            attached.open(vetted(self.target.text().strip()))
            self._debugger.preferences.set("last_store", attached.store and attached.store.target)
        except UserError as error:
            self.error.setText(str(error))
            self.error.show()
        else:
            self.accept()
