"""Edits the state at a step, previews the outcome, and runs it as a new branch."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QStackedWidget

from inspector.debugger.changes import Change
from inspector.debugger.forks import Preview, fork_at
from inspector.debugger.reading import labelled
from inspector.model.diff import ABSENT, ValuePath, format_path
from inspector.model.draft import Draft
from inspector.model.errors import UserError
from inspector.model.history import Step
from inspector.model.values import Value
from inspector.probe.description import Failure
from inspector.probe.protocol import ForkPoint
from inspector.ui.dock.fork_preview import ForkPreviewView
from inspector.ui.dock.requested_card import RequestedCard
from inspector.ui.dock.reuse import ReuseSwitch
from inspector.ui.forms.json_editor import JsonEditor
from inspector.ui.forms.keys import SubmitKey
from inspector.ui.forms.stand_ins import LONGEST_LINE
from inspector.ui.forms.text_area import TextArea
from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, row

_HEIGHT = 244


class ForkCard(RequestedCard):
    """The preview is asked for, never automatic, because a router may call a model."""

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._draft = Draft({}, link.debugger.mask)
        self.step: Step | None = None
        self._path: ValuePath = ()
        self._is_touched = self._is_filling = False
        self._reducers: dict[str, str | None] = {}
        # What the shown preview, or the one that is on its way, is of.
        self._point: ForkPoint | None = None
        self._is_previewed = False
        self.setFixedHeight(_HEIGHT)
        self._title = ElidedLabel(face=font(bold=True))
        self.keys = QComboBox(
            sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.keys.setAccessibleName("Key")
        self.keys.setFont(font(SMALL, monospace=True))
        self.keys.activated.connect(lambda index: self.edit(self._choices[index]))
        self._choices: list[ValuePath] = []
        self.merge = QCheckBox("Merge through the reducer")
        self.merge.clicked.connect(self._on_merge)
        self.json, self.text = JsonEditor(), TextArea("Text")
        self._editors = QStackedWidget()
        for editor in (self.json, self.text):
            self._editors.addWidget(editor)
        for signal in (self.json.changed, self.text.textChanged):
            signal.connect(self._on_typed)
        for signal in (self.json.submitted, SubmitKey(self.text).pressed):
            signal.connect(self._go_on)
        self.preview = ForkPreviewView()
        self.main = button("Preview", self._go_on, "primary")
        body = row(gap=PADDING)
        body.addLayout(column(self.keys, self._editors, self.merge, gap=GAP - 2), 1)
        body.addWidget(self.preview, 1)
        header = row(self._title, STRETCH, ReuseSwitch(link), button("Cancel", self.closed.emit), self.main)
        self.setLayout(column(header, body, margins=(PADDING, GAP + 2, PADDING - 4, PADDING - 4)))
        link.watch(self, Change.PREFERENCES, lambda: self.preview.show_reuse(link.debugger.preferences.reuse))

    def begin(self) -> None:
        debugger = self._debugger
        cursor = debugger.cursor
        assert cursor.step and cursor.path
        self._draft = Draft(labelled(debugger.store.state(cursor.step)), debugger.mask)
        self._reducers = {
            key.name: key.reducer for key in debugger.state_keys() if key.owner == cursor.step.owner
        }
        self.step, self._path, self._is_touched = cursor.step, (), False
        self._title.setText(f"Fork after step {cursor.position}, {cursor.path.title(cursor.position)}")
        self._forget_preview()

    def edit(self, path: ValuePath) -> None:
        """What was typed for the value before is kept."""
        keys = list({**self._draft.state, **self._reducers})
        step = self.step
        path = path or (next((key for key in (*(step.changed if step else ()), *keys) if key in keys), ""),)
        path = path if self._keep_typed() else self._path
        self._choices = [*([path] if len(path) > 1 else []), *((key,) for key in keys)]
        self.keys.clear()
        self.keys.addItems([format_path(each) for each in self._choices])
        self.keys.setCurrentIndex(self._choices.index(path) if path in self._choices else -1)
        if path != self._path:
            self._path = path
            self.merge.setVisible(len(path) == 1 and bool(self._reducers.get(str(path[0]))))
            self.merge.setChecked(len(path) == 1 and path[0] in self._draft.merged)
            self._fill()
        self.setFocus()

    def remove(self, path: ValuePath) -> None:
        if self._keep_typed() and self._link.attempt(lambda: self._draft.set(path, ABSENT)):
            self._path = ()
            self.edit(path[:1])
            self._forget_preview()

    def _fill(self) -> None:
        is_merge = self.merge.isChecked()
        value: Value = (
            self._draft.merged.get(str(self._path[0]), ABSENT) if is_merge else self._draft.get(self._path)
        )
        # Words inside a value, such as a message's, are easier to edit without quotes and escapes.
        is_text = (
            isinstance(value, str) and len(self._path) > 1 and len(value) < LONGEST_LINE and "\r" not in value
        )
        self._is_filling = True
        if is_text:
            self.text.setPlainText(value)
        elif value is ABSENT:
            self.json.set_text("")
        else:
            self.json.set_value(value)
        self.json.set_placeholder(
            "What a node would return for this key" if is_merge else "It has no value yet"
        )
        self._is_filling = self._is_touched = False
        self._editors.setCurrentWidget(self.text if is_text else self.json)
        self.setFocusProxy(self.text if is_text else self.json)

    def _on_typed(self) -> None:
        if not self._is_filling:
            self._is_touched = True
            self._forget_preview()

    def _on_merge(self) -> None:
        self._draft.merged.pop(str(self._path[0]), None)
        self._fill()
        self._forget_preview()

    def _keep_typed(self) -> bool:
        if not self._is_touched:
            return True
        try:
            value = self.text.text() if self._editors.currentWidget() is self.text else self.json.value()
            if self.merge.isChecked():
                self._draft.merged[str(self._path[0])] = value
            else:
                self._draft.set(self._path, value)
        except UserError as error:
            self.preview.show_problem(str(error))
            return False
        self._is_touched = False
        return True

    def _forget_preview(self) -> None:
        self._point, self._is_previewed = None, False
        self.main.setText("Preview")
        self.main.setEnabled(True)
        self.preview.show_waiting(
            "Change a value, then preview the state and what would run next. Nothing is saved until you fork."
        )

    def _go_on(self) -> None:
        debugger, draft = self._debugger, self._draft
        history, step = debugger.cursor.history, self.step
        if not (history and step and self.main.isEnabled() and self._keep_typed()):
            return
        try:
            if self._point and self._is_previewed:
                debugger.runs.fork(self._point)
                self.closed.emit()
                return
            self._point = fork_at(debugger.store, history, step, draft.values(), draft.mask, draft.merged)
            debugger.runs.preview(self._point, partial(self._on_preview, self._point))
            self.main.setEnabled(False)
            self.preview.show_waiting("Asking the graph…")
        except UserError as error:
            self.preview.show_problem(str(error))

    def _on_preview(self, point: ForkPoint, result: Preview | Failure) -> None:
        if point is not self._point:
            return
        self.main.setEnabled(True)
        if isinstance(result, Failure):
            self.preview.show_problem(self._debugger.mask.text(result.summary))
            return
        self._is_previewed = True
        self.main.setText("Fork and run" if point.edits else "Replay")
        self.preview.show_preview(self._draft.state, result, self._debugger.mask)
