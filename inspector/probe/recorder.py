"""Sees, through callbacks, what streams and checkpoints hide: timings, tokens and who chose a route."""

import asyncio
import json
import time
from collections.abc import Callable
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import LLMResult
from langgraph.constants import TAG_NOSTREAM
from langgraph.errors import GraphInterrupt, ParentCommand
from langgraph.pregel._messages import StreamMessagesHandler
from langgraph.types import Command

from . import names
from .anatomy import graph_at
from .control import RunControl, Stopped
from .description import START
from .notebook import Notebook, TaskNotes
from .protocol import Event, ReplyEnded, TaskEnded, TaskStarted, Tokens
from .returns import count_gotos, dropped_keys
from .stream_usage import ask_for_usage_under

_NO_TASK = "", TaskNotes(""), False


class Recorder(BaseCallbackHandler):
    run_inline = True

    def __init__(
        self,
        notebook: Notebook,
        control: RunControl,
        send: Callable[[Event], None],
        on_handover: Callable[[str, str], None],
    ) -> None:
        self._notebook = notebook
        self._notes = notebook.tasks
        self._control = control
        self._send = send
        self._on_handover = on_handover
        self._task_runs = notebook.task_runs
        self._open_namespaces: set[str] = set()
        self._model_runs: dict[UUID, tuple[str, TaskNotes, bool]] = {}
        self._streamed: set[UUID] = set()

    def on_chain_start(
        self, serialized: Any, inputs: Any, *, run_id: UUID, metadata: dict[str, Any] | None = None, **_: Any
    ) -> None:
        namespace = (metadata or {}).get("langgraph_checkpoint_ns")
        # A task's own run is the first in its namespace.
        if not metadata or not namespace or namespace in self._open_namespaces:
            return
        self._open_namespaces.add(namespace)
        task, node = names.task_of(namespace), names.owner_of(namespace)
        caller = node.rpartition(":")[0] if names.is_called(metadata["langgraph_path"]) else None
        attempt = self._notes[task].attempt + 1 if task in self._notes else 1
        notes = TaskNotes(node, caller, time.time(), is_graph=node in self._notebook.graphs, attempt=attempt)
        self._notes[task], self._task_runs[run_id] = notes, (namespace, notes)
        if not node.endswith(START):
            self._send(TaskStarted(task, node, caller))

    def on_chain_end(self, outputs: Any, *, run_id: UUID, **_: Any) -> None:
        self._end_task(run_id, "done", outputs)

    def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        if isinstance(error, ParentCommand):
            if namespace := self._end_task(run_id, "done", error.args[0]):
                # LangGraph now runs the task's writers on their own, which is no new attempt.
                self._open_namespaces.add(namespace)
                self._on_handover(namespace.rpartition("|")[0], names.task_of(namespace))
        elif isinstance(error, GraphInterrupt):
            self._end_task(run_id, "waiting")
        else:
            self._end_task(
                run_id, "stopped" if isinstance(error, Stopped | asyncio.CancelledError) else "failed"
            )

    def on_chat_model_start(
        self,
        serialized: Any,
        messages: Any,
        *,
        run_id: UUID,
        tags: list[str] | None = None,
        metadata: dict[str, Any] | None = None,
        **_: Any,
    ) -> None:
        self._control.raise_if_stopping()
        task = names.task_of((metadata or {}).get("langgraph_checkpoint_ns", ""))
        if notes := self._notes.get(task):
            self._model_runs[run_id] = task, notes, TAG_NOSTREAM not in (tags or ())

    def on_llm_new_token(self, token: Any, *, chunk: Any = None, run_id: UUID, **_: Any) -> None:
        self._control.raise_if_stopping()
        task, notes, shown = self._model_runs.get(run_id, _NO_TASK)
        if shown and (message := getattr(chunk, "message", None)) is not None:
            self._streamed.add(run_id)
            self._send(_tokens(str(run_id.int), task, notes.node, message))

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **_: Any) -> None:
        task, notes, shown = self._model_runs.pop(run_id, _NO_TASK)
        message = next(
            (getattr(each, "message", None) for some in response.generations for each in some), None
        )
        if not task or not isinstance(message, AIMessage):
            return
        if message.usage_metadata:
            notes.tokens = (notes.tokens or 0) + message.usage_metadata["total_tokens"]
        if shown:
            if run_id not in self._streamed:
                self._send(_tokens(str(run_id.int), task, notes.node, message))
            self._send(ReplyEnded(str(run_id.int), message.id or ""))
        self._streamed.discard(run_id)

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        if self._model_runs.pop(run_id, None):
            self._send(ReplyEnded(str(run_id.int), ""))

    def on_tool_start(self, serialized: Any, input_str: str, **_: Any) -> None:
        self._control.raise_if_stopping()

    def _end_task(self, run_id: UUID, outcome: Any, returned: Any = None) -> str | None:
        if run_id not in self._task_runs:
            return None
        namespace, notes = self._task_runs.pop(run_id)
        self._open_namespaces.discard(namespace)
        notes.ended, notes.gotos = time.time(), count_gotos(returned)
        notes.dropped = self._dropped(notes, returned)
        if not notes.node.endswith(START):
            seconds = notes.ended - (notes.started or 0)
            self._send(TaskEnded(names.task_of(namespace), notes.node, outcome, seconds))
        return namespace

    def _dropped(self, notes: TaskNotes, returned: Any) -> list[str]:
        owner, _, name = notes.node.rpartition(":")
        # A subgraph keeps its own keys to itself, and is often handed more than it needs.
        if (notes.is_graph and not isinstance(returned, Command)) or name == START:
            return []
        return dropped_keys(graph_at(self._notebook.graphs[""], owner), name, returned)


class StreamingRecorder(Recorder, StreamMessagesHandler):  # type: ignore[misc]
    """Models stream inside `invoke` when they find a handler of this class, as in the `messages` mode."""

    subgraphs = True

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        ask_for_usage_under(StreamingRecorder)


def _tokens(reply: str, task: str, node: str, message: BaseMessage) -> Tokens:
    text, reasoning = message.content, message.additional_kwargs.get("reasoning_content")
    if not isinstance(text, str):
        blocks = message.content_blocks
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        reasoning = "".join(block.get("reasoning", "") for block in blocks if block["type"] == "reasoning")
    calls = getattr(message, "tool_call_chunks", None)
    if calls is None:
        calls = [{**call, "index": index} for index, call in enumerate(getattr(message, "tool_calls", ()))]
    pieces = tuple(
        (call.get("index") or 0, call.get("name") or "", _arguments(call["args"])) for call in calls
    )
    return Tokens(reply, task, node, text, reasoning if isinstance(reasoning, str) else "", pieces)


def _arguments(arguments: Any) -> str:
    return (
        json.dumps(arguments, default=repr, ensure_ascii=False)
        if isinstance(arguments, dict)
        else arguments or ""
    )
