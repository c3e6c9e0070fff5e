"""Has a sync loop save on the thread that asks. LangGraph would hand each save to a pool, and wait for it.

A local commit takes less time than that handover. Either way, a step's writes are saved before its
checkpoint, as an async loop has it anyway.
"""

import weakref
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import Any

from langgraph.pregel._loop import PregelLoop, SyncPregelLoop

# In the loop's own pool, a finished task's save would wait behind every task that has yet to start.
_savers = ThreadPoolExecutor(1, "inspector saver")


def save_inline(loop: PregelLoop) -> None:
    if isinstance(loop, SyncPregelLoop):
        loop.submit = _Submitter(loop).submit  # type: ignore[assignment]


class _Submitter:
    """LangGraph demands a bound method."""

    def __init__(self, loop: PregelLoop) -> None:
        self._to_pool: Callable[..., Future[Any]] = loop.submit
        self._loop: PregelLoop = weakref.proxy(loop)
        self._unsaved: list[Future[Any]] = []

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        if work == self._loop._checkpointer_put_after_previous:
            unsaved, self._unsaved = self._unsaved, []
            if unsaved:
                wait(unsaved)
        elif work != self._loop.checkpointer_put_writes:
            return self._to_pool(work, *arguments, **options)
        elif len(getattr(self._loop, "tasks", ())) > 1:
            # Held up, parallel tasks end one by one, and at each end LangGraph looks over all the others.
            self._unsaved.append(queued := _savers.submit(copy_context().run, work, *arguments))
            # The loop waits for what its pool has, and ends with the errors that it has seen.
            return self._to_pool(queued.result)
        return self._call(work, arguments)

    def _call(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> Future[Any]:
        saved: Future[Any] = Future()
        try:
            saved.set_result(work(*arguments))
        except Exception as error:
            saved.set_exception(error)
            return self._to_pool(saved.result)
        return saved
