"""Chooses the keys and the file of a test that replays the cursor's branch."""

from pathlib import Path

from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QFileDialog,
    QGridLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from inspector.debugger.keeping.plan import Plan, plan_test
from inspector.debugger.keeping.writing import KeptTest, WouldReplace, suggested_file, write_test
from inspector.model.errors import UserError
from inspector.model.rendering import preview, to_text
from inspector.model.secrets import Mask
from inspector.ui.dialog import Dialog, file_dialog
from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    clear,
    column,
    frame,
    heading,
    label,
    plain_caption,
    plain_tooltip,
    row,
    scrolled,
)

_WIDTH, _TALLEST_LIST, _LONGEST_KEY = 680, 260, 32


class KeepDialog(Dialog):
    def __init__(self, link: Link, parent: QWidget) -> None:
        super().__init__(parent, "Keep as a test", _WIDTH)
        self.keys: dict[str, QCheckBox] = {}
        self._page = column(margins=PADDING + GAP)
        self.setLayout(self._page)
        try:
            self._plan = plan_test(link.debugger)
        except UserError as error:
            self.error.setText(str(error))
            self._show("This branch cannot be kept", self.error, button("Close", self.reject))
        else:
            self._ask(self._plan)

    def _ask(self, plan: Plan) -> None:
        self.file = QLineEdit(str(suggested_file(plan)))
        self.file.setAccessibleName("File")
        self.file.textChanged.connect(lambda: self._complain(None))
        self.save = button("Write the test", self._write, "primary")
        self.replace = button("Replace", lambda: self._write(replace=True), "danger")
        form = column(
            label(plan.summary, wrap=True),
            row(
                heading("Keys to check"),
                STRETCH,
                button("All", lambda: self._check_all(True), "link"),
                button("None", lambda: self._check_all(False), "link"),
                margins=(0, GAP, 0, 0),
                gap=PADDING,
            ),
            self._key_list(plan),
            row(heading("File"), margins=(0, GAP, 0, 0)),
            row(self.file, button("Browse…", self._browse)),
            label(" ".join(plan.notes), "muted", font(SMALL), wrap=True),
            self.error,
        )
        actions = button("Cancel", self.reject), self.replace, self.save
        self._show("Keep this branch as a test", frame(layout=form), *actions)
        self._complain(None)
        self.file.setFocus()
        self.file.deselect()

    def _key_list(self, plan: Plan) -> QWidget:
        grid = QGridLayout()
        grid.setContentsMargins(PADDING, GAP, PADDING, GAP)
        grid.setHorizontalSpacing(PADDING)
        grid.setVerticalSpacing(GAP)
        grid.setColumnStretch(1, 1)
        face = font(SMALL, monospace=True)
        for line, (key, value) in enumerate(plan.state.items()):
            name = key if len(key) <= _LONGEST_KEY else key[: _LONGEST_KEY - 1] + "…"
            self.keys[key] = box = QCheckBox(plain_caption(name))
            box.setFont(face)
            box.setChecked(key not in plan.unsteady)
            shown = ElidedLabel(preview(value, Mask()), "muted", face)
            shown.setToolTip(plain_tooltip(to_text(value, Mask())))
            grid.addWidget(box, line, 0)
            grid.addWidget(shown, line, 1)
        if not plan.state:
            grid.addWidget(label("The state is empty, so the test checks the path alone.", "muted"), 0, 0)
        holder = QWidget()
        holder.setLayout(column(grid, STRETCH, gap=0))
        area = scrolled(holder, "Keys to check")
        area.setFixedHeight(min(holder.sizeHint().height(), _TALLEST_LIST))
        return frame("card", column(area, margins=GAP // 2))

    def _check_all(self, checked: bool) -> None:
        for box in self.keys.values():
            box.setChecked(checked)

    def _browse(self) -> None:
        dialog = file_dialog(
            self,
            "Choose the test's file",
            self.file.setText,
            self.file.text(),
            mode=QFileDialog.FileMode.AnyFile,
            filters=["Python (*.py)"],
        )
        dialog.setDefaultSuffix("py")
        # This dialog asks, and names the other files too.
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.open()

    def _write(self, *, replace: bool = False) -> None:
        keys = [key for key, box in self.keys.items() if box.isChecked()]
        text = self.file.text().strip()
        # The window's working folder means nothing to its user.
        file = Path(text) if text.startswith("~") else self._plan.project.root / text
        try:
            kept = write_test(self._plan, keys, file, replace=replace)
        except UserError as error:
            self._complain(error)
        else:
            self._conclude(kept)

    def _complain(self, error: UserError | None) -> None:
        self.error.setText(str(error or ""))
        self.error.setVisible(error is not None)
        self.replace.setVisible(isinstance(error, WouldReplace))
        self.fit()

    def _conclude(self, kept: KeptTest) -> None:
        self.command = QLineEdit(kept.command, readOnly=True)
        self.command.setAccessibleName("Command")
        self.command.setFont(font(SMALL, monospace=True))
        self.command.setCursorPosition(0)
        files = (
            f"Commit {kept.file.name} together with {kept.recording.name} and the folder {kept.support.name}."
        )
        page = column(
            label(f"{files} They are in {kept.file.parent}.", wrap=True),
            row(heading("Run it"), margins=(0, GAP, 0, 0)),
            row(self.command, button("Copy", lambda: QApplication.clipboard().setText(kept.command))),
            label(
                "It needs pytest in the project's environment, and no key.", "muted", font(SMALL), wrap=True
            ),
        )
        self._show("The test is written", frame(layout=page), button("Done", self.accept, "primary"))

    def _show(self, title: str, content: QWidget, *actions: QPushButton) -> None:
        """The last of `actions` is the default."""
        clear(self._page)
        caption = label(title, face=font(bold=True))
        self._page.addWidget(caption)
        self._page.addWidget(content)
        self._page.addStretch(1)
        self._page.addLayout(row(STRETCH, *actions, margins=(0, GAP, 0, 0)))
        # Qt would show them later, and until then they take no room.
        for widget in (caption, content, *actions):
            widget.show()
        actions[-1].setDefault(True)
        self.fit()
