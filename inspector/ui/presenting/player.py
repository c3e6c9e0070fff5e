"""Plays the cursor's branch: each step's replies stream again, and then it stays long enough to be read."""

import time
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from inspector.debugger.slides import Reply
from inspector.model.cards import Card, so_far
from inspector.ui.link import Link

SPEEDS = (0.5, 1.0, 1.5, 2.0, 4.0, 8.0)
_FRAME_MS = 40
# A reply that was quicker cannot be seen to stream, and nobody wants to sit through a slower one.
_SHORTEST_REPLY, _LONGEST_REPLIES = 0.8, 15.0
_SHORTEST_HOLD, _LONGEST_HOLD = 2.0, 8.0
_CHARACTERS_READ_PER_SECOND = 60


class Player(QObject):
    # It has started, stopped or changed its speed, or more of a reply has arrived.
    changed = Signal()

    def __init__(self, link: Link, parent: QObject) -> None:
        super().__init__(parent)
        self._debugger = link.debugger
        self.speed = 1.0
        self._replies: list[Reply] = []
        self._streaming_seconds = self._hold_seconds = 0.0
        # Since the step was cued, at the recording's own speed.
        self._clock = self._last_tick = 0.0
        self._is_cued = False
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._tick)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def cue(self, replies: list[Reply], characters: int) -> None:
        """The cursor has reached a step, which has this much to read."""
        seen = [replace(each, seconds=max(each.seconds, _SHORTEST_REPLY)) for each in replies]
        whole = max((each.start + each.seconds for each in seen), default=0)
        squeeze = min(1, _LONGEST_REPLIES / whole) if whole else 1
        self._replies = [Reply(each.card, each.start * squeeze, each.seconds * squeeze) for each in seen]
        self._streaming_seconds = whole * squeeze
        self._hold_seconds = min(_SHORTEST_HOLD + characters / _CHARACTERS_READ_PER_SECOND, _LONGEST_HOLD)
        self._clock = 0 if self.is_playing else self._streaming_seconds
        self._is_cued = True

    def streaming(self) -> list[Card]:
        """The replies as far as they have come, until the last has ended."""
        if self._clock >= self._streaming_seconds:
            return []
        begun = (each for each in self._replies if each.start <= self._clock)
        return [so_far(each.card, min((self._clock - each.start) / each.seconds, 1)) for each in begun]

    def toggle(self) -> None:
        """From the head, it starts again at the beginning."""
        cursor = self._debugger.cursor
        if self.is_playing:
            self.pause()
        elif cursor.step:
            self._last_tick = time.monotonic()
            self._timer.start()
            if cursor.at_head and self._clock >= self._streaming_seconds and not self._is_live():
                self._go(0)
            self.changed.emit()

    def pause(self) -> None:
        self._timer.stop()
        self.changed.emit()

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + by, 0), len(SPEEDS) - 1)]
        self.changed.emit()

    def next_speed(self) -> None:
        self.change_speed(1 if self.speed < SPEEDS[-1] else -len(SPEEDS))

    def _is_live(self) -> bool:
        return bool((run := self._debugger.watched_run) and run.is_active)

    def _go(self, position: int) -> None:
        cursor = self._debugger.cursor
        before = cursor.position
        cursor.go_to(position)
        self._is_cued = cursor.position == before

    def _tick(self) -> None:
        now, cursor = time.monotonic(), self._debugger.cursor
        was_streaming = self._clock < self._streaming_seconds
        self._clock += (now - self._last_tick) * self.speed
        self._last_tick = now
        if not self._is_cued:
            return
        if was_streaming:
            self.changed.emit()
        elif cursor.at_head:
            # From here a live run is followed as it goes, with its own tokens.
            self.pause()
        elif self._clock >= self._streaming_seconds + self._hold_seconds:
            self._go(cursor.position + 1)
