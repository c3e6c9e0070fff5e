"""Row numbers for things that a server names with ids."""

import threading
from collections.abc import Hashable


class Rows:
    """They rise in the order of first asking, and never change."""

    def __init__(self) -> None:
        self._rows: dict[Hashable, int] = {}
        self._keys: list[Hashable] = []
        self._lock = threading.Lock()

    def of(self, key: Hashable) -> int:
        with self._lock:
            if key not in self._rows:
                self._keys.append(key)
                self._rows[key] = len(self._keys)
            return self._rows[key]

    def key(self, row: int) -> Hashable:
        return self._keys[row - 1]
