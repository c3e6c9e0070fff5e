"""The rows and cells of the grid of keys by steps. A cell is worked out when it is first shown."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from inspector.debugger.ledger import KeyWrite, Ledger
from inspector.debugger.reading import label_of
from inspector.model.path import BranchPath
from inspector.model.reducing import Effect
from inspector.model.values import Unreadable
from inspector.probe.description import START, StateKey, is_within, short_name

_MOST_KEPT = 50_000


class GridRow(NamedTuple):
    key: str
    # Its reducer, or else where it belongs.
    note: str


class Cell(NamedTuple):
    effect: Effect
    growth: int
    # The node of each write, and whether that write was lost.
    writers: tuple[tuple[str, bool], ...]

    @property
    def text(self) -> str:
        if self.growth and self.effect in ("appended", "removed"):
            return f"+{self.growth:,}" if self.growth > 0 else f"removed {-self.growth:,}"
        return self.effect.removeprefix("changed ")


def grid_rows(
    path: BranchPath, declared: Iterable[StateKey], pending: dict[str, Cell], text: str, node: str
) -> list[GridRow]:
    """Those whose name holds `text`, and that `node` or a node inside it wrote. Either may be ""."""
    notes: dict[str, str] = {}
    for each in declared:
        place = f"in {short_name(each.owner)}" if each.owner else ""
        if each.name != START:
            notes.setdefault(each.name, each.reducer or place)
    written = path.key_writers()
    keys = dict.fromkeys((*notes, *written, *pending))

    def is_by_node(key: str) -> bool:
        waiting = [writer for writer, _ in pending[key].writers] if key in pending else []
        return any(is_within(writer, node) for writer in (*written.get(key, ()), *waiting))

    return [
        GridRow(key, notes.get(key, ""))
        for key in keys
        if text.casefold() in label_of(key).casefold() and (not node or is_by_node(key))
    ]


def latest_touch(path: BranchPath, key: str, span: range) -> int | None:
    """A folded column stands for several steps."""
    touches = path.touches(key)
    index = bisect_left(touches, span.stop)
    return touches[index - 1] if index and touches[index - 1] in span else None


class Cells:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._known: dict[tuple[int, str], Cell | None] = {}
        self._provisional: dict[tuple[int, str], Cell | None] = {}

    def is_known(self, position: int, key: str) -> bool:
        return (position, key) in self._known or (position, key) in self._provisional

    def at(self, position: int, key: str) -> Cell | None:
        if self.is_known(position, key):
            return self._known.get((position, key)) or self._provisional.get((position, key))
        write = self.ledger.write_at(position, key)
        # What a subgraph is given was not written.
        is_given = self.ledger.host_of_entry(position) is not None or not write.writes
        cell = None if write.effect == "unchanged" and is_given else _cell(write)
        if len(self._known) > _MOST_KEPT:
            self._known.clear()
        is_read = not any(isinstance(each, Unreadable) for each in (write.before, write.after))
        is_final = is_read and self.ledger.is_settled(self.ledger.path.steps[position])
        (self._known if is_final else self._provisional)[position, key] = cell
        return cell

    def forget_provisional(self) -> None:
        """A run may since have amended a step, or a probe have read a value."""
        self._provisional.clear()

    def pending(self) -> dict[str, Cell]:
        return {key: _cell(write) for key, write in self.ledger.pending().items()}


def _cell(write: KeyWrite) -> Cell:
    effect = write.effect
    if effect != "unchanged" and isinstance(write.after, Unreadable):
        effect = "unreadable"
    elif effect in ("replaced", "merged", "changed in place") and isinstance(write.before, Unreadable):
        effect = "may have changed"
    return Cell(effect, write.growth, tuple((each.task.node, each.is_lost) for each in write.writes))
