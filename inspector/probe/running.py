"""One run: prepares its branch, streams the graph, and records how it ended."""

import asyncio
import json
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime

from . import names
from .anatomy import graph_at
from .branching import Moment, find_row, start_branch, start_thread
from .call_values import CallValues
from .checkpoints import Unstorable
from .continuity import Continuity, Untracked
from .control import RunControl, Stopped
from .custom_events import custom_event
from .description import START, Failure
from .editing import EditedCheckpoint, save_edit
from .failures import Refusal, describe_failure
from .gate import Gate
from .interrupt_watch import NOTEBOOK_KEY
from .journal import Journal
from .loaded_graph import OpenGraph
from .notebook import Notebook
from .protocol import Event, Run, RunEnded, RunStarted
from .recorder import Recorder, StreamingRecorder
from .reuse import CallKeys, LiveCall, replies_for
from .saver import BranchSaver
from .stand_ins import refuse_stand_ins
from .tracer import Tracer
from .typed_values import typed_input


class GraphRun:
    def __init__(
        self,
        request: Run,
        opened: OpenGraph,
        control: RunControl,
        send: Callable[[Event], None],
        code: str,
        untracked: dict[int, Untracked],
    ) -> None:
        self._request = request
        self._opened = opened
        self._control = control
        self._send = send
        self._code = code
        # Whether the graph has a Store of its own may change with its code or its settings.
        self._record = json.dumps(json.loads(request.record) | {"store": opened.store.scope})
        self._forked_at = 0.0
        self._untracked = untracked
        # An answer and a retry are new calls outside too.
        self._keeps_budget = not request.answers
        # Both can refuse, and must do so before anything is written.
        self._context = opened.context()
        self._input = request.input and typed_input(opened.graph, request.input.value)

    def start(self, database: sqlite3.Connection, graph: str) -> RunEnded:
        """On a new thread, or on the branch that the request names."""
        with database:
            if (branch := self._request.branch) is None:
                thread, branch = start_thread(database, graph, self._request.thread, self._request.title)
            else:
                thread = find_row(database, "branches", branch)["thread"]
            journal = Journal(database, self._opened.serde, thread, branch)
            self._keeps_budget &= find_row(database, "branches", branch)["status"] != "failed"
            journal.begin_run(self._record, self._code)
            refuse_stand_ins(journal.head())
            if self._request.input:
                journal.drop_waiting_interrupts()
            elif head := journal.head():
                self._refuse_missing_nodes(json.loads(head["next"]))
            else:
                raise Refusal("This thread has no step to go on from. Give it an input.")
            for answer in self._request.answers:
                journal.add_answer(answer)
        return self._run(journal)

    def fork(self, source: Journal, moment: Moment, edited: EditedCheckpoint) -> RunEnded:
        assert self._request.fork is not None
        self._refuse_missing_nodes(edited.next)
        refuse_stand_ins(*moment.heads)
        self._forked_at = moment.checkpoint["time"]
        with source.transaction():
            journal, reopened = start_branch(source, moment, self._request.fork.title)
            journal.begin_run(self._record, self._code)
            if edited.keys:
                save_edit(journal, edited)
            for answer in self._request.answers if reopened else ():
                journal.add_answer(replace(answer, interrupt=reopened or 0))
        # LangGraph passes any breakpoint on a run's first step, but the user has not yet met this one.
        rerouted = set(edited.next) - set(json.loads(moment.checkpoint["next"]))
        return self._run(journal, held=any(map(self._pauses_before, rerouted)))

    def _run(self, journal: Journal, *, held: bool = False) -> RunEnded:
        self._send(RunStarted(journal.branch))
        end = RunEnded("paused", "breakpoint") if held else self._stream(journal)
        with journal.transaction():
            journal.set_status(end)
        return end

    def _stream(self, journal: Journal) -> RunEnded:
        notebook = Notebook(self._opened.graph, self._input)
        continuity = Continuity(
            self._untracked.setdefault(journal.branch, {}), keeps_budget=self._keeps_budget
        )
        journal.blobs.secrets = {secret.encode(errors="replace") for secret in self._request.secrets}
        journal.exact.is_restoring = self._keeps_budget and not self._request.input
        saver = BranchSaver(journal, notebook, continuity.loops, self._send, self._describe)
        gate = Gate(self._control, saver)

        def on_handover(namespace: str, task: str) -> None:
            if namespace and (checkpoint := gate.checkpoint_in(namespace)):
                saver.add_handover(checkpoint, task)

        recorder = (StreamingRecorder if self._request.stream_tokens else Recorder)(
            notebook, self._control, self._send, on_handover
        )
        opened, keys = self._opened, CallKeys(self._request.reuse)
        runtime: Runtime[Any] = Runtime(store=opened.store, stream_writer=self._on_custom)
        config: RunnableConfig = {
            "configurable": {
                **opened.config["configurable"],
                names.STREAM_KEY: gate.stream,
                names.RUNTIME_KEY: runtime,
                NOTEBOOK_KEY: notebook,
            },
            "callbacks": [
                recorder,
                Tracer(
                    journal,
                    notebook,
                    recorder,
                    CallValues(journal, self._request.secrets),
                    keys,
                    self._describe,
                ),
            ],
        }
        graph = opened.graph.copy({"checkpointer": saver, "store": opened.store})
        # Everything is heard through the gate and the recorder, so the stream itself stays empty.
        options: dict[str, Any] = {"context": self._context, "stream_mode": [], "durability": "sync"}

        async def drain() -> None:
            async for _ in graph.astream(self._input, config, **options):
                pass

        try:
            self._control.raise_if_stopping()
            with (
                continuity.applied(),
                opened.replying(replies_for(journal, self._request.reuse, keys, self._forked_at)),
            ):
                if opened.is_async:
                    opened.engine.wait_stoppably(drain(), self._control)
                else:
                    for _ in graph.stream(self._input, config, **options):
                        pass
        except LiveCall:
            return RunEnded("stopped", "live_call")
        except BaseException as error:
            if self._control.stopping and isinstance(error, Stopped | asyncio.CancelledError):
                return RunEnded("stopped", "user")
            return RunEnded("failed", failure=self._describe(next(iter(saver.unstorable), error)))
        return _outcome(journal, gate)

    def _describe(self, error: BaseException) -> Failure:
        failure = describe_failure(error, self._request.secrets)
        return replace(failure, unstorable_key=error.key) if isinstance(error, Unstorable) else failure

    def _on_custom(self, value: Any) -> None:
        self._send(custom_event(value))

    def _pauses_before(self, node: str) -> bool:
        owner, _, name = node.rpartition(":")
        graph = graph_at(self._opened.graph, owner)
        static = graph.interrupt_before_nodes if graph else ()
        return (node, "before") in self._control.breakpoints or static == "*" or name in static

    def _refuse_missing_nodes(self, nodes: list[str]) -> None:
        """LangGraph would end the run without a word."""
        for node in nodes:
            if ":" not in node and node not in (*self._opened.graph.nodes, START):
                raise Refusal(
                    f"The next node, {node!r}, is no longer in the graph.",
                    "Bring the node back, or replay from an earlier step.",
                )


def _outcome(journal: Journal, gate: Gate) -> RunEnded:
    if gate.reason in ("limit", "user"):
        return RunEnded("stopped", gate.reason)
    if journal.has_waiting_interrupts():
        return RunEnded("paused", "interrupt")
    if gate.has_work_left(journal.head()):
        return RunEnded("paused", gate.reason or "breakpoint")
    return RunEnded("finished")
