"""Runs sync and async code from one thread at a time, on one event loop that outlasts the runs."""

import asyncio
import contextvars
from collections.abc import Awaitable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar

from .control import RunControl

T = TypeVar("T")


class Engine:
    def __init__(self) -> None:
        self._context: contextvars.Context | None = None

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        """Made once the project is imported, which may choose the kind, as psycopg needs on Windows.

        Async clients that users' modules create are bound to the first loop that uses them.
        """
        return asyncio.new_event_loop()

    def wait(self, work: Awaitable[T]) -> T:
        return self._loop.run_until_complete(self._start(work))

    def wait_stoppably(self, work: Awaitable[Any], control: RunControl) -> None:
        threads = ThreadPoolExecutor()
        self._loop.set_default_executor(threads)
        task = self._start(work)
        control.on_stop = lambda: self._loop.call_soon_threadsafe(task.cancel)
        try:
            while not task.done():
                # A node's `sys.exit` leaves the loop at once, but the run must still end in order.
                with suppress(SystemExit, KeyboardInterrupt):
                    self._loop.run_until_complete(asyncio.wait([task]))
            task.result()
        finally:
            # Cancelling leaves sync nodes running. Until they end the run has not, and the app may kill it.
            if control.stopping:
                self.wait(self._join(threads))

    @contextmanager
    def hold(self, manager: AbstractAsyncContextManager[T]) -> Iterator[T]:
        """Keeps an async context manager open. One task enters and leaves it, as cancel scopes demand."""
        entered: asyncio.Future[T] = self._loop.create_future()
        release = asyncio.Event()

        async def holding() -> None:
            async with manager as value:
                self._context = contextvars.copy_context()
                entered.set_result(value)
                await release.wait()

        task = self._start(holding())
        first: list[asyncio.Future[Any]] = [entered, task]
        self.wait(asyncio.wait(first, return_when=asyncio.FIRST_COMPLETED))
        try:
            if not entered.done():
                task.result()
            yield entered.result()
        finally:
            self._context = None
            release.set()
            self.wait(task)

    def _start(self, work: Awaitable[T]) -> asyncio.Task[T]:
        async def awaited() -> T:
            return await work

        context = self._context.copy() if self._context else contextvars.Context()
        for variable, value in contextvars.copy_context().items():
            if variable not in context:
                context.run(variable.set, value)
        return self._loop.create_task(awaited(), context=context)

    async def _join(self, threads: ThreadPoolExecutor) -> None:
        self._loop.set_default_executor(ThreadPoolExecutor())
        await asyncio.to_thread(threads.shutdown, cancel_futures=True)
