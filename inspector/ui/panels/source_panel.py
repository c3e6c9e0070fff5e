"""The code of the selected node, of its routers, and of its tools, as it was when it ran."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QWidget

from inspector.debugger.changes import Change
from inspector.debugger.past_source import PastCode, node_at, past_code
from inspector.probe.description import Node, SourceSpan
from inspector.ui.link import Link
from inspector.ui.source.view import SourceView, is_unchanged
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.widgets import button, column, frame, label, row


class SourcePanel(QWidget):
    """While no node is selected, it follows the cursor."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._debugger = link, link.debugger
        self._node: str | None = None
        self._shows_today = False
        self._subject: object = None
        self.view = SourceView()
        self.parts = QComboBox()
        self.parts.setAccessibleName("Function")
        self.parts.activated.connect(lambda: link.attempt(self._refresh))
        self.notice = label(face=font(SMALL), wrap=True)
        self.toggle = button("", self._switch_version, "link")
        self.toggle.setFont(font(SMALL))
        words = row(margins=(GAP + 2, GAP - 2, GAP + 2, GAP - 2))
        words.addWidget(self.notice, 1)
        words.addWidget(self.toggle)
        self._changed = frame("warning-note", words)
        self._top = QWidget()
        self._top.setLayout(column(self._changed, self.parts, margins=(PADDING, GAP, PADDING, 0)))
        page = column(self._top, gap=0)
        page.addWidget(self.view, 1)
        self.setLayout(page)
        link.watch(self, Change.GRAPH | Change.CURSOR | Change.MASK, self._refresh)

    def select(self, node: str | None) -> None:
        self._node = node
        self._link.attempt(self._refresh)

    def _switch_version(self) -> None:
        self._shows_today = not self._shows_today
        self._link.attempt(self._refresh)

    def _refresh(self) -> None:
        debugger = self._debugger
        name = self._node or node_at(debugger.cursor)
        past = past_code(debugger.cursor, name) if name else None
        today = next((each for each in debugger.topology().nodes if each.id == name), None)
        if self._subject != (subject := (name, past and past.code.files)):
            self._subject, self._shows_today = subject, False
        old_parts, new_parts = _parts(past.node if past else None), _parts(today)
        part = (
            self.parts.currentText() if self.parts.currentText() in old_parts else next(iter(old_parts), "")
        )
        old = old_parts.get(part)
        digest = past.code.files.get(old.path) if past and old else None
        text = debugger.store.text(digest) if digest else None
        has_changed = False
        if old and text is not None and debugger.graphs.has_file(old.path):
            is_gone = bool(debugger.graphs.description) and part not in new_parts
            has_changed = is_gone or not is_unchanged(old.path, text)
        is_past = text is not None and not (has_changed and self._shows_today)
        parts = old_parts if is_past else new_parts
        self._offer(list(parts))
        self._changed.setVisible(has_changed)
        self._top.setVisible(has_changed or len(parts) > 1)
        if past and old and has_changed:
            self._explain(past, Path(old.path).name)
        if parts:
            span = parts[self.parts.currentText()]
            self.view.show_span(
                span, debugger.mask, text if is_past else None, is_local=debugger.graphs.has_file(span.path)
            )
        elif past and has_changed:
            self.view.show_note(f"{past.node.name} has no code in today's graph.")
        else:
            self.view.show_note(_why_no_code(today or (past.node if past else None)))

    def _offer(self, names: list[str]) -> None:
        if names != [self.parts.itemText(index) for index in range(self.parts.count())]:
            self.parts.clear()
            self.parts.addItems(names)
        self.parts.setVisible(len(names) > 1)

    def _explain(self, past: PastCode, file: str) -> None:
        step = "The last run" if past.position is None else f"Step {past.position}"
        self.notice.setText(
            f"This is today's code. {step} ran with an earlier {file}."
            if self._shows_today
            else f"{step} ran with this code. The file has changed since."
        )
        self.toggle.setText("Show what ran" if self._shows_today else "Show today's")


def _parts(node: Node | None) -> dict[str, SourceSpan]:
    own = {node.name: node.source} if node and node.source else {}
    related = node.related if node else ()
    # Two routers may both be lambdas.
    names = [*own, *(name for name, _ in related)]
    numbered = (
        (f"{name} ({at})" if name in names[:at] else name, span)
        for at, (name, span) in enumerate(related, len(own))
    )
    return {**own, **dict(numbered)}


def _why_no_code(node: Node | None) -> str:
    if node is None:
        return "Select a node on the canvas to see its code."
    if node.kind == "subgraph":
        return f"{node.name} is a graph of its own. Select a node inside it."
    if node.observed:
        return f"{node.name} was seen only at run time, so its code is not known."
    return f"{node.name.strip('_')} has no code of its own."
