"""Edits the state at a step, previews the outcome, and runs it as a new branch."""

from functools import partial

from PySide6.QtGui import QKeyEvent, QTextCursor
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


class _KeyBox(QComboBox):
    def __init__(self) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setAccessibleName("Key")
        self.setFont(font(SMALL, monospace=True))
        # While an arrow or a letter changes the key, which may be only on the way to another.
        self.is_browsing = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.is_browsing = True
        super().keyPressEvent(event)
        self.is_browsing = False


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
        self.keys = _KeyBox()
        self.keys.activated.connect(self._on_key)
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
        outcome = column(row(STRETCH, button("Cancel", self.closed.emit), self.main), gap=GAP // 2)
        outcome.insertWidget(0, self.preview, 1)
        body.addLayout(outcome, 1)
        header = row(self._title, STRETCH, ReuseSwitch(link))
        self.setLayout(column(header, body, margins=(PADDING, GAP, PADDING - 4, GAP + 2), gap=GAP - 2))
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
        path = (path or self._likeliest(keys)) if self._keep_typed() else self._path
        self._choices = [*([path] if len(path) > 1 else []), *((key,) for key in keys)]
        self.keys.clear()
        self.keys.addItems([format_path(each) for each in self._choices])
        self._open(path)
        self.setFocus()

    def remove(self, path: ValuePath) -> None:
        if self._keep_typed() and self._link.attempt(lambda: self._draft.set(path, ABSENT)):
            self._path = ()
            self.edit(path[:1])
            self._forget_preview()

    def _likeliest(self, keys: list[str]) -> ValuePath:
        """The selected value, which this step may lack, or else the first that the step changed."""
        shown = self._link.shown_value
        if shown and shown[0] in keys:
            return shown[:1] if self._draft.get(shown) is ABSENT else shown
        return (next((key for key in (*(self.step.changed if self.step else ()), *keys) if key in keys), ""),)

    def _on_key(self, index: int) -> None:
        self._open(self._choices[index] if self._keep_typed() else self._path)
        if not self.keys.is_browsing:
            self.setFocus()

    def _open(self, path: ValuePath) -> None:
        self.keys.setCurrentIndex(self._choices.index(path) if path in self._choices else -1)
        if path != self._path:
            self._path = path
            self.merge.setVisible(len(path) == 1 and bool(self._reducers.get(str(path[0]))))
            self.merge.setChecked(len(path) == 1 and path[0] in self._draft.merged)
            self._fill()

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
            _select(self.text, inset=0)
        elif value is ABSENT:
            self.json.set_text("")
        else:
            self.json.set_value(value)
            if not isinstance(value, list | dict):
                _select(self.json.edit, inset=int(isinstance(value, str)))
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
        self.preview.show_waiting(
            "Change a value, then preview the state and what would run next. Nothing is saved until you fork."
        )

    def _go_on(self) -> None:
        debugger, draft = self._debugger, self._draft
        history, step = debugger.cursor.history, self.step
        # The button stays enabled meanwhile, or the keyboard's focus would leave the card.
        is_asking = self._point and not self._is_previewed
        if is_asking or not (history and step and self._keep_typed()):
            return
        try:
            if self._point:
                debugger.runs.fork(self._point)
                self.closed.emit()
                return
            point = fork_at(debugger.store, history, step, draft.values(), draft.mask, draft.merged)
            debugger.runs.preview(point, partial(self._on_preview, point))
            self._point = point
            self.preview.show_waiting("Asking the graph…")
        except UserError as error:
            self.preview.show_problem(str(error))

    def _on_preview(self, point: ForkPoint, result: Preview | Failure) -> None:
        if point is not self._point:
            return
        if isinstance(result, Failure):
            self._point = None
            self.preview.show_problem(self._debugger.mask.text(result.summary))
            return
        self._is_previewed = True
        self.main.setText("Fork and run" if point.edits else "Replay")
        self.preview.show_preview(self._draft.state, result, self._debugger.mask)


def _select(editor: TextArea, inset: int) -> None:
    """All but `inset` characters at each end, so that typing replaces the value and not its quotes."""
    cursor = editor.textCursor()
    cursor.setPosition(inset)
    cursor.setPosition(editor.document().characterCount() - 1 - inset, QTextCursor.MoveMode.KeepAnchor)
    editor.setTextCursor(cursor)
    editor.verticalScrollBar().setValue(0)
