"""Stores what calls were given and gave back. Each message is stored once, however many prompts hold it."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.prompt_values import ChatPromptValue

from .journal import Journal
from .message_memo import MessageMemo
from .stand_ins import LenientSerializer
from .tables import MESSAGE_ROW

_DEEPEST = 4
_LARGEST = 4 * 2**20


class CallValues:
    def __init__(self, journal: Journal, secrets: Sequence[str]) -> None:
        self._journal = journal
        self._secrets = [secret.encode(errors="replace") for secret in sorted(secrets, key=len, reverse=True)]
        self._row_of = MessageMemo(self._add)

    def add(self, value: Any) -> int:
        """At once, since the code may go on to change it."""
        with self._journal.transaction():
            return self._add(self._with_rows(value, 0))

    def _with_rows(self, value: Any, depth: int) -> Any:
        if isinstance(value, BaseMessage):
            return {MESSAGE_ROW: self._row_of(value)}
        if isinstance(value, ChatPromptValue):
            value = value.messages
        if depth < _DEEPEST and type(value) is dict:
            return {key: self._with_rows(item, depth + 1) for key, item in value.items()}
        if depth < _DEEPEST and type(value) in (list, tuple):
            return [self._with_rows(item, depth + 1) for item in value]
        return value

    def _add(self, value: Any) -> int:
        serde = LenientSerializer(self._journal.serde)
        kind, data = serde.dumps_typed(value)
        if len(data) > _LARGEST and not isinstance(value, BaseMessage):
            kind, data = serde.dumps_typed(f"<not recorded: {len(data):,} bytes>")
        for secret in self._secrets:
            # msgpack gives each string's length, so the stand-in must be as long.
            data = data.replace(secret, b"*" * len(secret))
        return self._journal.blobs.add_once((kind, data))
