"""One process at a time may run a thread. The system frees a lock however its process ends."""

import hashlib
from contextlib import ExitStack
from pathlib import Path

from inspector.model.errors import UserError

# Another process may hold the lock for an instant, only to see whether it is held.
_PATIENCE = 0.2


class ThreadLocks:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def acquire(self, graph: str, thread: str, patience: float = _PATIENCE) -> ExitStack:
        """Closing the result frees the lock."""
        from filelock import FileLock, Timeout

        name = hashlib.sha256(ascii((graph, thread)).encode()).hexdigest()[:24]
        held = ExitStack()
        try:
            lock = FileLock(self._folder / name, thread_local=False, mode=0o600)
            held.enter_context(lock.acquire(timeout=patience, poll_interval=0.01))
        except Timeout:
            raise UserError(f"The thread {thread} is already running, here or in another process.") from None
        return held

    def is_held(self, graph: str, thread: str) -> bool:
        try:
            self.acquire(graph, thread, patience=0).close()
        except UserError:
            return True
        return False
