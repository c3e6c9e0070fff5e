"""Joins the debugger to Qt's event loop. Panels meet only here, and never call each other."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from inspector.debugger import abilities as can
from inspector.debugger.changes import Change
from inspector.debugger.debugger import Debugger
from inspector.model.diff import ValuePath, format_path
from inspector.model.errors import UserError
from inspector.ui.waker import Waker

_FRAME_SECONDS = 0.033
_POLL_MS = 1000


@dataclass
class _Watcher:
    widget: QWidget | None
    changes: Change
    refresh: Callable[[], None]
    is_stale: bool = True


class Link(QObject):
    notice = Signal(str)
    # A text, and what opens its subject. Unlike a notice, it outlasts the next command.
    alert = Signal(str, object)
    informed = Signal(str, str, object)
    node_selected = Signal(object)
    # A path into the state at the cursor, to be shown in the State tab.
    value_requested = Signal(object)
    blame_requested = Signal()
    watchpoints_requested = Signal()
    # A path into the state at the cursor, or () for no value in particular.
    edit_requested = Signal(object)
    removal_requested = Signal(object)
    answer_again_requested = Signal(object)
    interrupt_chosen = Signal(object)
    replay_requested = Signal()
    settings_requested = Signal()
    environment_requested = Signal()
    input_requested = Signal()
    inputs_requested = Signal()
    trial_requested = Signal()
    # Two activities, or None to go back to the cursor's.
    comparison_changed = Signal(object)
    # A topology with the coverage of a list of inputs, or None to go back to the cursor's thread.
    coverage_changed = Signal(object)
    shown_value_changed = Signal()

    def __init__(self, debugger: Debugger, parent: QObject) -> None:
        super().__init__(parent)
        self.debugger = debugger
        # The path that the State tab explains.
        self.shown_value: ValuePath = ()
        self._watchers: list[_Watcher] = []
        self._changes: set[Change] = set()
        self._is_awake = False
        self._is_open = True
        self._next_frame = 0.0
        self._frame = QTimer(self, singleShot=True)
        self._frame.timeout.connect(self.flush)
        self._pump = QTimer(self, singleShot=True)
        self._pump.timeout.connect(self._handle_events)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(lambda: self.attempt(debugger.poll))
        self._poll.start()
        # Going through a timer lets input and painting in between two batches.
        self._waker = Waker(self._pump.start, self)
        debugger.observers.append(self.invalidate)
        debugger.on_wake(self._wake)
        self._wake()

    def watch(self, widget: QWidget | None, changes: Change, refresh: Callable[[], None]) -> None:
        """Calls `refresh` once for any number of changes, and only while `widget`, if given, is shown."""
        self._watchers.append(_Watcher(widget, changes, refresh))
        if widget:
            widget.installEventFilter(self)
        self._schedule()

    def invalidate(self, change: Change) -> None:
        # Each event of a run comes here, so watchers are told only once a frame.
        self._changes.add(change)
        self._schedule()

    def attempt(self, action: Callable[[], object]) -> bool:
        """Shows a mistake in place of raising it."""
        try:
            action()
        except UserError as error:
            self.notice.emit(str(error))
            return False
        return True

    def inform(self, text: str, action_caption: str = "", action: Callable[[], object] | None = None) -> None:
        """For a moment, and with a button if there is an `action`. No text withdraws the last."""
        self.informed.emit(text, action_caption, action and partial(self.attempt, action))

    def show_value(self, path: ValuePath) -> None:
        if path != self.shown_value:
            self.shown_value = path
            self.shown_value_changed.emit()

    def replay_turn(self) -> None:
        cursor = self.debugger.cursor
        if cursor.path and can.fork(self.debugger):
            cursor.go_to(cursor.path.turn_start(cursor.position))
            self.replay_requested.emit()

    def watch_value(self, path: ValuePath) -> None:
        if path and self.attempt(lambda: self.debugger.watchpoints.add(format_path(path))):
            self.watchpoints_requested.emit()

    def flush(self) -> None:
        started = time.monotonic()
        for watcher in self._watchers:
            self._mark_stale()
            if self._is_open and watcher.is_stale and (watcher.widget is None or watcher.widget.isVisible()):
                watcher.is_stale = False
                self.attempt(watcher.refresh)
        # A run has only so many cores, so drawing takes a small share of the time.
        self._next_frame = time.monotonic() + max(_FRAME_SECONDS, 5 * (time.monotonic() - started))

    def close(self) -> None:
        self._is_open = False
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.debugger.close()
        self._waker.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._schedule()
        return False

    def _mark_stale(self) -> None:
        while self._changes:
            change = self._changes.pop()
            for watcher in self._watchers:
                watcher.is_stale = watcher.is_stale or bool(watcher.changes & change)

    def _schedule(self) -> None:
        is_busy = any(run.is_under_way for run in self.debugger.runs.active)
        delay = max(0, int((self._next_frame - time.monotonic()) * 1000)) if is_busy else 0
        if not self._frame.isActive() or not delay:
            self._frame.start(min(delay, 200))

    def _wake(self) -> None:
        if not self._is_awake:
            self._is_awake = True
            self._waker.wake()

    def _handle_events(self) -> None:
        self._is_awake = False
        if self._is_open:
            self.attempt(self.debugger.pump)
