"""The state at the cursor: each key with its last writer, and the before and after of the selected one."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.debugger.reading import KeyAtStep, keys_at
from inspector.model.diff import ABSENT, ValuePath, format_path
from inspector.model.history import Interrupt, Writer
from inspector.model.interrupts import describe_answer, question
from inspector.model.rendering import count
from inspector.model.values import Value, value_at
from inspector.ui.link import Link
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.values.diff_view import DiffView
from inspector.ui.values.value_tree import KeyRow, ValueTree
from inspector.ui.widgets import STRETCH, ElidedLabel, button, clear, column, frame, hint, label, row

_MOST_ANSWERS = 3


class StatePanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._keys: dict[str, KeyAtStep] = {}
        # What the user selected. Without it, the detail follows the step's first change.
        self._chosen: ValuePath = ()
        self._shown: ValuePath = ()
        self._answered: object = None
        self.title, self.summary = label(face=font(bold=True)), ElidedLabel(look="muted")
        self.changed_only = button("Changed only", self._refresh, "quiet")
        self.changed_only.setCheckable(True)
        self.tree = ValueTree()
        self.tree.path_selected.connect(self._choose)
        self.tree.edit_requested.connect(link.edit_requested)
        self._name, self._reducer = (
            ElidedLabel(face=font(SMALL, bold=True, monospace=True)),
            ElidedLabel(look="muted", face=font(SMALL)),
        )
        self.edit = button("Edit and fork", lambda: link.edit_requested.emit(self._shown), "link")
        self.diff = DiffView()
        self._answers = column(margins=(PADDING, 0, PADDING, 0))
        top, self._detail = QWidget(), QWidget()
        top.setLayout(column(self.tree, margins=(GAP, 0, GAP, GAP)))
        self._detail.setLayout(
            column(
                row(self._name, self._reducer, STRETCH, self.edit, margins=(PADDING, 0, PADDING, 0)),
                self.diff,
                margins=(0, GAP, 0, GAP),
            )
        )
        self._split = QSplitter(Qt.Orientation.Vertical)
        self._split.setHandleWidth(1)
        for part in (top, self._detail):
            self._split.addWidget(part)
        self._split.setSizes([1000, 1000])
        self._content = QWidget()
        header = row(self.title, self.summary, STRETCH, self.changed_only, margins=(PADDING, GAP, GAP, 0))
        page = column(header, self._answers, gap=GAP // 2)
        page.addWidget(self._split, 1)
        self._content.setLayout(page)
        self._hint = hint("Run the graph, or open a thread, to see its state at each step.")
        self.setLayout(column(self._content, self._hint))
        link.watch(self, Change.CURSOR | Change.MASK | Change.GRAPH | Change.THREADS, self._refresh)

    def _refresh(self) -> None:
        cursor = self._debugger.cursor
        path, position, step = cursor.path, cursor.position, cursor.step
        self._content.setVisible(step is not None)
        self._hint.setVisible(step is None)
        if path is None or step is None:
            return
        self._keys = {each.key: each for each in keys_at(self._debugger.store, path, position)}
        changed = [each for each in self._keys.values() if each.changed]
        self.title.setText(f"After step {position}")
        place = f" in {step.owner}" if step.owner else ""
        self.summary.setText(
            f"{path.title(position)}{place} changed {count(len(changed), 'key') if changed else 'nothing'}"
        )
        shown = changed if self.changed_only.isChecked() else list(self._keys.values())
        self.tree.set_rows([_row(each) for each in shown if each.value is not ABSENT], self._debugger.mask)
        self.tree.set_editable(can.fork(self._debugger))
        self.edit.setEnabled(can.fork(self._debugger))
        self._show_answers(path.history.answered_around(step, path.branch)[:_MOST_ANSWERS])
        first = next((each.key for each in (*changed, *shown)), None)
        self._show_detail(
            self._chosen if self._chosen and self._chosen[0] in self._keys else (first,) if first else ()
        )

    def _choose(self, path: ValuePath) -> None:
        self._chosen = path
        self._show_detail(path)

    def _show_detail(self, path: ValuePath) -> None:
        self._shown = path
        self._detail.setVisible(bool(path))
        if not path:
            return
        key, step, description = (
            self._keys[str(path[0])],
            self._debugger.cursor.step,
            self._debugger.graphs.description,
        )
        known = (
            (each for each in description.keys if step and (each.name, each.owner) == (key.key, step.owner))
            if description
            else ()
        )
        spec = next(iter(known), None)
        self._name.setText(format_path(path))
        self._reducer.setText(
            ""
            if spec is None
            else f"reducer: {spec.reducer}"
            if spec.reducer
            else "no reducer: the last write wins"
        )
        before, after = (
            _within(each, path[1:]) for each in (key.before if key.changed else key.value, key.value)
        )
        self.diff.show_diff(
            before,
            after,
            self._debugger.mask,
            name=str(path[-1]),
            before_tag=_tag(key.previous_writers),
            after_tag=_tag(key.writers),
        )

    def _show_answers(self, answered: list[Interrupt]) -> None:
        mask = self._debugger.mask
        if self._answered == (now := (answered, mask, can.fork(self._debugger))):
            return
        self._answered = now
        clear(self._answers)
        for each in answered:
            when = datetime.fromtimestamp(each.answered or 0).strftime("%d %b, %H:%M:%S")
            again = button(
                "Answer differently", partial(self._link.answer_again_requested.emit, each), "link"
            )
            again.setObjectName("answer_differently")
            again.setEnabled(can.fork(self._debugger))
            lines = column(
                ElidedLabel(f"{each.node} asked: {question(each, mask)}"),
                row(
                    ElidedLabel(describe_answer(each, mask), face=font(bold=True)),
                    label(when, "muted", font(SMALL)),
                    STRETCH,
                    again,
                ),
                margins=(GAP + 2, GAP, GAP + 2, GAP - 2),
                gap=2,
            )
            self._answers.addWidget(frame("warning-note", lines))


def _within(value: Value, path: ValuePath) -> Value:
    try:
        return value_at(value, path)
    except (LookupError, TypeError):
        return ABSENT


def _row(key: KeyAtStep) -> KeyRow:
    both_lists = key.changed and isinstance(key.value, list) and isinstance(key.before, list)
    growth = len(key.value) - len(key.before) if both_lists else 0
    return KeyRow(
        key.key,
        key.value,
        key.changed,
        tuple(dict.fromkeys(map(_pill, key.writers))),
        f"{growth:+}" if growth else "",
    )


def _pill(writer: Writer) -> tuple[str, str]:
    return writer.name.rpartition(":")[2], writer.name if writer.is_node else ""


def _tag(writers: tuple[Writer, ...]) -> tuple[str, str] | None:
    if not writers:
        return None
    (name, node), others = _pill(writers[0]), len({each.name for each in writers}) - 1
    return f"{name}{f' +{others}' if others else ''} · step {writers[0].position}", "" if others else node
