"""Collects garbage on the main thread only.

Python would do so on whichever thread happens to allocate, and freeing a widget on another crashes Qt.
"""

import gc
import time

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS, _LATE_SECONDS = 250, 0.265
_YOUNG_OBJECTS, _YOUNG_ROUNDS = 2000, 200


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._collect)
        self._rounds = 0
        self._last_tick, self._has_waited = time.monotonic(), False

    def start(self) -> None:
        gc.disable()
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        gc.enable()

    def _collect(self) -> None:
        last, self._last_tick = self._last_tick, time.monotonic()
        # After long work its picture is still to be drawn, so the collection waits for one more tick.
        self._has_waited = not self._has_waited and self._last_tick - last > _LATE_SECONDS
        if gc.get_count()[0] > _YOUNG_OBJECTS and not self._has_waited:
            # A full collection walks every step of the open thread, so it is rare.
            self._rounds += 1
            gc.collect(1 if self._rounds % _YOUNG_ROUNDS else 2)
