"""The messages at the cursor, each with the node that produced it, then the replies that are streaming."""

import time
from dataclasses import dataclass, replace

from inspector.debugger.cursor import Cursor
from inspector.debugger.live_run import LiveRun
from inspector.debugger.reading import label_of
from inspector.model.history import Step
from inspector.model.messages import ChatMessage, is_message, is_message_list, parse_message
from inspector.model.path import BranchPath
from inspector.model.values import Value
from inspector.probe.description import START

_ATTRIBUTION_SECONDS = 0.004
_MOST_PARSED = 50_000


@dataclass(frozen=True)
class Transcript:
    messages: list[ChatMessage]
    # The key of the step's own state that the first messages are in, if they can be edited there.
    key: str | None = None
    values: tuple[Value, ...] = ()
    # Older steps are still being read to find who wrote what.
    is_partial: bool = False


class Conversation:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._path: BranchPath | None = None
        self._authors: dict[str, str] = {}
        self._read_up_to = 0
        # By the identity of the value, which is held so that its identity stays its own.
        self._parsed: dict[int, tuple[Value, ChatMessage]] = {}

    def at(self, path: BranchPath | None, step: Step | None, run: LiveRun | None) -> Transcript:
        key, holder = None, step
        values: list[Value] = []
        while path and holder and not key:
            key, values = self._messages_in(holder)
            holder = holder if key else path.history.find(holder.host_checkpoint)
        is_partial = bool(path and key and not self._attribute(path, key))
        messages = [self._message(value) for value in values]
        if run and run.replies:
            saved = {message.id for message in messages[-len(run.replies) * 4 - 50 :]}
            unsaved = (reply for reply in run.replies.values() if not (key and reply.is_settled))
            messages += [
                reply.message for reply in unsaved if reply.final_id is None or reply.final_id not in saved
            ]
        own_key = label_of(key) if key and holder is step else None
        return Transcript(messages, own_key, tuple(values), is_partial)

    def _messages_in(self, step: Step) -> tuple[str | None, list[Value]]:
        state = self._cursor.store.state(step)
        for key in sorted(state, key=lambda key: key != "messages"):
            if is_message_list(state[key]):
                return key, state[key]
        return None, []

    def _message(self, value: Value) -> ChatMessage:
        message = self._parsed[id(value)][1] if id(value) in self._parsed else parse_message(value)
        if (author := self._authors.get(message.id or "", "")) != message.node:
            message = replace(message, node=author)
        elif id(value) in self._parsed:
            return message
        if len(self._parsed) > _MOST_PARSED:
            self._parsed.clear()
        self._parsed[id(value)] = value, message
        return message

    def _attribute(self, path: BranchPath, key: str) -> bool:
        """Reads on for a moment, and tells whether it has finished. A message's first writer made it."""
        if path is not self._path:
            self._path, self._authors, self._read_up_to = path, {}, 0
        deadline = time.monotonic() + _ATTRIBUTION_SECONDS
        while self._read_up_to < len(path.steps) and time.monotonic() < deadline:
            step = path.steps[self._read_up_to]
            written = [("", self._cursor.store.state(step)[key])] if key in step.edited else []
            for task in path.history.producers(step):
                if key in task.keys and not task.is_graph:
                    author = "" if task.node.endswith(START) else task.node
                    written += [
                        (author, value) for name, value in self._cursor.store.writes(task) if name == key
                    ]
            for author, value in written:
                for message in value if isinstance(value, list) else [value]:
                    if (
                        isinstance(message, dict)
                        and is_message(message)
                        and isinstance(message.get("id"), str)
                    ):
                        self._authors.setdefault(message["id"], author)
            self._read_up_to += 1
        return self._read_up_to >= len(path.steps)
