"""Lets any thread wake the event loop without touching a Qt object, which may be deleted under it."""

import socket
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, QSocketNotifier


class Waker:
    def __init__(self, on_wake: Callable[[], None], parent: QObject) -> None:
        self._on_wake = on_wake
        self._heard, self._rung = socket.socketpair()
        self._rung.setblocking(False)
        self._heard.setblocking(False)
        self._notifier = QSocketNotifier(self._heard.fileno(), QSocketNotifier.Type.Read, parent)
        self._notifier.activated.connect(lambda *_: self._answer())

    def wake(self) -> None:
        # A full socket already has the loop's attention, and a closed one has no listener.
        with suppress(OSError):
            self._rung.send(b"!")

    def close(self) -> None:
        self._notifier.setEnabled(False)
        self._rung.close()
        self._heard.close()

    def _answer(self) -> None:
        with suppress(OSError):
            self._heard.recv(4096)
        self._on_wake()
