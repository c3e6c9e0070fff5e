"""The state at the cursor: each key with its last writer, and what happened to the selected value."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSplitter, QWidget

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.debugger.ledger import KeyWrite, ledger_of
from inspector.debugger.reading import KeyAtStep, keys_at, label_of
from inspector.model.diff import ABSENT, ValuePath
from inspector.model.reducing import unwrapped
from inspector.model.rendering import count
from inspector.ui.link import Link
from inspector.ui.panels.state_answers import StateAnswers
from inspector.ui.panels.state_detail import StateDetail
from inspector.ui.theme import GAP, PADDING, font
from inspector.ui.values.step_list import node_tag, tag_of
from inspector.ui.values.value_tree import KeyRow, ValueTree
from inspector.ui.widgets import STRETCH, ElidedLabel, button, column, hint, label, row


class StatePanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._pending: dict[str, KeyWrite] = {}
        # What the user selected. Without it, the detail follows the step's first change.
        self._chosen: ValuePath = ()
        self.title, self.summary = label(face=font(bold=True)), ElidedLabel(look="muted")
        self.changed_only = button("Changed only", self._refresh, "quiet")
        self.changed_only.setCheckable(True)
        self.tree = ValueTree()
        self.tree.path_selected.connect(self._choose)
        self.tree.edit_requested.connect(link.edit_requested)
        self.tree.menu_opening.connect(self._extend_menu)
        self.detail = StateDetail(link)
        self.detail.blame.followed.connect(self.select)
        self._answers = StateAnswers(link)
        top = QWidget()
        top.setLayout(column(self.tree, margins=(GAP, 0, GAP, GAP)))
        self._split = QSplitter(Qt.Orientation.Vertical)
        self._split.setHandleWidth(1)
        for part in (top, self.detail):
            self._split.addWidget(part)
        self._split.setSizes([800, 1200])
        self._content = QWidget()
        header = row(self.title, self.summary, STRETCH, self.changed_only, margins=(PADDING, GAP, GAP, 0))
        page = column(header, self._answers, gap=GAP // 2)
        page.addWidget(self._split, 1)
        self._content.setLayout(page)
        self._hint = hint("Run the graph, or open a thread, to see its state at each step.")
        self.setLayout(column(self._content, self._hint))
        link.watch(self, Change.CURSOR | Change.MASK | Change.GRAPH | Change.THREADS, self._refresh)

    def select(self, path: ValuePath) -> None:
        """Also a key that has no row at this step."""
        self._chosen = path
        self._refresh()
        self.tree.blockSignals(True)
        self.tree.clearSelection()
        self.tree.blockSignals(False)
        self.tree.selected_path = path
        self.tree.select_path(path)

    def _refresh(self) -> None:
        debugger, cursor = self._debugger, self._debugger.cursor
        path, position, step = cursor.path, cursor.position, cursor.step
        self._content.setVisible(step is not None)
        self._hint.setVisible(step is None)
        if path is None or step is None:
            self.detail.show_value((), None)
            return
        ledger, keys = ledger_of(debugger.store, path), keys_at(debugger.store, path, position)
        changed = [each.key for each in keys if each.changed]
        self.title.setText(f"After step {position}")
        place = f" in {step.owner}" if step.owner else ""
        self.summary.setText(
            f"{path.title(position)}{place} changed {count(len(changed), 'key') if changed else 'nothing'}"
        )
        self._pending = (
            {label_of(key): each for key, each in ledger.pending().items()} if cursor.at_head else {}
        )
        dropped = (key for task in path.history.producers(step) for key in task.dropped)
        unapplied = {key: ledger.write_at(position, key) for key in dropped} | self._pending
        rows = {
            each.key: _row(each, unapplied.get(each.key))
            for each in keys
            if each.value is not ABSENT
            and (each.changed or each.key in unapplied or not self.changed_only.isChecked())
        }
        rows |= {key: _unapplied_row(key, each) for key, each in unapplied.items() if key not in rows}
        self.tree.set_rows(list(rows.values()), debugger.mask)
        self.tree.set_editable(can.fork(debugger))
        self._answers.show_answers(path.history.answered_around(step, path.branch))
        troubled = (key for key, each in unapplied.items() if each.effect != "pending")
        first = next(iter((*troubled, *changed, *rows)), None)
        known = {*rows, *map(label_of, path.key_writers()), *(each.key for each in keys)}
        self._show_detail(
            self._chosen if self._chosen and self._chosen[0] in known else (first,) if first else ()
        )

    def _choose(self, path: ValuePath) -> None:
        self._chosen = path
        self._show_detail(path)

    def _show_detail(self, path: ValuePath) -> None:
        self.detail.show_value(path, self._pending.get(str(path[0])) if path else None)

    def _extend_menu(self, path: ValuePath, menu: QMenu) -> None:
        menu.addSeparator()
        menu.addAction("Blame", self.detail.show_blame)
        menu.addAction("Break when this changes", lambda: self._link.watch_value(path))


def _row(key: KeyAtStep, unapplied: KeyWrite | None) -> KeyRow:
    both_lists = key.changed and isinstance(key.value, list) and isinstance(key.before, list)
    growth = len(key.value) - len(key.before) if both_lists else 0
    note = unapplied.effect if unapplied else f"{growth:+}" if growth else ""
    return KeyRow(
        key.key, key.value, key.changed, lambda: tuple(dict.fromkeys(map(tag_of, key.writers))), note
    )


def _unapplied_row(key: str, write: KeyWrite) -> KeyRow:
    """For a key that is not in the state. Its note says why."""
    tags = tuple(dict.fromkeys(node_tag(each.task.node) for each in write.writes))
    return KeyRow(key, unwrapped(write.writes[0].value), False, lambda: tags, write.effect)
