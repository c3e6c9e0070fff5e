"""Sends events in batches, so that a fast run is not slowed by its reporting."""

import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import replace

from . import wire
from .protocol import Event, Reply, Run, RunStarted, StepReached, Tokens

_BATCH_SECONDS = 0.015
# The app handles a batch in one go, and must not stall on it.
_LARGEST_BATCH = 500
_LARGEST_BACKLOG = 20_000
# The app must know that a run has written something, even if its first node kills the process.
# At a watched step the run waits for the answer.
_URGENT = (Reply, RunStarted, StepReached)

# A program that is watched tells of each run that it starts itself, with its graph's name.
Message = Event | tuple[str, Run]


class Outbox:
    def __init__(self, connection: wire.Connection) -> None:
        self._connection = connection
        self._events: deque[Message] = deque()
        self._is_open = True
        self._waiting = threading.Event()
        self._sending = threading.Lock()
        self._sender = threading.Thread(target=self._keep_sending, name="inspector outbox", daemon=True)
        self._sender.start()

    def send(self, event: Event) -> None:
        self._events.append(event)
        if isinstance(event, _URGENT) or len(self._events) >= _LARGEST_BACKLOG:
            self._flush()
        elif not self._waiting.is_set():
            self._waiting.set()

    def post(self, event: Message) -> None:
        """Never waits for the app. One that has fallen far behind misses the details."""
        if len(self._events) < _LARGEST_BACKLOG or isinstance(event, Reply | StepReached | tuple):
            self._events.append(event)
            self._waiting.set()

    def close(self, patience: float) -> None:
        """Gives the app that long to take what is left."""
        self._is_open = False
        self._waiting.set()
        self._sender.join(patience)

    def _keep_sending(self) -> None:
        while self._is_open and self._waiting.wait():
            self._waiting.clear()
            self._flush()
            time.sleep(_BATCH_SECONDS)
        self._flush()

    def _flush(self) -> None:
        # If the app is gone, the reading thread ends this process.
        with self._sending, suppress(OSError):
            batch = _join_tokens([self._events.popleft() for _ in range(len(self._events))])
            for start in range(0, len(batch), _LARGEST_BATCH):
                self._connection.send_bytes(wire.dumps(batch[start : start + _LARGEST_BATCH]).encode())


def _join_tokens(events: list[Message]) -> list[Message]:
    """One event for each reply, in the place of its first piece."""
    pieces: dict[str, list[Tokens]] = {}
    kept: list[Message] = []
    for event in events:
        if isinstance(event, Tokens):
            pieces.setdefault(event.message, []).append(event)
            if len(pieces[event.message]) > 1:
                continue
        kept.append(event)
    return [_joined(pieces[event.message]) if isinstance(event, Tokens) else event for event in kept]


def _joined(pieces: list[Tokens]) -> Tokens:
    return replace(
        pieces[0],
        text="".join(piece.text for piece in pieces),
        reasoning="".join(piece.reasoning for piece in pieces),
        tool_calls=tuple(call for piece in pieces for call in piece.tool_calls),
        count=len(pieces),
    )
