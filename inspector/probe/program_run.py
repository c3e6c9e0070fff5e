"""Records one run that a program has started itself, and changes nothing about it."""

import sqlite3
import sys
import uuid
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, fields, is_dataclass
from functools import partial, partialmethod
from typing import Any, Protocol
from uuid import UUID
from weakref import WeakValueDictionary

from langchain_core.callbacks import BaseCallbackHandler
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.errors import GraphBubbleUp
from langgraph.pregel._loop import PregelLoop
from langgraph.types import Command
from pydantic import BaseModel

from . import names
from .anatomy import graph_at
from .call_values import CallValues
from .control import RunControl
from .custom_events import OverheardWriter, custom_event
from .description import Failure
from .display import packed
from .failures import describe_failure
from .interrupt_watch import NOTEBOOK_KEY
from .journal import Journal
from .loop_mirror import LoopMirror
from .loop_tap import TappedRun, report
from .notebook import Notebook
from .overlap import REPLIES_KEY
from .placing import Origin, place_run
from .program_answers import ProgramAnswers
from .program_graph import ProgramGraph
from .protocol import Event, Run, RunEnded, RunSettings
from .recorded_replies import Replies
from .recorder import Recorder
from .reuse import CallKeys
from .saver import BranchSaver
from .stand_ins import LenientSerializer
from .tracer import Tracer

_NOT_SETTINGS = ("__", "checkpoint_", "thread_id")


@dataclass(frozen=True)
class Call:
    graph: str
    thread: str
    # Packed. A `Command` or a bare continuation has none.
    input: bytes | None
    # With the program's own objects.
    settings: RunSettings


class Ticket(Protocol):
    """The app's side of a run."""

    # Its title, record and secrets.
    request: Run
    # Nothing else is running the thread.
    is_alone: bool

    def start(self, branch: int) -> None: ...

    def send(self, event: Event) -> None: ...

    def close(self, end: RunEnded) -> None: ...


class ProgramRun(TappedRun):
    def __init__(self, program: ProgramGraph, admit: Callable[[Call], Ticket]) -> None:
        super().__init__()
        self._program = program
        self._admit = admit
        self._closing = ExitStack()
        self._journal: Journal | None = None
        # Each lasts as long as its loop.
        self._mirrors: WeakValueDictionary[str, LoopMirror] = WeakValueDictionary()
        self._aliases: dict[str, str] = {}
        self._end = RunEnded("stopped", "crash")

    def enter(self, loop: PregelLoop) -> LoopMirror | None:
        namespace = "|".join(loop.checkpoint_ns)
        if not loop.is_nested:
            self._begin(loop)
        self._overhear(loop.config["configurable"])
        known = graph_at(self._program.graph, names.owner_of(namespace))
        if loop.is_nested and known and known.checkpointer is False:
            return None
        assert self._journal is not None
        self._mirrors[namespace] = mirror = LoopMirror(
            loop, self._journal, self._serde, self._saver, self._notebook, self._answers, self._aliases
        )
        return mirror

    def _begin(self, loop: PregelLoop) -> None:
        assert loop.manager is not None
        # First of all, so that whatever follows is closed when the run ends.
        listener = _Listener(self, loop.manager.run_id, self._finish)
        loop.manager.handlers = [*loop.manager.handlers, listener]
        self._top = loop
        graph, configurable = self._program.graph, loop.config["configurable"]
        call = _call(self._program.name, loop)
        self._ticket = ticket = self._admit(call)
        self._closing.callback(lambda: ticket.close(self._end))
        self._serde = LenientSerializer(getattr(loop.checkpointer, "serde", None) or JsonPlusSerializer())
        journal = self._place(self._closing.enter_context(closing(self._program.connect())), loop, call)
        journal.blobs.secrets = {secret.encode(errors="replace") for secret in ticket.request.secrets}
        self._answers = ProgramAnswers(journal, loop.input)
        self._answers.give()
        ticket.start(journal.branch)

        self._notebook = notebook = Notebook(graph, loop.input)
        self._saver = BranchSaver(journal, notebook, {}, ticket.send, self._describe)
        keys, values = CallKeys("off"), CallValues(journal, ticket.request.secrets)
        recorder = Recorder(notebook, RunControl(ticket.request, ticket.send), ticket.send, self._on_handover)
        listener.handlers = recorder, Tracer(journal, notebook, recorder, values, keys, self._describe)
        loop.manager.inheritable_handlers = [*loop.manager.inheritable_handlers, listener]
        configurable.update({NOTEBOOK_KEY: notebook, REPLIES_KEY: _Requests(keys)})

    def _overhear(self, configurable: dict[str, Any]) -> None:
        runtime = configurable[names.RUNTIME_KEY]
        # A subgraph may have its parent's writer.
        if not isinstance(runtime.stream_writer, OverheardWriter):
            writer = OverheardWriter(runtime.stream_writer, partial(self.attempt, self._on_custom))
            configurable[names.RUNTIME_KEY] = runtime.override(stream_writer=writer)

    def _on_custom(self, value: Any) -> None:
        self._ticket.send(custom_event(value))

    def _place(self, database: sqlite3.Connection, loop: PregelLoop, call: Call) -> Journal:
        request, is_alone = self._ticket.request, self._ticket.is_alone
        code = self._program.provenance.save(self._program.graph, database)
        with database:
            # Two runs of one new thread must not both find it missing.
            database.execute("BEGIN IMMEDIATE")
            journal = place_run(
                database,
                self._serde,
                call.graph,
                call.thread,
                request.title,
                _origin(loop),
                is_alone=is_alone,
            )
            journal.begin_run(request.record, code)
        self._journal = journal
        return journal

    def _finish(self, error: BaseException | None) -> None:
        # A stream that was never exhausted ends only as the interpreter is torn down.
        if sys.is_finalizing():
            return
        try:
            with self._closing:
                if journal := self._journal:
                    with journal.transaction():
                        self._end = self._outcome(journal, error)
                        journal.set_status(self._end)
        except Exception as problem:
            report(problem)
        # A node that was cancelled may still be running.
        self.error = self.error or EOFError()

    def _outcome(self, journal: Journal, error: BaseException | None) -> RunEnded:
        if self.error:
            cause = self._describe(self.error).summary
            return RunEnded("failed", "crash", Failure(f"The recording ends here, not the run. {cause}"))
        if isinstance(error, Exception) and not isinstance(error, GraphBubbleUp):
            return RunEnded("failed", failure=self._describe(error))
        if journal.has_waiting_interrupts():
            return RunEnded("paused", "interrupt")
        if error:
            return RunEnded("stopped", "user")
        head = journal.head()
        is_held = self._top.status != "done" and head is not None and head["next"] != "[]"
        return RunEnded("paused", "breakpoint") if is_held else RunEnded("finished")

    def _on_handover(self, namespace: str, task: str) -> None:
        if namespace and (mirror := self._mirrors.get(namespace)) and mirror.checkpoint:
            self._saver.add_handover(mirror.checkpoint, task)

    def _describe(self, error: BaseException) -> Failure:
        return describe_failure(error, self._ticket.request.secrets)


