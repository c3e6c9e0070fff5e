"""Follows one of a server's runs to its end, through dropped connections."""

import queue
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from inspector.model.errors import UserError
from inspector.probe.protocol import CheckpointSaved, Event, TaskStarted, Tokens
from inspector.stores.server.connection import Connection, Json, Unreachable
from inspector.stores.server.mirror import Mirror
from inspector.stores.server.translating import Translator

_FROM_THE_START = "-1"
_BEAT_SECONDS = 0.05
_RETRY_SECONDS = 0.5
_PATIENCE_SECONDS = 60

# The history makes up for events that a run of somebody else's did not keep.
warnings.filterwarnings("ignore", "Reconnecting without a Last-Event-ID")


@dataclass
class Control:
    send: Callable[[Event], None]
    stopping: threading.Event = field(default_factory=threading.Event)
    # The runner has closed. The run goes on, on the server.
    abandoned: threading.Event = field(default_factory=threading.Event)


class Follower:
    def __init__(
        self, connection: Connection, mirror: Mirror, run: str, control: Control, limit: int | None
    ) -> None:
        self._connection = connection
        self._mirror = mirror
        self._run = run
        self._control = control
        self._limit = limit
        self._translator = Translator()
        self._parts: queue.SimpleQueue[tuple[str, Json]] = queue.SimpleQueue()
        self._stream_ended = threading.Event()
        self._done = threading.Event()
        self._held: list[Event] = []
        self._is_over_limit = self._is_cancelled = False
        self._last_step = max(mirror.timeline.steps, default=0) if mirror.timeline else 0

    def follow(self) -> None:
        """Returns when the mirror has all that the run saved."""
        threading.Thread(target=self._read, name="server stream", daemon=True).start()
        heard = synced = time.monotonic()
        try:
            while not self._control.abandoned.is_set():
                has_ended = self._stream_ended.is_set()
                self._take_parts()
                try:
                    self._cancel_if_asked()
                    is_due = time.monotonic() - synced > (_BEAT_SECONDS if has_ended else 2 * _RETRY_SECONDS)
                    if is_due or any(not isinstance(each, Tokens) for each in self._held):
                        self._sync()
                        heard = synced = time.monotonic()
                    self._send_held()
                    if has_ended and self._has_settled():
                        # The run may have ended between the reading of its checkpoints and of its status.
                        self._sync()
                        self._send_held()
                        return
                except Unreachable as error:
                    if self._control.stopping.is_set() or time.monotonic() - heard > _PATIENCE_SECONDS:
                        raise UserError(f"{error} The run may still be going on there.") from None
                    self._control.abandoned.wait(_RETRY_SECONDS)
        finally:
            self._done.set()

    def _has_settled(self) -> bool:
        """A cancelled run has its status before its worker has let go of the thread."""
        active = [run.id for run in self._mirror.runs.values() if run.is_active]
        return self._run not in active and (bool(active) or self._mirror.record.get("status") != "busy")

    def _take_parts(self) -> None:
        with suppress(queue.Empty):
            parts = [self._parts.get(timeout=_BEAT_SECONDS)]
            parts += [self._parts.get_nowait() for _ in range(self._parts.qsize())]
            for event in (event for part in parts for event in self._translator.translate(*part)):
                self._held.append(event)
                if isinstance(event, TaskStarted) and self._limit is not None:
                    self._is_over_limit |= self._translator.steps >= self._limit

    def _cancel_if_asked(self) -> None:
        """`recursion_limit` would be exact, but graphs can read it, and it ignores the steps of subgraphs."""
        if self._is_cancelled or not (self._is_over_limit or self._control.stopping.is_set()):
            return
        if self._is_over_limit:
            self._mirror.stopped_at_limit.add(self._run)
        try:
            with self._connection.client() as client:
                client.runs.cancel(self._mirror.id, self._run)
        except Unreachable:
            raise
        except UserError:
            self._sync()
            if (run := self._mirror.runs.get(self._run)) and run.is_active:
                raise
        self._is_cancelled = True

    def _sync(self) -> None:
        """Events wait for this, so that whoever hears of a checkpoint finds it in the history."""
        timeline = self._mirror.sync(force=True)
        self._mirror.seen_head = timeline.head
        new = [step for row, step in timeline.steps.items() if row > self._last_step]
        self._last_step = max(timeline.steps, default=0)
        if (run := self._mirror.runs.get(self._run)) and not run.has_checkpoint_events:
            self._held += [CheckpointSaved(step.id, step.owner, step.number) for step in new]

    def _send_held(self) -> None:
        held, self._held = self._held, []
        for event in held:
            self._control.send(event)

    def _read(self) -> None:
        """The SDK reconnects five times by itself, but only once it has had an answer."""
        last, latest = _FROM_THE_START, 0
        while not self._done.is_set():
            try:
                with self._connection.client() as client:
                    for part in client.runs.join_stream(self._mirror.id, self._run, last_event_id=last):
                        if self._done.is_set():
                            break
                        # What is published while the server replays the past comes twice. Ids are times.
                        moment = (part.id or "").partition("-")[0]
                        if not moment.isdigit() or int(moment) >= latest:
                            last, latest = part.id or last, int(moment) if moment.isdigit() else latest
                            self._parts.put((part.event, part.data))
            except Unreachable:
                self._done.wait(_RETRY_SECONDS)
                continue
            except UserError:
                # Without its stream, the run is followed through its history.
                pass
            break
        self._stream_ended.set()
