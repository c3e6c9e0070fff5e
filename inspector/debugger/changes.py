"""How the debugger tells its observers what to look at again."""

from collections.abc import Callable
from enum import Flag, auto


class Change(Flag):
    GRAPH = auto()
    THREADS = auto()
    # The selected thread, branch or step, or what is recorded there.
    CURSOR = auto()
    RUN = auto()
    TOKENS = auto()
    LOG = auto()
    PREFERENCES = auto()
    MASK = auto()
    FINDINGS = auto()


Notify = Callable[[Change], None]
