"""A conversation's messages come again with every call, and what is worked out from each can be kept."""

import weakref
from collections.abc import Callable
from typing import Generic, TypeVar

from langchain_core.messages import BaseMessage

T = TypeVar("T")


class MessageMemo(Generic[T]):
    """An answer goes when its message does, so that a long run's memory levels off."""

    def __init__(self, work_out: Callable[[BaseMessage], T]) -> None:
        self._work_out = work_out
        # By identity, since messages cannot be hashed.
        self._known: dict[int, tuple[weakref.ref[BaseMessage], str, T]] = {}

    def __call__(self, message: BaseMessage) -> T:
        key, known = id(message), self._known
        if (entry := known.get(key)) and entry[1] is message.content:
            return entry[2]
        answer = self._work_out(message)
        # Content blocks and tool calls can be changed in place unseen.
        if isinstance(message.content, str) and not getattr(message, "tool_calls", None):
            known[key] = weakref.ref(message, lambda _: known.pop(key, None)), message.content, answer
        return answer
