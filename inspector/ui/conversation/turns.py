"""Pairs tool calls with their results."""

from collections.abc import Sequence
from typing import NamedTuple

from inspector.model.messages import TOOL, ChatMessage


class Turn(NamedTuple):
    """A message with the results of its calls. A tool result is a turn only if no call asked for it."""

    place: int
    message: ChatMessage
    # By the number of the call: the result's index in the list, and the result.
    results: dict[int, tuple[int, ChatMessage]]


class Turns:
    """Holds numbers only: making an object for each turn at each update sets off garbage collections."""

    def __init__(self, messages: Sequence[ChatMessage] = ()) -> None:
        self._messages = messages
        self._places: list[int] = []
        self._results: dict[tuple[int, int], int] = {}
        # Some models reuse ids, so a result goes to the first open call of the latest message with its id.
        callers: dict[str, int] = {}
        for place, message in enumerate(messages):
            caller = callers.get(message.tool_call_id) if message.role == TOOL else None
            if caller is None or not self._answer(caller, place):
                self._places.append(place)
                for call in message.tool_calls:
                    callers[call.id] = place

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, row: int) -> Turn:
        place = self._places[row]
        message = self._messages[place]
        found = (self._results.get((place, number)) for number in range(len(message.tool_calls)))
        results = {number: (at, self._messages[at]) for number, at in enumerate(found) if at is not None}
        return Turn(place, message, results)

    def agree(self, other: "Turns", row: int) -> bool:
        return row < min(len(self), len(other)) and self[row] == other[row]

    def _answer(self, caller: int, place: int) -> bool:
        for number, call in enumerate(self._messages[caller].tool_calls):
            if call.id == self._messages[place].tool_call_id and (caller, number) not in self._results:
                self._results[caller, number] = place
                return True
        return False
