"""The app's side of the runs that the program starts: their locks, their secrets and their news."""

import itertools
import json
import os
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from inspector.debugger.program_runs import PassingRecords
from inspector.debugger.secrecy import Secrecy
from inspector.model.decoding import Decoder
from inspector.model.errors import UserError
from inspector.model.inputs import input_title
from inspector.model.secrets import secret_settings
from inspector.probe.outbox import Message
from inspector.probe.placing import BY_PROGRAM
from inspector.probe.program_run import Call
from inspector.probe.protocol import Event, Input, Run, RunEnded, RunSettings, TaskEnded, TaskStarted
from inspector.stores.workspace import Workspace

_MOST_THREADS = 200
_DEEPEST = 20


class Calls:
    def __init__(self, root: Path, workspace: Workspace) -> None:
        self._root = root
        self._workspace = workspace
        # The window counts its own requests upwards.
        self._ids = itertools.count(-1, -1)
        self._lock = threading.RLock()
        self._post: Callable[[Message], None] = lambda message: None
        # By graph and thread, oldest first.
        self._latest: dict[tuple[str, str], Ticket] = {}
        self._objects: dict[tuple[str, str], RunSettings] = {}

    def admit(self, call: Call) -> "Ticket":
        plain, objects = _split(call.settings)
        secrecy = Secrecy(lambda change: None)
        secrecy.learn(secret for _, secret in secret_settings([dict(os.environ), *vars(objects).values()]))
        given = None if call.input is None else Input(Decoder().decode(call.input))
        records = PassingRecords(self._root, self._workspace, secrecy)
        record = json.loads(records.record(call.graph, call.thread, given, plain)) | {BY_PROGRAM: True}
        request = Run(
            call.thread,
            settings=plain,
            title=input_title(given.value, secrecy.mask) if given else "Continued by the program",
            record=json.dumps(record),
            secrets=tuple(secrecy.mask.known),
            id=next(self._ids),
        )
        with self._lock:
            _put_last(self._objects, (call.graph, call.thread), objects)
        lock = None
        with suppress(UserError):
            lock = self._workspace.locks.acquire(call.graph, call.thread)
        return Ticket(self, call.graph, request, lock)

    def with_objects(self, graph: str, thread: str, settings: RunSettings, *, is_new: bool) -> RunSettings:
        """Adds what cannot travel to the window. A thread that starts there gets those of the latest call."""
        with self._lock:
            if is_new and (known := [each for (name, _), each in self._objects.items() if name == graph]):
                _put_last(self._objects, (graph, thread), known[-1])
            objects = self._objects.get((graph, thread), RunSettings())
        return RunSettings(objects.context | settings.context, objects.configurable | settings.configurable)

    def tell(self, post: Callable[[Message], None]) -> None:
        """From now on, beginning with what a window that opens late has missed."""
        with self._lock:
            self._post = post
            for ticket in self._latest.values():
                post((ticket.graph, ticket.request))
                for event in ticket.standing.values():
                    post(event)

    def announce(self, ticket: "Ticket") -> None:
        with self._lock:
            _put_last(self._latest, (ticket.graph, ticket.request.thread), ticket)
            self._post((ticket.graph, ticket.request))

    def pass_on(self, ticket: "Ticket", event: Event) -> None:
        with self._lock:
            if isinstance(event, TaskStarted):
                ticket.standing[event.task] = event
            elif isinstance(event, TaskEnded):
                ticket.standing.pop(event.task, None)
            elif isinstance(event, RunEnded):
                ticket.standing = {"": event}
            self._post(event)


class Ticket:
    def __init__(self, calls: Calls, graph: str, request: Run, lock: ExitStack | None) -> None:
        self.graph = graph
        self.request = request
        self.is_alone = lock is not None
        # The events that still hold: the starts of running tasks, or the end.
        self.standing: dict[str, Event] = {}
        self._calls = calls
        self._lock = lock

    def start(self, branch: int) -> None:
        self.request = replace(self.request, branch=branch)
        self._calls.announce(self)

    def send(self, event: Event) -> None:
        self._calls.pass_on(self, replace(event, request=self.request.id))

    def close(self, end: RunEnded) -> None:
        if self._lock:
            self._lock.close()
        self.send(end)


def _put_last(recent: dict[tuple[str, str], Any], key: tuple[str, str], value: object) -> None:
    recent.pop(key, None)
    recent[key] = value
    if len(recent) > _MOST_THREADS:
        del recent[next(iter(recent))]


def _split(settings: RunSettings) -> tuple[RunSettings, RunSettings]:
    """What JSON can hold, and the rest."""
    plain, objects = RunSettings(), RunSettings()
    for part, values in vars(settings).items():
        for key, value in values.items():
            getattr(plain if _is_json({key: value}) else objects, part)[key] = value
    # The program may go on to change its own.
    return RunSettings(**asdict(plain)), objects


def _is_json(value: Any, depth: int = 0) -> bool:
    if type(value) is dict and depth < _DEEPEST:
        return all(type(key) is str and _is_json(item, depth + 1) for key, item in value.items())
    if type(value) is list and depth < _DEEPEST:
        return all(_is_json(item, depth + 1) for item in value)
    return type(value) in (str, int, float, bool, type(None))