class _Requests(Replies):
    """Gives each model call the key under which a fork can reuse its reply."""

    def __init__(self, keys: CallKeys) -> None:
        super().__init__({}, keys)

    def model_for(self, model: Any, *call: Any) -> Any:
        try:
            super().model_for(model, *call)
        except Exception as error:
            report(error)
        return model


class _Listener(BaseCallbackHandler):
    """LangChain would log each error of a handler."""

    run_inline = True

    def __init__(self, run: TappedRun, top: UUID, finish: Callable[[BaseException | None], None]) -> None:
        self.handlers: tuple[BaseCallbackHandler, ...] = ()
        self._run = run
        self._top = top
        self._finish = finish

    def _pass_on(self, event: str, *arguments: Any, **details: Any) -> None:
        if details.get("run_id") == self._top:
            self._finish(arguments[0] if event == "on_chain_error" else None)
            return
        for handler in self.handlers:
            self._run.attempt(getattr(handler, event), *arguments, **details)


for _event in {name for cls in (Recorder, Tracer) for name in vars(cls) if name.startswith("on_")}:
    setattr(_Listener, _event, partialmethod(_Listener._pass_on, _event))


def _call(graph: str, loop: PregelLoop) -> Call:
    configurable = loop.config["configurable"]
    thread = configurable.get("thread_id") if loop.checkpointer else None
    context = configurable[names.RUNTIME_KEY].context
    if is_dataclass(context):
        context = {each.name: getattr(context, each.name) for each in fields(context) if each.init}
    settings = RunSettings(
        dict(context) if isinstance(context, Mapping | BaseModel) else {},
        {key: value for key, value in configurable.items() if not key.startswith(_NOT_SETTINGS)},
    )
    given = None if loop.input is None or isinstance(loop.input, Command) else packed(loop.input)
    return Call(graph, str(uuid.uuid4() if thread is None else thread), given, settings)


def _origin(loop: PregelLoop) -> Origin | None:
    if not loop.checkpoint["channel_versions"]:
        return None
    parent = (loop.prev_checkpoint_config or {}).get("configurable", {}).get("checkpoint_id")
    is_answer = isinstance(loop.input, Command) and loop.input.resume is not None
    asked = [
        value for _, key, value in loop.checkpoint_pending_writes if is_answer and key == names.INTERRUPT
    ]
    ids = (each.id for some in asked for each in (some if isinstance(some, list | tuple) else [some]))
    return Origin(loop.checkpoint["id"], parent, loop.checkpoint_metadata["step"], tuple(ids))
