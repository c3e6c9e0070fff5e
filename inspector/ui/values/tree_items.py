"""The rows of the value tree: what each one says, and which rows lie below it."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from itertools import islice

from PySide6.QtWidgets import QTreeWidgetItem

from inspector.model.diff import ValuePath, format_path
from inspector.model.messages import is_message, is_message_list
from inspector.model.rendering import count, preview
from inspector.model.secrets import Mask
from inspector.model.values import Record, Value
from inspector.probe.key_names import key_name

PAGE = 100
_MOST_PREVIEWED_ITEMS = 5


@dataclass(frozen=True)
class KeyRow:
    key: str
    value: Value
    changed: bool = False
    # Asked only for rows in view. Each is a label and a node's id, which is "" for the input or an edit.
    writers: Callable[[], tuple[tuple[str, str], ...]] = tuple
    note: str = ""


@dataclass(frozen=True)
class Page:
    """A stretch of a large container. It keeps its bounds as the container grows."""

    start: int
    size: int


class ValueItem(QTreeWidgetItem):
    """A value, or a page of one, which has its container's path and value."""

    def __init__(self, path: ValuePath, page: Page | None, siblings: Container[object] = ()) -> None:
        super().__init__()
        self.path, self.page = path, page
        self._name = key_name(path[-1], siblings)
        self.address = (path, page)
        self.value: Value = None
        self.row: KeyRow | None = None
        self.opens = False
        self.below: dict[object, ValueItem] = {}

    def hold(self, value: Value, mask: Mask) -> None:
        self.value = value
        opens = (
            isinstance(value, dict | list | tuple) and bool(value) and not mask.hides(self.path[-1], value)
        )
        if opens != self.opens:
            self.opens = opens
            policy = self.ChildIndicatorPolicy
            self.setChildIndicatorPolicy(policy.ShowIndicator if opens else policy.DontShowIndicator)

    def entries(self) -> dict[object, Value]:
        """The values below, each under its key, position or page. The first few need no page."""
        if not self.opens:
            return {}
        span, value = self.span(), self.value
        if self.page and self.page.size > PAGE:
            size = self.page.size // PAGE
            return {Page(start, size): value for start in span[::size]}
        direct = span[:PAGE]
        entries: dict[object, Value] = dict(
            islice(value.items(), direct.start, direct.stop)
            if isinstance(value, dict)
            else zip(direct, value[direct.start : direct.stop], strict=True)
        )
        return entries if self.page else entries | dict.fromkeys(_later_pages(len(value)), value)

    def span(self) -> range:
        whole = range(len(self.value))
        return whole[self.page.start : self.page.start + self.page.size] if self.page else whole

    def label(self, mask: Mask) -> str:
        if self.page:
            return f"{self.span()[0]:,} – {self.span()[-1]:,}"
        return mask.text(self._name[:1000])

    def summary(self, mask: Mask, width: int) -> str:
        return "" if self.page else summary(self.value, mask, self.path[-1], width)

    def type_label(self) -> str:
        """A message's preview names its role already."""
        return "" if self.page or is_message(self.value) else getattr(self.value, "type_name", "")

    def tooltip(self, mask: Mask) -> str:
        if self.page:
            return ""
        title = mask.text(format_path(self.path))
        if kind := getattr(self.value, "type_name", ""):
            title += f" ({kind})"
        lines = [title, preview(self.value, mask, self.path[-1], 600)]
        if self.row and (writers := self.row.writers()):
            lines.insert(1, "Written by " + ", ".join(label for label, _ in writers))
        return "\n".join(lines)


def summary(value: Value, mask: Mask, name: object, width: int) -> str:
    """A preview, or for a large container its size."""
    if is_message_list(value):
        return count(len(value), "message")
    if isinstance(value, list | tuple) and len(value) > _MOST_PREVIEWED_ITEMS:
        return count(len(value), "item")
    if isinstance(value, dict) and len(value) > PAGE:
        return count(len(value), "key")
    text = preview(value, mask, name, width)
    return text.removeprefix(f"{value.type_name} ") if isinstance(value, Record) else text


def _later_pages(length: int) -> Iterator[Page]:
    size = PAGE
    while size < length:
        yield from (Page(start, size) for start in range(size, min(size * PAGE, length), size))
        size *= PAGE
