"""What nodes write to the `custom` stream."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from langgraph.config import get_config

from . import names
from .display import packed
from .protocol import Custom


def custom_event(value: Any) -> Custom:
    """Of the node in whose context it is called."""
    namespace = ""
    with suppress(RuntimeError):
        namespace = get_config()["configurable"]["checkpoint_ns"]
    return Custom(names.owner_of(namespace), packed(value))


@dataclass(frozen=True)
class OverheardWriter:
    writer: Callable[[Any], None]
    listener: Callable[[Any], None]

    def __call__(self, value: Any) -> None:
        self.listener(value)
        self.writer(value)
