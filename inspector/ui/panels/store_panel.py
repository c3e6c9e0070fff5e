"""The graph's long-term Store: browse, search, add, edit and delete."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from inspector.debugger.changes import Change
from inspector.debugger.memory import StoreItem, StorePage
from inspector.model.errors import UserError
from inspector.model.rendering import preview, time_ago, to_json
from inspector.probe.description import Failure
from inspector.ui.confirm import confirm
from inspector.ui.forms.json_editor import JsonEditor
from inspector.ui.link import Link
from inspector.ui.lists import Row, RowList
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, button, column, frame, hint, label, row, search_box

_TYPING_PAUSE_MS = 150
_NOTE = "Changes stay in the workspace. The graph's own Store is only read."


class StorePanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._request = 0
        self._editing: StoreItem | None = None
        # The one that the edited value was shown through.
        self._mask = link.debugger.mask
        self.search = search_box("Search the Store")
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._read)
        self.search.textChanged.connect(lambda: self._pause.start())
        self.add = button("Add", partial(self._edit, None))
        self.list = RowList("Items", self._row, two_lines=True)
        self.list.chosen.connect(self._edit)
        self._hint = hint()
        self._note = label(_NOTE, "muted", font(SMALL), wrap=True)
        self.namespace, self.key, self.value = QLineEdit(), QLineEdit(), JsonEditor()
        for field, text in ((self.namespace, "namespace/of/item"), (self.key, "key")):
            field.setPlaceholderText(text)
            field.setAccessibleName(text)
        self.save, self.delete = (
            button("Save", self._save, "primary"),
            button("Delete…", self._delete, "danger"),
        )
        self.value.submitted.connect(self._save)
        buttons = row(self.delete, STRETCH, button("Cancel", self._close_editor), self.save)
        self._editor = frame(
            "card", column(row(self.namespace, self.key), self.value, buttons, margins=GAP + 2)
        )
        self._editor.hide()
        page = column(row(self.search, self.add), margins=(PADDING, PADDING - 4, PADDING, GAP))
        for part in (self.list, self._hint, self._editor):
            page.addWidget(part, 1)
        page.addWidget(self._note)
        self.setLayout(page)
        link.watch(self, Change.GRAPH | Change.THREADS | Change.MASK, self._read)

    def _read(self) -> None:
        graph = self._debugger.graphs.current
        # During a run the question would start another probe. The run's end brings it up again.
        if (
            graph is None
            or graph.is_loading
            or any(run.graph == graph.ref.name for run in self._debugger.runs.active)
        ):
            if not self.list.items:
                self._say("The Store is read once the graph is idle.")
            return
        self._request += 1
        try:
            self._debugger.memory.search(self.search.text().strip(), partial(self._show, self._request))
        except UserError as error:
            self._say(str(error))

    def _show(self, request: int, page: StorePage | Failure) -> None:
        if request != self._request:
            return
        if isinstance(page, Failure):
            self._say(f"The Store cannot be read. {self._debugger.mask.text(page.summary)}")
            return
        edited = self._editing and (self._editing.namespace, self._editing.key)
        self.list.show_items(
            page.items,
            next((at for at, each in enumerate(page.items) if (each.namespace, each.key) == edited), None),
        )
        self._say(
            ""
            if page.items
            else "No item matches."
            if self.search.text()
            else "The Store is empty. What nodes put into it appears here."
        )
        self._note.setText(
            f"Only the first {len(page.items)} are shown; search to find others. {_NOTE}"
            if page.has_more
            else _NOTE
        )

    def _say(self, text: str) -> None:
        self._hint.setText(text)
        self._hint.setVisible(bool(text))
        self.list.setVisible(not text)

    def _edit(self, item: StoreItem | None) -> None:
        self._editing, self._mask = item, self._debugger.mask
        self.namespace.setText("/".join(item.namespace) if item else "")
        self.key.setText(item.key if item else "")
        for field in (self.namespace, self.key):
            field.setReadOnly(item is not None)
        self.value.set_value(to_json(item.value, self._mask) if item else {})
        self.delete.setVisible(item is not None)
        self._editor.show()
        if item is None:
            self.list.clearSelection()
            self.namespace.setFocus()

    def _save(self) -> None:
        memory = self._debugger.memory
        if item := self._editing:
            self._try(lambda: memory.edit(item, self.value.value(), self._mask, self._on_saved))
        else:
            namespace = tuple(part.strip() for part in self.namespace.text().split("/"))
            self._try(
                lambda: memory.add(namespace, self.key.text().strip(), self.value.value(), self._on_saved)
            )

    def _delete(self) -> None:
        if item := self._editing:
            remove = partial(self._try, lambda: self._debugger.memory.delete(item, self._on_saved))
            confirm(self, "Delete this item?", f"Runs here will no longer find {item.key}.", "Delete", remove)

    def _try(self, action: Callable[[], None]) -> None:
        try:
            action()
        except UserError as error:
            self.value.show_error(error)

    def _on_saved(self, failure: Failure | None) -> None:
        if failure:
            self.value.show_error(UserError(self._debugger.mask.text(failure.summary)))
        else:
            self._close_editor()
            self._read()

    def _close_editor(self) -> None:
        self._editing = None
        self._editor.hide()
        self.list.clearSelection()

    def _row(self, item: StoreItem) -> Row:
        place = f"written here, {time_ago(item.updated)}" if item.in_workspace else "in the graph's own Store"
        name = " / ".join((*item.namespace, item.key))
        return Row(
            name,
            preview(item.value, self._debugger.mask),
            "accent" if item.in_workspace else "faint",
            f"{name}\n{place}",
        )
