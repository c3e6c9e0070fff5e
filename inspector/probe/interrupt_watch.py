"""Notes each task in which `interrupt()` raises. No callback sees one that the node catches."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from langgraph.config import get_config
from langgraph.errors import GraphInterrupt

from . import names

# A run that wants this has its notebook in its config. LangGraph shows and stores no key with this prefix.
NOTEBOOK_KEY = "__pregel_inspector_notebook"

_original = GraphInterrupt.__init__


def _noting(self: GraphInterrupt, interrupts: Sequence[Any] = ()) -> None:
    _original(self, interrupts)
    with suppress(RuntimeError, KeyError):
        if interrupts:
            configurable = get_config()["configurable"]
            configurable[NOTEBOOK_KEY].tasks[configurable[names.TASK_ID_KEY]].interrupted = True


GraphInterrupt.__init__ = _noting  # type: ignore[method-assign]
