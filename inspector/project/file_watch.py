"""Notices that one of a project's files has been saved."""

import os
import threading
from collections.abc import Callable, Iterable

# Editors save in several steps.
_QUIET_MS, _LONGEST_BURST_MS = 20, 300


class FileWatch:
    """Watches only the folders of the given files, never a whole tree, which may hold an environment."""

    def __init__(self, files: Iterable[str], on_save: Callable[[], None], *, any_module: bool) -> None:
        """`on_save` is called on another thread. With `any_module`, any .py file in those folders counts."""
        self.files = frozenset(map(os.path.abspath, files))
        self.any_module = any_module
        self._on_save = on_save
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="file watch", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        from watchfiles import watch

        # A linked file is saved where it really is, and macOS reports only real paths.
        files = self.files.union(map(os.path.realpath, self.files))

        def matters(_: object, path: str) -> bool:
            return path in files or (self.any_module and path.endswith(".py"))

        if folders := [each for each in set(map(os.path.dirname, files)) if os.path.isdir(each)]:
            options = {"step": _QUIET_MS, "debounce": _LONGEST_BURST_MS, "recursive": False}
            for _ in watch(*folders, watch_filter=matters, stop_event=self._closed, **options):  # type: ignore[arg-type]
                self._on_save()
