"""Has the system end a probe when the app ends.

A probe also watches for that itself, but cannot while a node holds the interpreter in one long call into C.
"""

import os
import signal
import sys


class Lifeline:
    """A pipe that only the app can write to. Only Linux can turn its closing into a kill."""

    def __init__(self) -> None:
        self._ends = os.pipe() if sys.platform == "linux" else ()
        self.inherited = self._ends[:1]

    def tie_to(self, group: int) -> None:
        if sys.platform == "linux":
            import fcntl

            for end in self.inherited:
                fcntl.fcntl(end, fcntl.F_SETOWN, -group)
                fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)

    def close(self) -> None:
        for end in self._ends:
            os.close(end)
