"""Long work as a generator that yields often, so that a window can do it in slices and cancel it."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")
Work = Generator[None, None, T]

WAIT_SECONDS = 0.005


def finish(work: Work[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result


def in_background(compute: Callable[[], T]) -> Work[T]:
    """On another thread, so `compute` must touch no store and no widget. Cancelling drops its result."""
    pool = ThreadPoolExecutor(1, "work")
    future = pool.submit(compute)
    pool.shutdown(wait=False)
    while wait([future], WAIT_SECONDS).not_done:
        yield
    return future.result()
