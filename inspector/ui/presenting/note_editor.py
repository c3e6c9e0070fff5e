"""Attaches a note to the cursor's step."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from inspector.debugger.step_notes import StepNotes
from inspector.model.errors import UserError
from inspector.ui.link import Link
from inspector.ui.theme import GAP, LARGE, PADDING, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, label, row

# A note is a caption, and has to fit on a slide.
LONGEST_NOTE = 280
_WIDTH = 560


def edit_note(parent: QWidget, link: Link, notes: StepNotes) -> None:
    link.attempt(lambda: NoteEditor(parent, link, notes).open())


class NoteEditor(QDialog):
    def __init__(self, parent: QWidget, link: Link, notes: StepNotes) -> None:
        cursor = link.debugger.cursor
        if cursor.path is None or cursor.step is None:
            raise UserError("A note belongs to a step. Run the graph, or open a thread.")
        self._checkpoint, self._notes = cursor.step.id, notes
        note = notes.of_thread().get(self._checkpoint, "")
        super().__init__(parent)
        self.setWindowTitle("Note")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(_WIDTH)
        self.field = QLineEdit(note)
        self.field.setAccessibleName("Note")
        self.field.setFont(font(LARGE))
        self.field.setMaxLength(max(LONGEST_NOTE, len(note)))
        self.field.returnPressed.connect(lambda: self._keep(self.field.text()))
        self.problem = label(look="danger", wrap=True)
        self.problem.hide()
        remove = button("Remove", lambda: self._keep(""), "danger")
        save = button("Save", lambda: self._keep(self.field.text()), "primary")
        title = f"Note on step {cursor.position}: {cursor.path.title(cursor.position)}"
        self.setLayout(
            column(
                ElidedLabel(title, face=font(LARGE, bold=True)),
                label("It is the step's caption when you present, and in recordings and pages.", "muted"),
                self.field,
                self.problem,
                row(remove, STRETCH, button("Cancel", self.reject), save),
                margins=PADDING + GAP,
                gap=PADDING - GAP // 2,
            )
        )
        remove.setVisible(bool(note))

    def _keep(self, text: str) -> None:
        try:
            self._notes.set(self._checkpoint, text)
        except UserError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self.accept()
