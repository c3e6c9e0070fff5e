"""The list of threads, from the first checkpoint and the head of each."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from inspector.model.history import ThreadSummary
from inspector.model.inputs import input_title
from inspector.model.messages import USER, is_message_list, parse_message
from inspector.model.secrets import Mask
from inspector.model.values import Unreadable
from inspector.probe import names
from inspector.probe.description import START
from inspector.stores.foreign import channels
from inspector.stores.foreign.attempts import Attempt, Question, attempts_by_checkpoint, settle, standing
from inspector.stores.foreign.contents import Body, Contents
from inspector.stores.foreign.outline import scheduled_in
from inspector.stores.foreign.records import Place
from inspector.stores.foreign.rows import ThreadRow


class Summaries:
    def __init__(self, contents: Contents, row_of: Callable[[str], int], mask: Mask) -> None:
        self.mask = mask
        self._contents = contents
        self._row_of = row_of
        # By thread, each with the checkpoint that it was read from.
        self._titles: dict[str, tuple[str | None, str]] = {}
        self._scheduled: dict[str, tuple[str | None, tuple[str, ...]]] = {}
        # By thread that waits: something that changes with its head's rows.
        self.marks: dict[str, int] = {}

    def of(self, threads: list[ThreadRow], graph: str = "") -> list[ThreadSummary]:
        self._read_titles(threads)
        self._read_heads(threads)
        rows, heads = self._contents.rows, [(each.id, each.head) for each in threads if each.head]
        tasks: defaultdict[str, list[Any]] = defaultdict(list)
        signals: defaultdict[str, list[Any]] = defaultdict(list)
        for row in rows.tasks_of_many(heads):
            tasks[row[-1]].append(row[:-1])
        for row in rows.signals([head for head in heads if head[0] in tasks]):
            signals[row[0]].append(row)
        return [self._summary(each, graph, tasks.get(each.id), signals[each.id]) for each in threads]

    def _summary(
        self, thread: ThreadRow, graph: str, tasks: list[Any] | None, signals: list[Any]
    ) -> ThreadSummary:
        scheduled = self._scheduled.get(thread.id, (None, (channels.UNKNOWN,)))[1]
        attempts: list[Attempt] = []
        questions: list[Question] = []
        if tasks:
            attempts = [each for some in attempts_by_checkpoint(tasks, signals).values() for each in some]
            if questions := settle(attempts, self._contents, went_on=False):
                self.marks[thread.id] = hash((thread, *tasks, *signals))
        return ThreadSummary(
            self._row_of(thread.id),
            graph,
            thread.id,
            self._titles.get(thread.id, (None, ""))[1] or self.mask.text(thread.id),
            *standing(attempts, questions, scheduled),
            channels.time_of(thread.newest),
            max(thread.branches, 1),
            thread.checkpoints,
            sum(each.status == "waiting" for each in questions),
            is_outside=True,
        )

    def _read_titles(self, threads: list[ThreadRow]) -> None:
        wanted = _unread(self._titles, {each.id: each.first for each in threads})
        for place, body in self._contents.bodies(wanted):
            self._titles[place.thread] = place.id, self._title(body) if isinstance(body, Body) else ""

    def _read_heads(self, threads: list[ThreadRow]) -> None:
        wanted = _unread(self._scheduled, {each.id: each.head for each in threads})
        unreadable = []
        for place, body in self._contents.bodies(wanted, digested=True):
            if isinstance(body, Body):
                self._scheduled[place.thread] = place.id, scheduled_in(body, self._contents)
            else:
                self._scheduled[place.thread] = None, ()
                unreadable.append(place)
        # The names of channels are never encrypted.
        for thread, channel in self._contents.rows.routes_into(unreadable):
            if channel == names.SENDS or channels.target_of(channel):
                self._scheduled[thread] = None, (channels.UNKNOWN,)

    def _title(self, first: Body) -> str:
        if START in first.values:
            given = self._contents.value(first.values[START])
            return "" if isinstance(given, Unreadable) or not given else input_title(given, self.mask)
        # Its input was pruned, or never saved.
        messages = self._contents.value(first.values["messages"]) if "messages" in first.values else None
        chat = messages if messages and is_message_list(messages) else ()
        message = next((each for each in chat if parse_message(each).role == USER), None)
        return "" if message is None else input_title({"messages": [message]}, self.mask)


def _unread(known: dict[str, tuple[str | None, Any]], wanted: dict[str, str | None]) -> list[Place]:
    return [
        Place(thread, "", checkpoint)
        for thread, checkpoint in wanted.items()
        if checkpoint and known.get(thread, (None,))[0] != checkpoint
    ]
