"""Ends a run between two steps, at any depth: for a breakpoint, a watchpoint, a pause, a stop or the limit.

It listens where a parent graph would, so LangGraph calls it inside each loop before the step's tasks start.
It leaves as a static breakpoint does, with an empty `GraphInterrupt`, so the run can always go on.
"""

import json
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, NoReturn, Protocol

from langgraph.errors import GraphInterrupt
from langgraph.pregel.protocol import StreamProtocol

from . import names
from .control import RunControl
from .description import START
from .protocol import WATCHPOINT, StopReason, WatchReason


class Saved(Protocol):
    """What the gate needs of a saver."""

    @property
    def resumed(self) -> Set[str]: ...

    @property
    def finished_tasks(self) -> Set[str]: ...

    def amend(self, checkpoint: str, values: Mapping[str, Any], scheduled: Sequence[str]) -> None: ...


@dataclass
class _Loop:
    """One graph's run, at the top or inside a task."""

    checkpoint: str | None = None
    scheduled: dict[str, str] = field(default_factory=dict)
    # Unfinished tasks: the step's own under False, and those that they called under True.
    running: defaultdict[bool, set[str]] = field(default_factory=lambda: defaultdict(set))


class Gate:
    def __init__(self, control: RunControl, saver: Saved) -> None:
        self._control = control
        self._saver = saver
        self._loops: defaultdict[str, _Loop] = defaultdict(_Loop)
        self._lock = threading.Lock()
        self._steps = 0
        self.reason: StopReason = ""
        self.stream = StreamProtocol(self._on_chunk, {"checkpoints", "tasks"})

    def checkpoint_in(self, namespace: str) -> str | None:
        return self._loops[namespace].checkpoint

    def has_work_left(self, head: sqlite3.Row | None) -> bool:
        top = self._loops[""]
        # LangGraph 1.0 does not report the checkpoint at which `interrupt_after` ends a run.
        if head and head["id"] != top.checkpoint:
            return bool(json.loads(head["next"]))
        return bool(top.scheduled)

    def _on_chunk(self, chunk: tuple[tuple[str, ...], str, Any]) -> None:
        parts, mode, data = chunk
        namespace = "|".join(parts)
        with self._lock:
            if mode == "checkpoints":
                self._on_checkpoint(namespace, data)
            elif "input" in data:
                self._on_task_start(self._loops[namespace], data["id"])
            else:
                self._on_task_end(self._loops[namespace], data["id"])

    def _on_checkpoint(self, namespace: str, data: dict[str, Any]) -> None:
        checkpoint = data["config"]["configurable"]["checkpoint_id"]
        ran = self._loops[namespace].scheduled.values()
        # Tasks that came from a node's cache report no end.
        self._steps += bool(self._loops[namespace].running[False])
        scheduled = {task["id"]: task["name"] for task in data["tasks"]}
        if not namespace:
            # Its subgraphs have ended.
            self._loops.clear()
        self._loops[namespace] = _Loop(checkpoint, scheduled)
        deltas = data["metadata"].get(names.DELTA_COUNTERS, ())
        enters_function = data["metadata"]["source"] == "input" and START not in scheduled.values()
        if checkpoint not in self._saver.resumed and (deltas or enters_function):
            values = {key: data["values"][key] for key in deltas if key in data["values"]}
            self._saver.amend(checkpoint, values, data["next"])
        # Going on from a pause must get past it.
        if checkpoint in self._saver.resumed or START in scheduled.values() or not (scheduled or namespace):
            return
        if self._control.is_watched and (fired := self._control.verdict_on(checkpoint)):
            self._leave(WatchReason(WATCHPOINT + fired))
        if self._control.breakpoints:
            owner = names.owner_of(namespace)
            here = {(names.node_id(owner, name), "after") for name in ran}
            here |= {(names.node_id(owner, name), "before") for name in scheduled.values()}
            if here & self._control.breakpoints:
                self._leave("breakpoint")
        if self._control.pausing and scheduled:
            self._leave("step")

    def _on_task_start(self, loop: _Loop, task: str) -> None:
        if task in self._saver.finished_tasks:
            return
        called = _is_called(loop, task)
        if not loop.running[called]:
            if self._control.stopping:
                self._leave("user")
            if self._steps >= self._control.limit:
                self._leave("limit")
        loop.running[called].add(task)

    def _on_task_end(self, loop: _Loop, task: str) -> None:
        running = loop.running[_is_called(loop, task)]
        if task in running:
            running.remove(task)
            self._steps += not running

    def _leave(self, reason: StopReason) -> NoReturn:
        self.reason = self.reason or reason
        raise GraphInterrupt


def _is_called(loop: _Loop, task: str) -> bool:
    return loop.checkpoint is not None and task not in loop.scheduled
