"""What a watchpoint or a search waits for: a change of a path, or a condition."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from inspector.debugger.blame import Subject, alterations_at
from inspector.debugger.ledger import Ledger
from inspector.debugger.reading import channel_of
from inspector.model.diff import ABSENT, ValuePath, format_path
from inspector.model.errors import UserError
from inspector.model.secrets import Mask
from inspector.model.selectors import parse_path, select
from inspector.model.values import Value

if TYPE_CHECKING:
    from inspector.model.conditions import Condition


class Trigger:
    def __init__(self, text: str) -> None:
        self.text = text
        self.path: ValuePath = ()
        self._condition: Condition | None = None
        self._was_found: bool | None = None
        with suppress(UserError):
            self.path = () if text in ("True", "False") else parse_path(text)
        if not self.path:
            # The evaluator is kept off the start-up path.
            from inspector.model import conditions

            self._condition = conditions.Condition(text)

    @property
    def title(self) -> str:
        return f"{self.text} changed" if self.path else self.text

    def doubt(self, known_keys: Collection[str]) -> str:
        """Why it may never fire. It is no error, since a subgraph found at run time brings more keys."""
        condition = self._condition
        keys = condition.keys if condition else {str(self.path[0])}
        if known_keys and (unknown := sorted(keys.difference(known_keys))):
            return f"The graph has no key {unknown[0]!r}."
        never = format_path(self.path) if self._was_found is False else None
        never = condition.never_found if condition else never
        return f"{never} has had no value at any step so far." if never else ""

    def fires(self, ledger: Ledger, position: int, mask: Mask) -> bool:
        if self._condition:
            return self._condition.holds(ledger.state(position), _previous(ledger, position), mask)
        subject = Subject(channel_of(ledger.path, str(self.path[0])), self.path[1:])
        if not ledger.may_change(position, subject.key):
            return False
        value = select(ledger.state(position).get(subject.key, ABSENT), subject.selector)
        self._was_found = self._was_found or value is not ABSENT
        # A change inside a subgraph has fired there, and does not again as it is handed up.
        return any(each.writer.position == position for each in alterations_at(ledger, position, subject))


def _previous(ledger: Ledger, position: int) -> Mapping[str, Value]:
    """Entering a subgraph changes nothing, though it may be given less than the graph around it has."""
    is_entering = ledger.host_of_entry(position) is not None
    return ledger.state(position) if is_entering else ledger.state_before(position)
