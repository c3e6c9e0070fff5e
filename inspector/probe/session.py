"""Answers the app's requests."""

import json
import logging
import sqlite3
import sys
from collections.abc import Callable
from functools import cached_property
from typing import Any

from langgraph.store.base import GetOp, Op, PutOp, SearchOp

from . import names
from .adopting import adopt, delta_value
from .branching import Moment, find_row, moment_of
from .continuity import Untracked
from .control import RunControl
from .display import packed
from .editing import EditedCheckpoint, edit_checkpoint
from .engine import Engine
from .failures import Refusal
from .import_watch import import_libraries, skip_users_bytecode, watching_import
from .journal import Journal
from .loaded_graph import LoadedGraph, OpenGraph
from .own_store import answer_in_store, store_of
from .patches import apply_patch
from .protocol import (
    MOST_SEARCHED,
    Adopt,
    Decode,
    Decoded,
    EditMemory,
    Event,
    ForkPoint,
    ForkPreview,
    Load,
    Loaded,
    MemoryItem,
    MemoryItems,
    PreviewFork,
    Reply,
    Request,
    Run,
    RunSettings,
    SearchMemory,
    StoredDelta,
    TryNode,
    Warm,
)
from .provenance import Provenance
from .reuse import CallKeys, LiveCall, replies_for
from .running import GraphRun
from .trying import try_node
from .vetting import VettedSerializer


