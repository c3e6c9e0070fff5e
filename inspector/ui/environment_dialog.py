"""Chooses the interpreter, and the environment variables that the project is given."""

from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from inspector.debugger.project_graphs import ProjectGraphs
from inspector.model.errors import UserError
from inspector.model.secrets import is_secret_setting
from inspector.ui.dialog import Dialog, file_dialog
from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, button, column, heading, label, row, scrolled

_WIDTH, _HEIGHT = 680, 440


class EnvironmentDialog(Dialog):
    def __init__(self, link: Link, graphs: ProjectGraphs, parent: QWidget) -> None:
        super().__init__(parent, "Interpreter and environment", _WIDTH)
        self._link = link
        self._graphs = graphs
        self.python = QLineEdit(graphs.chosen_python or "")
        self.python.setAccessibleName("Interpreter")
        self.python.setPlaceholderText(
            "Automatic: the project's .venv, else the active environment, else ours"
        )
        in_use = (
            f"In use: {graphs.interpreter.path} ({graphs.interpreter.origin})" if graphs.interpreter else ""
        )
        self.variables: list[_Variable] = []
        self._rows = column(STRETCH)
        holder = QWidget()
        holder.setLayout(self._rows)
        entered = graphs.variables.load()
        for name, value in entered.items():
            self.add_variable(name, value)
        failures = (
            each.failure for each in (graphs.current, link.debugger.cursor.branch) if each and each.failure
        )
        self.add_variable(
            next((each.variable for each in failures if each.variable and each.variable not in entered), "")
        )
        self.save = button("Save and reload", self._save, "primary")
        note = (
            "Your code gets these as well as those of its .env file. That file is not changed. "
            "Secrets go to the system's keychain; where there is none, they last until you quit."
        )
        self.lay_out(
            heading("Interpreter"),
            row(self.python, button("Browse…", self._browse)),
            label(in_use, "muted", font(SMALL), wrap=True),
            row(
                heading("Environment variables"),
                STRETCH,
                button("Add", self._add_row, "link"),
                margins=(0, PADDING, 0, 0),
            ),
            scrolled(holder, "Environment variables"),
            label(note, "muted", font(SMALL), wrap=True),
            self.error,
            row(STRETCH, button("Cancel", self.reject), self.save),
            default=self.save,
            gap=GAP,
        )
        self.resize(_WIDTH, _HEIGHT)
        if self.variables[-1].name.text():
            self.variables[-1].value.setFocus()

    def add_variable(self, name: str = "", value: str | None = "") -> None:
        self.variables.append(_Variable(name, value))
        self._rows.insertWidget(len(self.variables) - 1, self.variables[-1])

    def _add_row(self) -> None:
        self.add_variable()
        self.variables[-1].name.setFocus()

    def _browse(self) -> None:
        root = self._graphs.project.root
        dialog = file_dialog(self, "Choose a Python interpreter", self.python.setText, root)
        # A virtual environment's python is a link, whose target knows nothing of its packages.
        dialog.setOption(QFileDialog.Option.DontResolveSymlinks)
        dialog.open()

    def _save(self) -> None:
        if self.accept_after(self._store):
            self._link.attempt(self._link.debugger.reload)

    def _store(self) -> None:
        graphs = self._graphs
        entered = {
            each.name.text().strip(): each.value.text() for each in self.variables if not each.isHidden()
        }
        if entered.get("") or any("=" in name for name in entered):
            raise UserError("Each variable needs a name, and a name cannot hold an equals sign.")
        graphs.choose_interpreter(self.python.text().strip() or None)
        graphs.variables.save({name: value for name, value in entered.items() if value})


class _Variable(QWidget):
    def __init__(self, name: str, value: str | None) -> None:
        super().__init__()
        self.name, self.value = QLineEdit(name), QLineEdit(value or "")
        self.name.setPlaceholderText("NAME")
        self.value.setPlaceholderText("Not kept. Enter it again." if value is None else "value")
        for field, what in ((self.name, "Name"), (self.value, "Value")):
            field.setFont(font(SMALL, monospace=True))
            field.setAccessibleName(what)
            field.textChanged.connect(self._hide_secret)
        fields = row(button("Remove", self.hide, "quiet"))
        fields.insertWidget(0, self.name, 2)
        fields.insertWidget(1, self.value, 3)
        self.setLayout(fields)
        self._hide_secret()

    def _hide_secret(self) -> None:
        is_secret = is_secret_setting(self.name.text().strip(), self.value.text() or "?")
        self.value.setEchoMode(QLineEdit.EchoMode.Password if is_secret else QLineEdit.EchoMode.Normal)
