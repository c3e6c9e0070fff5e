"""From a run's stream to the debugger's events."""

import json
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from inspector.model.messages import ASSISTANT, parse_message
from inspector.probe import names
from inspector.probe.description import START
from inspector.probe.protocol import (
    LARGEST_IN_LOG,
    CheckpointSaved,
    Custom,
    Event,
    ReplyEnded,
    TaskEnded,
    TaskStarted,
    Tokens,
    Updated,
)
from inspector.stores.server.connection import Json
from inspector.stores.server.records import is_cancellation
from inspector.stores.server.values import packed, writes_in


@dataclass
class _Running:
    node: str
    # Its namespace, and whether another task called it.
    level: tuple[str, bool]
    started: float = field(default_factory=time.monotonic)
    replies: list[str] = field(default_factory=list)


class Translator:
    def __init__(self) -> None:
        # The steps that have ended, in all namespaces.
        self.steps = 0
        self._running: dict[str, _Running] = {}
        self._levels: defaultdict[tuple[str, bool], set[str]] = defaultdict(set)
        self._scheduled: dict[str, set[str]] = {}

    def translate(self, name: str, data: Json) -> Iterator[Event]:
        mode, _, namespace = name.partition("|")
        if mode == "debug":
            mode, data = "checkpoints" if data["type"] == "checkpoint" else "tasks", data["payload"]
        if mode == "checkpoints":
            yield from self._checkpoint(namespace, data)
        elif mode == "tasks" and data["name"] != START:
            yield from self._start(namespace, data) if "input" in data else self._result(data)
        elif mode == "messages":
            yield from self._message(*data)
        elif mode == "custom":
            # The server does not say who wrote it.
            nodes = {each.node for each in self._running.values() if each.level[0] == namespace}
            yield Custom(nodes.pop() if len(nodes) == 1 else names.owner_of(namespace), packed(data))

    def _checkpoint(self, namespace: str, data: Json) -> Iterator[Event]:
        # A reconnection can lose the end of a task.
        for task in [task for task, each in self._running.items() if each.level[0] == namespace]:
            yield from self._end(task, "done")
        self._scheduled[namespace] = {task["id"] for task in data["tasks"]}
        checkpoint = data["config"]["configurable"]["checkpoint_id"]
        yield CheckpointSaved(checkpoint, names.owner_of(namespace), data["metadata"]["step"])

    def _start(self, namespace: str, data: Json) -> Iterator[Event]:
        task, caller = data["id"], None
        if task in self._running:
            return
        if task not in self._scheduled.get(namespace, {task}):
            caller = next((self._running[each].node for each in self._levels[namespace, False]), None)
        node, level = (
            names.node_id(caller or names.owner_of(namespace), data["name"]),
            (namespace, bool(caller)),
        )
        self._running[task] = _Running(node, level)
        self._levels[level].add(task)
        yield TaskStarted(task, node, caller)

    def _result(self, data: Json) -> Iterator[Event]:
        if running := self._running.get(data["id"]):
            if data["error"]:
                yield from self._end(data["id"], "stopped" if is_cancellation(data["error"]) else "failed")
            elif data["interrupts"]:
                yield from self._end(data["id"], "waiting")
            else:
                yield from self._end(data["id"], "done")
                writes = ((key, packed(value)) for key, value in writes_in(dict(data["result"])))
                logged = tuple((key, each if len(each) <= LARGEST_IN_LOG else None) for key, each in writes)
                yield Updated(data["id"], running.node, logged)

    def _end(self, task: str, outcome: Literal["done", "failed", "waiting", "stopped"]) -> Iterator[Event]:
        running = self._running.pop(task)
        self._levels[running.level].discard(task)
        self.steps += not self._levels[running.level]
        yield from (ReplyEnded(reply, reply) for reply in running.replies)
        yield TaskEnded(task, running.node, outcome, time.monotonic() - running.started)

    def _message(self, fields: Json, metadata: Json) -> Iterator[Event]:
        message = parse_message(fields)
        if message.role != ASSISTANT:
            return
        namespace = metadata.get("langgraph_checkpoint_ns", "")
        task = names.task_of(namespace)
        calls = tuple(
            (call.get("index") or 0, call.get("name") or "", call.get("args") or "")
            for call in fields.get("tool_call_chunks") or ()
        ) or tuple(
            (index, call.name, json.dumps(call.args, ensure_ascii=False))
            for index, call in enumerate(message.tool_calls)
        )
        yield Tokens(message.id, task, names.owner_of(namespace), message.text, message.reasoning, calls)
        open_replies = self._running[task].replies if task in self._running else []
        if message.id in open_replies:
            open_replies.remove(message.id)
        if fields.get("chunk_position") == "last" or fields.get("type") != "AIMessageChunk":
            yield ReplyEnded(message.id, message.id)
        else:
            open_replies.append(message.id)
