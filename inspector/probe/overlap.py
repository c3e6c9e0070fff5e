"""Recorded replies where the window's runs and a program's own share one process."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from langchain_core.runnables.config import var_child_runnable_config

from .recorded_replies import Replies, consult

# A program's run has its own in its config, since a variable set inside `stream` would reach the caller.
REPLIES_KEY = "__pregel_inspector_replies"

_replies: ContextVar[Replies] = ContextVar("replies")


@contextmanager
def replying_here(replies: Replies) -> Iterator[None]:
    """Only the model calls that this context makes pass through `replies`."""
    token = _replies.set(replies)
    try:
        yield
    finally:
        _replies.reset(token)


def _of_caller() -> Replies | None:
    config = var_child_runnable_config.get() or {}
    return _replies.get(None) or config.get("configurable", {}).get(REPLIES_KEY)


consult(_of_caller)
