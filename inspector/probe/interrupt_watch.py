"""Notes each task in which `interrupt()` raises. No callback sees one that the node catches."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from langgraph.config import get_config
from langgraph.errors import GraphInterrupt

from . import names
from .notebook import Notebook


@contextmanager
def watching_interrupts(notebook: Notebook) -> Iterator[None]:
    original = GraphInterrupt.__init__

    def noting(self: GraphInterrupt, interrupts: Sequence[Any] = ()) -> None:
        original(self, interrupts)
        with suppress(RuntimeError, KeyError):
            if interrupts:
                notebook.tasks[get_config()["configurable"][names.TASK_ID_KEY]].interrupted = True

    GraphInterrupt.__init__ = noting  # type: ignore[method-assign]
    try:
        yield
    finally:
        GraphInterrupt.__init__ = original  # type: ignore[method-assign]
