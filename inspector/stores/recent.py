"""A cache that is bounded in bytes, so that memory levels off however long a thread is followed."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")
_ENTRY_BYTES = 300
# Even the largest stay for two steps, since every diff needs both.
_FEWEST_KEPT = 4


class Recent(Generic[T]):
    """The entries that were used last."""

    def __init__(self, most_bytes: int = 16 * 2**20) -> None:
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._room = most_bytes

    def get(self, key: Hashable) -> T | None:
        if (known := self._entries.get(key)) is None:
            return None
        self._entries.move_to_end(key)
        return known[0]

    def keep(self, key: Hashable, entry: T, size: int) -> T:
        self._room += self._entries.pop(key, (entry, 0))[1] - size - _ENTRY_BYTES
        self._entries[key] = entry, size + _ENTRY_BYTES
        while self._room < 0 and len(self._entries) > _FEWEST_KEPT:
            self._room += self._entries.popitem(last=False)[1][1]
        return entry
