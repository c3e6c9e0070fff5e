"""A conversation's messages come again with every call, and what is worked out from each can be kept."""

import copy
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

from langchain_core.messages import BaseMessage

T = TypeVar("T")


class MessageMemo(Generic[T]):
    """An answer goes when its message does, so that a long run's memory levels off."""

    def __init__(self, work_out: Callable[[BaseMessage], T]) -> None:
        self._work_out = work_out
        # By identity, since messages cannot be hashed. Each has a copy of its fields, which code may change.
        self._known: dict[int, tuple[weakref.ref[BaseMessage], dict[str, Any], T]] = {}

    def __call__(self, message: BaseMessage) -> T:
        key, known, fields = id(message), self._known, vars(message)
        try:
            if (entry := known.get(key)) and entry[1] == fields:
                return entry[2]
        except Exception:  # A field may hold anything, such as an array, which refuses `==`.
            return self._work_out(message)
        answer = self._work_out(message)
        if fields.get("artifact") is None:
            with suppress(Exception):
                known[key] = (
                    weakref.ref(message, lambda _: known.pop(key, None)),
                    copy.deepcopy(fields),
                    answer,
                )
        return answer
