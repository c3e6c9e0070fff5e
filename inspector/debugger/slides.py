"""A branch's steps as an audience sees them, when presenting and on an exported page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from inspector.debugger.reading import KeyAtStep, channel_of, keys_at
from inspector.model.captions import Captions
from inspector.model.cards import Card, Line, Look, message_card, shortened
from inspector.model.diff import ABSENT, Difference, diff, format_path
from inspector.model.history import Call, Task
from inspector.model.interrupts import question
from inspector.model.messages import ASSISTANT, ChatMessage, is_message_list, parse_message
from inspector.model.outcome import outcome_of
from inspector.model.path import BranchPath
from inspector.model.rendering import count, preview
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.description import START, Topology, short_name
from inspector.stores.history import History

_MOST_CARDS = 12
_MOST_LINES = 8
_LINE_WIDTH, _GIST_WIDTH = 200, 34
# The pace of a reply whose call was not recorded.
_CHARACTERS_PER_SECOND = 120


@dataclass(frozen=True)
class Reply:
    card: Card
    # Since the step's first reply began.
    start: float
    seconds: float


@dataclass(frozen=True)
class Slide:
    caption: str
    cards: tuple[Card, ...] = ()


class Slides:
    def __init__(self, store: History, path: BranchPath, topology: Topology, mask: Mask) -> None:
        self._store, self._path, self._mask = store, path, mask
        self._captions = Captions(path, topology, store.writes, mask)

    def at(self, position: int) -> Slide:
        cards = (card for key in self._changed(position) for card in self._cards(key, position))
        shown = list(islice(cards, _MOST_CARDS + 1))
        if len(shown) > _MOST_CARDS:
            shown[-1] = Card("…", (Line("muted", "This step changed more than is shown here."),))
        return Slide(self._captions.at(position), tuple(shown))

    def ending(self) -> Slide:
        """Where the branch stands: what it asks, or why it failed."""
        history, branch = self._path.history, self._path.branch
        outcome = outcome_of(history, branch)
        cards = [
            Card(
                short_name(each.node),
                (Line("plain", question(each, self._mask)),),
                each.node,
                "asks",
                "warning",
            )
            for each in history.waiting(branch)[:_MOST_CARDS]
        ]
        if outcome.failure:
            summary = Line("plain", shortened(outcome.failure.summary, self._mask))
            cards.append(Card(self._mask.text(outcome.sentence), (summary,), tone="danger"))
        return Slide(self._mask.text(outcome.sentence), tuple(cards))

    def replies(self, position: int) -> list[Reply]:
        """What the models said in the step, with its timing if that was recorded."""
        tasks = self._path.history.producers(self._path.steps[position])
        calls = [call for task in tasks for call in self._model_calls(task)][:_MOST_CARDS]
        if calls:
            first = min(call.started for call in calls)
            return [
                Reply(self._said(call), call.started - first, (call.ended or call.started) - call.started)
                for call in sorted(calls, key=lambda call: call.started)
            ]
        if any(task.is_graph or task.node.endswith(START) for task in tasks):
            return []
        cards = (
            message_card(message, self._mask)
            for key in self._changed(position)
            for message in self._new_messages(key, position)
            if message.role == ASSISTANT
        )
        paced = islice(cards, _MOST_CARDS)
        return [Reply(card, 0, card.length / _CHARACTERS_PER_SECOND) for card in paced]

    def _model_calls(self, task: Task) -> list[Call]:
        calls = self._path.history.calls_of(task)
        return [call for call in calls if call.kind == "model" and call.output is not None]

    def _said(self, call: Call) -> Card:
        assert call.output is not None
        message = parse_message(self._store.call_value(call.output))
        return message_card(replace(message, role=ASSISTANT, node=call.node), self._mask)

    def _changed(self, position: int) -> list[KeyAtStep]:
        return [key for key in keys_at(self._store, self._path, position) if key.changed]

    def _cards(self, key: KeyAtStep, position: int) -> Iterator[Card]:
        node = self._writer(key, position)
        if is_message_list(key.value):
            differences = list(diff(key.before if isinstance(key.before, list) else [], list(key.value)))
            if removed := sum(each.kind == "removed" and len(each.path) == 1 for each in differences):
                yield Card(key.key, (Line("removed", count(removed, "message")),), node, "removed")
            if messages := self._new_messages(key, position):
                yield from (message_card(message, self._mask) for message in messages)
            if removed or messages:
                return
        yield Card(self._mask.text(key.key), tuple(self._lines(key)), node, short_name(node))

    def _new_messages(self, key: KeyAtStep, position: int) -> list[ChatMessage]:
        """And those that changed."""
        if not is_message_list(key.value):
            return []
        differences = diff(key.before if isinstance(key.before, list) else [], list(key.value))
        kept = (each for each in differences if len(each.path) > 1 or each.kind in ("added", "changed"))
        node = self._writer(key, position)
        places = dict.fromkeys(each.path[0] for each in kept if each.path)
        return [replace(parse_message(key.value[place]), node=node) for place in places]

    def _writer(self, key: KeyAtStep, position: int) -> str:
        """The one node that wrote it, or else ""."""
        tasks = self._path.history.producers(self._path.steps[position])
        channel = channel_of(self._path, key.key)
        nodes = {task.node for task in tasks if channel in task.keys and not task.node.endswith(START)}
        return nodes.pop() if len(nodes) == 1 else ""

    def _lines(self, key: KeyAtStep) -> Iterator[Line]:
        before, value, mask = key.before, key.value, self._mask
        if isinstance(value, str) and " " in value and not mask.hides(key.key, value):
            if before is not ABSENT and before:
                gist = " ".join(shortened(before, mask).split()) if isinstance(before, str) else before
                yield Line("removed", preview(gist, mask, key.key, _GIST_WIDTH))
            yield Line("plain", shortened(value, mask))
            return
        if before is ABSENT and isinstance(value, dict | list) and value:
            before = type(value)() if type(value) in (dict, list) else ABSENT
        differences = list(islice(diff(before, value), _MOST_LINES + 1))
        for difference in differences[:_MOST_LINES]:
            yield from self._difference_lines(key.key, difference)
        if len(differences) > _MOST_LINES:
            yield Line("muted", "…and more")

    def _difference_lines(self, key: str, difference: Difference) -> Iterator[Line]:
        path = difference.path
        is_item = len(path) == 1 and isinstance(path[0], int) and difference.kind in ("added", "removed")
        place = "" if is_item or not path else f"{self._mask.text(format_path(path))}: "
        sides: tuple[tuple[Look, Value], ...] = (("removed", difference.before), ("added", difference.after))
        if difference.kind == "moved":
            yield Line("muted", f"{place}moved from [{difference.origin}]")
            return
        for look, value in sides:
            if value is not ABSENT:
                yield Line(look, place + preview(value, self._mask, (key, *path)[-1], _LINE_WIDTH))
