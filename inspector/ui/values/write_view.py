"""One value at the cursor's step: before, each task's write, and after."""

from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import QPushButton, QWidget

from inspector.debugger.blame import Subject, last_writers, subject_at
from inspector.debugger.ledger import KeyWrite, Ledger, Write
from inspector.debugger.reading import channel_of
from inspector.model.diff import ABSENT, ValuePath
from inspector.model.history import Writer
from inspector.model.reducing import differs, is_overwrite, unwrapped
from inspector.model.selectors import select
from inspector.model.values import Value
from inspector.ui.link import Link
from inspector.ui.source.link import editor_link
from inspector.ui.theme import GAP, PADDING, SMALL, font
from inspector.ui.values.diff_blocks import Tag
from inspector.ui.values.diff_view import DiffView
from inspector.ui.values.lines import Line
from inspector.ui.values.step_list import node_tag, tag_of
from inspector.ui.widgets import column, label, row

_NOTES = {
    "collided": "These writes collided in the next step. The key takes only one a step.",
    "pending": "Written in the step that has not ended, and not applied yet.",
    "dropped": "The schema has no such key, so LangGraph dropped the value.",
    "changed in place": "No task wrote this key. Some code changed its value in place.",
}
# Finding who wrote a part of a value can take a walk through the whole branch, which is blame's job.
_MOST_STEPS_BACK = 6
_LONG_TEXT = 90


class WriteView(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._debugger = link.debugger
        self.diff = DiffView()
        # It holds the link of a sole writer, and belongs in the header above.
        self.source_slot = row()
        self.note, self._problem = (
            label(look=look, face=font(SMALL), wrap=True) for look in ("warning", "danger")
        )
        self._links: dict[tuple[str, str, int], QPushButton] = {}
        self._used: set[QPushButton] = set()
        self._subject: object = None
        notes = column(self.note, self._problem, margins=(PADDING, 0, PADDING, 0), gap=0)
        self.setLayout(column(notes, self.diff, gap=GAP // 2))
        self._problem.hide()

    def show_write(
        self, ledger: Ledger, position: int, shown: ValuePath, pending: KeyWrite | None, reducer: str | None
    ) -> None:
        key = channel_of(ledger.path, str(shown[0]))
        write, subject = ledger.write_at(position, key), subject_at(ledger, position, key, shown[1:])
        before, after = (select(each, subject.selector) for each in (write.before, write.after))
        most = _MOST_STEPS_BACK if subject.selector else None
        subject = Subject(key, subject.selector, ledger.path.steps[position].namespace)
        writers = last_writers(ledger, position, subject, most)
        earlier = last_writers(ledger, position - 1, subject, most) if differs(before, after) else ()
        is_simple = len(write.writes) == 1 and not reducer and write.effect != "dropped"
        writes = () if is_simple or subject.selector else write.writes
        waiting = pending.writes if pending else ()
        nodes = {each.task.node for each in (*waiting, *writes)}
        self._hide_links()
        if self._subject != (position, shown):
            self._subject = position, shown
            self._problem.hide()
        if len(nodes) <= 1:
            self._show_sole_link(writers, nodes)
        has_diff = not (writes or waiting) or (differs(before, after) and (not writes or _has_parts(after)))
        lines = list(self._lines(waiting, has_links=len(nodes) > 1))
        if pending and pending.effect != "dropped":
            lines.insert(0, Line("before", pending.before, None if subject.selector else _tag(writers)))
        heading = f"at step {position}" if waiting else ""
        own = self._lines(writes, has_links=len(nodes) > 1)
        if write.effect == "dropped":
            lines += own
        elif writes:
            first = Line("before", before, _tag(earlier), write.effect == "replaced", heading)
            lines += [first, *own, Line("after", after, caption=_reducing(writes, reducer))]
        self.note.setText(_NOTES.get(pending.effect if pending else write.effect, ""))
        self.note.setVisible(bool(self.note.text()))
        self.diff.show_diff(
            before if has_diff else ABSENT,
            after if has_diff else ABSENT,
            self._debugger.mask,
            name=str(shown[-1]),
            before_tag=_tag(earlier),
            after_tag=_tag(writers),
            is_lost=True,
            lines=lines,
            heading="" if writes else heading,
        )

    def _lines(self, writes: Sequence[Write], *, has_links: bool) -> Iterator[Line]:
        named: set[str] = set()
        for write in writes:
            node = write.task.node
            source = self._link(node) if has_links and node not in named else None
            named.add(node)
            caption = ("discarded" if write.is_lost else "wrote") if source else ""
            yield Line("", unwrapped(write.value), node_tag(node), write.is_lost, caption, source)

    def _show_sole_link(self, writers: tuple[Writer, ...], nodes: set[str]) -> None:
        """A subgraph's own source says less than that of the node inside it which wrote."""
        inside = [each.name for each in writers if any(each.name.startswith(f"{node}:") for node in nodes)]
        candidates = inside or list(nodes) or [each.name for each in writers if each.is_node]
        if candidates and (source := self._link(candidates[0])):
            self.source_slot.addWidget(source)
            source.show()

    def _link(self, node: str) -> QPushButton | None:
        """Links are kept, since making a button takes a good part of a frame."""
        span = next((each.source for each in self._debugger.topology().nodes if each.id == node), None)
        if span is None or not self._debugger.graphs.has_file(span.path):
            return None
        if (name := (node, span.path, span.first_line)) not in self._links:
            self._links[name] = editor_link(span.path, span.first_line, self._problem)
            self._links[name].setParent(self)
        self._used.add(self._links[name])
        return self._links[name]

    def _hide_links(self) -> None:
        while self._used:
            self.source_slot.removeWidget(each := self._used.pop())
            each.hide()


def _reducing(writes: Sequence[Write], reducer: str | None) -> str:
    if any(is_overwrite(each.value) for each in writes):
        return "Overwrite bypassed the reducer"
    return f"through {reducer}" if reducer and len(writes) > 1 else ""


def _has_parts(value: Value) -> bool:
    """Whether a diff can say more than the whole value does."""
    return isinstance(value, list | dict) or (isinstance(value, str) and len(value) > _LONG_TEXT)


def _tag(writers: tuple[Writer, ...]) -> Tag | None:
    if not writers:
        return None
    (name, node), others = tag_of(writers[0]), len({each.name for each in writers}) - 1
    return f"{name}{f' +{others}' if others else ''} · step {writers[0].position}", "" if others else node
