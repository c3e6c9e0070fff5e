"""What is known of a run from its events, before it has been saved."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property

from inspector.debugger.changes import Change
from inspector.model.messages import ChatMessage, streamed_message
from inspector.model.observed import Move
from inspector.probe.description import Failure, is_within
from inspector.probe.protocol import (
    CheckpointSaved,
    Event,
    ReplyEnded,
    RunEnded,
    TaskEnded,
    TaskStarted,
    Tokens,
)

_MOST_REPLIES = 200
_FIRST_EVENTS = 5


@dataclass
class StreamedReply:
    id: str
    task: str
    node: str
    text: str = ""
    reasoning: str = ""
    tool_calls: dict[int, tuple[str, str]] = field(default_factory=dict)
    # Its id in the state, once it is complete.
    final_id: str | None = None
    # Its step has been saved, so the state has it if it ever will.
    is_settled: bool = False

    @cached_property
    def message(self) -> ChatMessage:
        message = streamed_message(
            self.id, self.node, self.text, self.reasoning, list(self.tool_calls.values())
        )
        return replace(message, streaming=self.final_id is None)

    def extend(self, tokens: Tokens) -> None:
        self.text += tokens.text
        self.reasoning += tokens.reasoning
        for index, name, arguments in tokens.tool_calls:
            known_name, known_arguments = self.tool_calls.get(index, ("", ""))
            self.tool_calls[index] = known_name + name, known_arguments + arguments
        self.__dict__.pop("message", None)

    def end(self, final_id: str) -> None:
        self.final_id = final_id
        self.__dict__.pop("message", None)


@dataclass(frozen=True)
class WatchHit:
    text: str
    title: str
    branch: int
    position: int


@dataclass(eq=False)
class LiveRun:
    graph: str
    thread: str
    lock: ExitStack
    # It runs in a store or on a server, and the workspace has nothing of it.
    is_outside: bool = False
    request: int = 0
    # None until the probe has accepted the run.
    branch: int | None = None
    end: RunEnded | None = None
    # Why it never started, and so changed nothing, or why its end could not be saved.
    refusal: Failure | None = None
    is_stopping: bool = False
    # The watchpoints that fired at the latest step at which any did.
    hits: tuple[WatchHit, ...] = ()
    replies: dict[str, StreamedReply] = field(default_factory=dict)
    moves: dict[Move, None] = field(default_factory=dict)
    _tasks: dict[str, str] = field(default_factory=dict)
    _events: int = 0

    @property
    def is_active(self) -> bool:
        return self.end is None and self.refusal is None

    @property
    def is_programs(self) -> bool:
        """A watched program started it, and only that program can steer it."""
        return self.request < 0

    @property
    def is_under_way(self) -> bool:
        """It has got past its first task's start, which is shown without delay."""
        return self._events > _FIRST_EVENTS

    @property
    def running(self) -> Counter[str]:
        """How many tasks each node has under way."""
        return Counter(self._tasks.values() if self.is_active else ())

    def take(self, event: Event) -> Change:
        self._events += 1
        if isinstance(event, Tokens):
            if event.message not in self.replies:
                self.replies[event.message] = StreamedReply(event.message, event.task, event.node)
            self.replies[event.message].extend(event)
            return Change.TOKENS
        if isinstance(event, ReplyEnded) and event.message in self.replies:
            self.replies[event.message].end(event.final_id)
            return Change.TOKENS
        if isinstance(event, TaskStarted):
            self._tasks[event.task] = event.node
            self.moves[event.node, event.caller, None] = None
        elif isinstance(event, TaskEnded):
            self._tasks.pop(event.task, None)
        elif isinstance(event, CheckpointSaved):
            self._settle(event.owner)
        return Change.RUN

    def finish(self, end: RunEnded) -> None:
        self.end = end
        for reply in self.replies.values():
            if reply.final_id is None:
                reply.end("")

    def _settle(self, owner: str) -> None:
        for reply in self.replies.values():
            if reply.task not in self._tasks and (not owner or is_within(reply.node, owner)):
                reply.is_settled = True
        for old in [reply.id for reply in self.replies.values() if reply.is_settled][:-_MOST_REPLIES]:
            del self.replies[old]