class Session:
    def __init__(self, send: Callable[[Event], None], controls: dict[int, RunControl]) -> None:
        self._send = send
        self._controls = controls
        self._engine = Engine()
        self._known_modules = frozenset(sys.modules)
        self._untracked: dict[int, Untracked] = {}
        self._loaded: LoadedGraph | None = None
        self._previewed: tuple[object, EditedCheckpoint] | None = None

    def handle(self, request: Request) -> Reply:
        handlers: dict[type, Callable[[Any], Reply]] = {
            Load: self._load,
            Warm: self._warm,
            Run: self._run,
            Adopt: self._adopt,
            TryNode: self._try,
            PreviewFork: self._preview,
            Decode: self._decode,
            SearchMemory: self._search_memory,
            EditMemory: self._edit_memory,
        }
        return handlers[type(request)](request)

    @property
    def _graph(self) -> LoadedGraph:
        if self._loaded is None:
            raise Refusal("The graph could not be loaded.")
        return self._loaded

    @cached_property
    def _database(self) -> sqlite3.Connection:
        return self._graph.connect()

    @cached_property
    def _provenance(self) -> Provenance:
        return Provenance(self._graph.name)

    def _load(self, request: Load) -> Reply:
        # It warns of each class of the user's that it loads, although the user's own run saved them.
        logging.getLogger("langgraph.checkpoint.serde.jsonplus").addFilter(
            lambda record: "unregistered type" not in record.getMessage()
        )
        skip_users_bytecode()
        with watching_import(self._known_modules) as notes:
            self._loaded = LoadedGraph(request, self._engine)
            with self._loaded.open() as opened:
                description, own_store = self._provenance.describe(opened.graph), store_of(opened.graph)
        return Loaded(
            description,
            self._provenance.fingerprints(),
            notes.files,
            notes.libraries,
            notes.calls_out,
            own_store,
        )

    def _warm(self, request: Warm) -> Reply:
        import_libraries(request.libraries)
        return Reply()

    def _run(self, request: Run) -> Reply:
        def send(event: Event) -> None:
            # Tokens come too fast to be copied.
            object.__setattr__(event, "request", request.id)
            self._send(event)

        with self._graph.open(request.thread, request.settings) as opened:
            if request.in_store:
                return answer_in_store(request, request.in_store, opened, self._controls[request.id], send)
            code = self._provenance.save(opened.graph, self._database)
            run = GraphRun(request, opened, self._controls[request.id], send, code, self._untracked)
            if request.fork is None:
                return run.start(self._database, self._graph.name)
            plan = self._plan_fork(request.fork, opened)
            self._previewed = None
            return run.fork(*plan)

    def _preview(self, request: PreviewFork) -> Reply:
        with self._graph.open(request.thread, request.settings) as opened:
            _, moment, edited = self._plan_fork(request.fork, opened)
        values = edited.checkpoint["channel_values"]
        state = {key: packed(value) for key, value in values.items() if names.is_state(key)}
        return ForkPreview(state, (*edited.next, *_unfinished_beside(moment)), edited.notes)

    def _plan_fork(self, point: ForkPoint, opened: OpenGraph) -> tuple[Journal, Moment, EditedCheckpoint]:
        source = self._journal_with(point.checkpoint, opened)
        moment = moment_of(source, point)
        # A router may ask a model. The fork must do what its preview showed, and not pay twice.
        key = (point.checkpoint, point.edits, opened.settings)
        if self._previewed is None or self._previewed[0] != key:
            edited = edit_checkpoint(source, moment.checkpoint, point.edits, opened.graph, opened.invoke)
            self._previewed = key, edited
        return source, moment, self._previewed[1]

    def _decode(self, request: Decode) -> Reply:
        with self._graph.open() as opened:
            if isinstance(request.value, StoredDelta):
                vetted = VettedSerializer(opened.serde, opened.graph)
                return Decoded(packed(delta_value(request.value, opened.graph, vetted)))
            serde = VettedSerializer(opened.serde, opened.graph) if request.is_foreign else opened.serde
            return Decoded(packed(serde.loads_typed(request.value)))

    def _adopt(self, request: Adopt) -> Reply:
        with self._graph.open(request.thread, request.settings) as opened:
            adopt(
                request,
                opened,
                self._database,
                self._graph.name,
                self._provenance.save(opened.graph, self._database),
            )
        return Reply()

    def _try(self, request: TryNode) -> Reply:
        with self._graph.open(request.thread, request.settings) as opened:
            source = self._journal_with(request.checkpoint, opened)
            start = find_row(self._database, "checkpoints", request.checkpoint)
            task = find_row(self._database, "tasks", request.task) if request.task else None
            if task:
                start = (
                    Journal(self._database, opened.serde, source.thread, task["branch"]).find(start["id"])
                    or start
                )
            try:
                with opened.replying(replies_for(source, request.reuse, CallKeys(request.reuse))):
                    return try_node(source, start, request.node, task, opened)
            except LiveCall:
                raise Refusal("The node makes a model call that no recorded reply answers.") from None

    def _journal_with(self, checkpoint: int, opened: OpenGraph) -> Journal:
        branch = find_row(self._database, "checkpoints", checkpoint)["branch"]
        return Journal(
            self._database, opened.serde, find_row(self._database, "branches", branch)["thread"], branch
        )

    def _search_memory(self, request: SearchMemory) -> Reply:
        with self._graph.open(settings=RunSettings()) as opened:
            items = _apply(opened, SearchOp((), limit=MOST_SEARCHED if request.text else request.limit + 1))
        text = request.text.casefold()
        found = [
            item for item in items if text in f"{'/'.join(item.namespace)} {item.key} {item.value}".casefold()
        ]
        shown = (
            MemoryItem(
                item.namespace,
                item.key,
                packed(item.value),
                item.updated_at.timestamp(),
                (item.namespace, item.key) in opened.store.written,
            )
            for item in found[: request.limit]
        )
        return MemoryItems(tuple(shown), len(found) > request.limit or len(items) == MOST_SEARCHED)

    def _edit_memory(self, request: EditMemory) -> Reply:
        with self._graph.open(settings=RunSettings()) as opened:
            old = _apply(opened, GetOp(request.namespace, request.key))
            value: Any = request.patch and apply_patch(request.patch, old and old.value, request.key)
            if request.patch and not isinstance(value, dict):
                raise Refusal("An item of the Store must be a JSON object.")
            _apply(opened, PutOp(request.namespace, request.key, value))
        return Reply()


def _apply(opened: OpenGraph, op: Op) -> Any:
    return (opened.engine.wait(opened.store.abatch([op])) if opened.is_async else opened.store.batch([op]))[0]


def _unfinished_beside(moment: Moment) -> list[str]:
    """The nodes that were under way beside a step inside a subgraph, and so run again."""
    nodes = []
    for head in moment.heads:
        waiting = json.loads(head["next"]) if head["id"] != moment.checkpoint["id"] else []
        done = [task["node"] for task in moment.finished_tasks if task["checkpoint"] == head["id"]]
        done += [inner["owner"] for inner in moment.heads if inner["host_checkpoint"] == head["id"]]
        nodes += [node for node in waiting if node not in done and not node.endswith("__start__")]
    return nodes
