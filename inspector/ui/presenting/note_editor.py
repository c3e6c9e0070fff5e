"""Attaches a note to the cursor's step."""

from PySide6.QtWidgets import QWidget

from inspector.model.errors import UserError
from inspector.ui.dialog import Dialog
from inspector.ui.forms.text_area import Entry
from inspector.ui.link import Link
from inspector.ui.theme import GAP, LARGE, PADDING, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, label, restyle, row

# A note is a caption, and has to fit on a slide.
LONGEST_NOTE = 280
_WIDTH = 560


class NoteEditor(Dialog):
    def __init__(self, parent: QWidget, link: Link) -> None:
        cursor, notes = link.debugger.cursor, link.debugger.notes
        if cursor.path is None or cursor.step is None:
            raise UserError("A note belongs to a step. Run the graph, or open a thread.")
        self._checkpoint, self._notes = cursor.step.id, notes
        note = notes.of_thread().get(self._checkpoint, "")
        super().__init__(parent, "Note", _WIDTH)
        self._longest = max(LONGEST_NOTE, len(note))
        self.field, self._length = Entry("note"), label()
        remove = button("Remove", lambda: self._keep(""), "danger")
        self._save = button("Save", lambda: self._keep(self._text()), "primary")
        self.field.submitted.connect(self._save.click)
        self.field.textChanged.connect(self._count)
        self.field.setPlainText(note)
        self.field.selectAll()
        title = f"Note on step {cursor.position}: {cursor.path.title(cursor.position)}"
        self.lay_out(
            ElidedLabel(title, face=font(LARGE, bold=True)),
            label("It is the step's caption when you present, and in recordings and pages.", "muted"),
            self.field,
            self.error,
            row(remove, STRETCH, self._length, button("Cancel", self.reject), self._save),
            default=self._save,
            gap=PADDING - GAP // 2,
        )
        remove.setVisible(bool(note))

    def _text(self) -> str:
        return " ".join(self.field.text().split())

    def _count(self) -> None:
        length = len(self._text())
        self._length.setText(f"{length:,} of {self._longest:,}")
        restyle(self._length, "look", "muted" if length <= self._longest else "danger")
        self._save.setEnabled(length <= self._longest)

    def _keep(self, text: str) -> None:
        self.accept_after(lambda: self._notes.set(self._checkpoint, text))
