"""Opens an application's checkpoint store beside the project."""

from PySide6.QtWidgets import QLineEdit, QWidget

from inspector.stores.outside import vetted
from inspector.ui.dialog import Dialog, file_dialog
from inspector.ui.link import Link
from inspector.ui.widgets import STRETCH, button, label, row

_WIDTH = 600
_ABOUT = (
    "Its threads are listed beside the workspace's, and can be forked here. "
    "It is only read, unless you choose to answer an interrupt in it."
)


class StoreDialog(Dialog):
    def __init__(self, link: Link, parent: QWidget) -> None:
        super().__init__(parent, "Open the application's store", _WIDTH)
        self._debugger = link.debugger
        self.target = QLineEdit(link.debugger.preferences.get("last_store", ""))
        self.target.setAccessibleName("Store")
        self.target.setPlaceholderText("A SQLite file, or postgresql://user@host/database")
        self.target.textChanged.connect(self._hide_password)
        accept = button("Open", lambda: self.accept_after(self._open), "primary")
        fields = row(self.target, button("Browse…", self._browse))
        buttons = row(STRETCH, button("Cancel", self.reject), accept)
        self.lay_out(label(_ABOUT, "muted", wrap=True), fields, self.error, buttons, default=accept)

    def _hide_password(self, text: str) -> None:
        is_secret = self._debugger.mask.text(text) != text or "password=" in text
        self.target.setEchoMode(QLineEdit.EchoMode.Password if is_secret else QLineEdit.EchoMode.Normal)

    def _browse(self) -> None:
        root = self._debugger.graphs.project.root
        file_dialog(self, "Choose a checkpoint file", self.target.setText, root).open()

    def _open(self) -> None:
        attached = self._debugger.attached
        attached.open(vetted(self.target.text().strip()))
        self._debugger.preferences.set("last_store", attached.store and attached.store.target)
