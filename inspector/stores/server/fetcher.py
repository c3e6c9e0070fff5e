"""Keeps the answers to the latest few questions fresh, without making the asker wait."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from inspector.model.errors import UserError

T = TypeVar("T")

_MOST_WATCHED = 8
_POLL_SECONDS = 1.0
# A slow question is asked less often, so that a large server is not kept busy.
_REST_FACTOR = 5


@dataclass
class _Question:
    fetch: Callable[[], Any]
    answer: Any
    due: float = 0
    is_new: bool = True
    is_queued: bool = False
    problem: str | None = None


class Fetcher:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.blocking = True
        self._on_change = on_change
        self._questions: OrderedDict[Hashable, _Question] = OrderedDict()
        self._lock = threading.Lock()
        self._is_working = False

    @property
    def is_fetching(self) -> bool:
        with self._lock:
            return any(each.is_new for each in self._questions.values())

    @property
    def problem(self) -> str | None:
        with self._lock:
            return next((each.problem for each in reversed(self._questions.values()) if each.problem), None)

    def get(self, key: Hashable, fetch: Callable[[], T], meanwhile: T) -> T:
        with self._lock:
            question = self._questions.setdefault(key, _Question(fetch, meanwhile))
            self._questions.move_to_end(key)
            if len(self._questions) > _MOST_WATCHED:
                self._questions.popitem(last=False)
        if self.blocking:
            question.answer, question.is_new, question.problem = fetch(), False, None
        else:
            self.poll()
        answer: T = question.answer
        return answer

    def expire(self) -> None:
        """Something has changed on the server."""
        with self._lock:
            for question in self._questions.values():
                question.due = 0
        if not self.blocking:
            self.poll()

    def poll(self) -> None:
        """Asks again whatever is due. Nothing is fetched unless somebody calls this."""
        with self._lock:
            for question in self._questions.values():
                question.is_queued |= self.blocking or question.due <= time.monotonic()
            if self._is_working or not any(each.is_queued for each in self._questions.values()):
                return
            self._is_working = True
        if self.blocking:
            self._work()
        else:
            threading.Thread(target=self._work, name="server fetcher", daemon=True).start()

    def _work(self) -> None:
        while question := self._next():
            started, before = time.monotonic(), (question.answer, question.problem, question.is_new)
            try:
                question.answer, question.problem = question.fetch(), None
            except UserError as error:
                question.problem = str(error)
            except Exception as error:
                # If this thread died, nothing would be fetched again and old answers would stand.
                question.problem = f"The server's answer could not be read: {error!r}"
            with self._lock:
                question.is_new = False
                if question.due:
                    now = time.monotonic()
                    question.due = now + max(_POLL_SECONDS, (now - started) * _REST_FACTOR)
            if before != (question.answer, question.problem, False):
                self._on_change()

    def _next(self) -> _Question | None:
        """What has never been answered comes first, and then the latest."""
        with self._lock:
            queued = [each for each in reversed(self._questions.values()) if each.is_queued]
            question = min(queued, key=lambda each: not each.is_new, default=None)
            self._is_working = question is not None
            if question:
                # If it expires while it is being fetched, it stays due.
                question.is_queued, question.due = False, float("inf")
            return question
