"""What a rule keeps about each call, which must not grow for as long as a thread does."""

from collections import OrderedDict
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

CAPACITY = 10_000


class Recent(OrderedDict[K, V]):
    """Drops its oldest entry when it is full."""

    def __setitem__(self, key: K, value: V) -> None:
        super().__setitem__(key, value)
        if len(self) > CAPACITY:
            self.popitem(last=False)
