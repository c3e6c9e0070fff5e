"""A local socket, or a pipe on Windows, that lets in only those who have its one-time key."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener, answer_challenge, deliver_challenge
from typing import Any

from inspector.probe import wire


class Doorway:
    def __init__(self) -> None:
        self.key = os.urandom(32)
        # Given the key, `accept` would wait for each caller's proof, and a silent one would bar the rest.
        self._listener = Listener(backlog=16)
        self.address = str(self._listener.address)
        self._is_open = True

    def admit(self, serve: Callable[[wire.Connection], None]) -> None:
        """Until it is closed, serves each caller that has the key on a thread of its own."""
        with self._listener, suppress(OSError):
            while (connection := self._listener.accept()) and self._is_open:
                threading.Thread(
                    target=self._greet, args=(connection, serve), name="inspector link", daemon=True
                ).start()

    def close(self) -> None:
        """Those who are in stay."""
        self._is_open = False
        # Nothing else wakes a thread that waits in `accept`.
        with suppress(OSError):
            Client(self.address).close()

    def _greet(self, connection: Any, serve: Callable[[wire.Connection], None]) -> None:
        with connection, suppress(AuthenticationError, EOFError, OSError):
            deliver_challenge(connection, self.key)
            answer_challenge(connection, self.key)
            serve(connection)
