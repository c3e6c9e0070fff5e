"""Records the calls inside each task: chains, routers, retrievers, tools and models."""

import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.outputs import LLMResult
from langgraph.constants import TAG_HIDDEN
from langgraph.errors import GraphBubbleUp
from langgraph.types import Send

from . import names
from .call_values import CallValues
from .description import Failure
from .journal import Journal
from .notebook import Notebook, TaskNotes
from .recorder import Recorder
from .reuse import CallKeys
from .tables import HELD_BACK

_MOST_ANSWERS = 20


@dataclass
class _Attempt:
    namespace: str
    notes: TaskNotes
    calls: list["_Call"] = field(default_factory=list)


@dataclass
class _Call:
    attempt: _Attempt
    number: int
    parent: int | None
    kind: str
    name: str
    input: int | None
    started: float = field(default_factory=time.time)
    ended: float | None = None
    output: int | None = None
    error: str | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    request: str | None = None
    reused: bool = False


class Tracer(BaseCallbackHandler):
    """It adds to the recorder's notes. LangChain calls handlers in any order, so it calls that one first."""

    run_inline = True

    def __init__(
        self,
        journal: Journal,
        notebook: Notebook,
        recorder: Recorder,
        values: CallValues,
        keys: CallKeys,
        describe: Callable[[BaseException], Failure],
    ) -> None:
        self._journal = journal
        self._notebook = notebook
        self._recorder = recorder
        self._values = values
        self._keys = keys
        keys.on_held_back = self._hold_back
        self._describe = describe
        self._open: dict[UUID, _Call] = {}
        self._numbers = itertools.count()

    def on_chain_start(
        self, serialized: Any, inputs: Any, *, run_id: UUID, parent_run_id: UUID | None = None, **details: Any
    ) -> None:
        self._recorder.on_chain_start(serialized, inputs, run_id=run_id, **details)
        if task := self._notebook.task_runs.get(run_id):
            self._begin(run_id, _Attempt(*task), None, "task", task[1].node)
            return
        parent, tags = self._open.get(parent_run_id) if parent_run_id else None, details.get("tags") or ()
        if parent is None or TAG_HIDDEN in tags:
            return
        name, notes = details.get("name") or "chain", parent.attempt.notes
        # A task is a sequence: its node's code, and then its writers, among which are its routers.
        if parent.kind == "task" and any(tag.startswith("seq:step:") and tag != "seq:step:1" for tag in tags):
            self._begin(
                run_id,
                parent.attempt,
                parent.number,
                "router",
                "router" if name == "RunnableCallable" else name,
            )
        elif not (parent.kind == "task" and notes.is_graph):
            self._begin_inside(run_id, parent_run_id, "chain", name, inputs)

    def on_chat_model_start(
        self,
        serialized: Any,
        messages: Any,
        *,
        run_id: UUID,
        parent_run_id: UUID | None = None,
        **details: Any,
    ) -> None:
        self._begin_model(serialized, {"messages": messages[0]}, run_id, parent_run_id, details)

    def on_llm_start(
        self,
        serialized: Any,
        prompts: list[str],
        *,
        run_id: UUID,
        parent_run_id: UUID | None = None,
        **details: Any,
    ) -> None:
        self._begin_model(serialized, {"prompt": prompts[0]}, run_id, parent_run_id, details)

    def on_tool_start(
        self,
        serialized: Any,
        input_str: str,
        *,
        run_id: UUID,
        parent_run_id: UUID | None = None,
        **details: Any,
    ) -> None:
        given = details.get("inputs")
        self._begin_inside(
            run_id, parent_run_id, "tool", _name(serialized, details), input_str if given is None else given
        )

    def on_retriever_start(
        self, serialized: Any, query: str, *, run_id: UUID, parent_run_id: UUID | None = None, **details: Any
    ) -> None:
        self._begin_inside(run_id, parent_run_id, "retriever", _name(serialized, details), query)

    def on_chain_end(self, outputs: Any, *, run_id: UUID, **_: Any) -> None:
        self._recorder.on_chain_end(outputs, run_id=run_id)
        if not (call := self._open.pop(run_id, None)):
            return
        notes = call.attempt.notes
        if call.kind == "router":
            notes.decisions.append((call.name, _answers(outputs)))
        elif call.kind != "task" or notes.dropped:
            call.output = self._values.add(outputs)
        self._end(call)

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **_: Any) -> None:
        if call := self._open.pop(run_id, None):
            call.request, call.reused = self._keys.of_run.pop(run_id, (None, False))
            replies = [getattr(each, "message", each.text) for some in response.generations for each in some]
            call.output = self._values.add(replies[0] if len(replies) == 1 else replies)
            if usage := replies and getattr(replies[0], "usage_metadata", None):
                call.tokens_in, call.tokens_out = usage["input_tokens"], usage["output_tokens"]
            self._end(call)

    def on_tool_end(self, output: Any, *, run_id: UUID, **_: Any) -> None:
        if call := self._open.pop(run_id, None):
            call.output = self._values.add(output)
            self._end(call)

    def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        self._recorder.on_chain_error(error, run_id=run_id)
        if call := self._open.pop(run_id, None):
            call.error = None if isinstance(error, GraphBubbleUp) else self._describe(error).summary
            self._end(call)

    on_retriever_end = on_tool_end  # type: ignore[assignment]
    on_llm_error = on_tool_error = on_retriever_error = on_chain_error

    def _hold_back(self, run_id: UUID) -> None:
        """No callback tells of it when the call is async."""
        if call := self._open.pop(run_id, None):
            call.error = HELD_BACK
            self._end(call)

    def _begin_model(
        self,
        serialized: Any,
        given: dict[str, Any],
        run_id: UUID,
        parent: UUID | None,
        details: dict[str, Any],
    ) -> None:
        settings = dict(details.get("invocation_params") or {})
        tools = settings.pop("tools", None) or []
        name = (details.get("metadata") or {}).get("ls_model_name") or _name(serialized, details)
        self._begin_inside(run_id, parent, "model", name, {**given, "tools": tools, "settings": settings})

    def _begin_inside(self, run_id: UUID, parent_id: UUID | None, kind: str, name: str, given: Any) -> None:
        if parent := self._open.get(parent_id) if parent_id else None:
            self._begin(run_id, parent.attempt, parent.number, kind, name, self._values.add(given))

    def _begin(
        self,
        run_id: UUID,
        attempt: _Attempt,
        parent: int | None,
        kind: str,
        name: str,
        given: int | None = None,
    ) -> None:
        self._open[run_id] = _Call(attempt, next(self._numbers), parent, kind, str(name), given)
        attempt.calls.append(self._open[run_id])

    def _end(self, call: _Call) -> None:
        call.ended, attempt = time.time(), call.attempt
        if call.kind != "task":
            return
        # The task's own row tells all of an attempt that only routed.
        if (
            attempt.notes.attempt == 1
            and not (call.error or call.output)
            and all(each.kind in ("task", "router") for each in attempt.calls)
        ):
            return
        with self._journal.transaction():
            for each in attempt.calls:
                columns = {name: value for name, value in vars(each).items() if name != "attempt"}
                self._journal.insert(
                    "calls",
                    run=self._journal.run,
                    task=names.task_of(attempt.namespace),
                    namespace=attempt.namespace,
                    node=call.name,
                    attempt=attempt.notes.attempt,
                    **columns,
                )


def _name(serialized: Any, details: dict[str, Any]) -> str:
    return str(details.get("name") or (serialized or {}).get("name") or "unnamed")


def _answers(returned: Any) -> tuple[str, ...]:
    answers = returned if isinstance(returned, list | tuple) else [returned]
    texts = (
        f"Send({each.node})" if isinstance(each, Send) else str(getattr(each, "value", each))[:200]
        for each in answers
    )
    return tuple(dict.fromkeys(texts))[:_MOST_ANSWERS]
