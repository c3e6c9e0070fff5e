"""Runs one node on a past step's input with today's code. Nothing of it is kept."""

import json
import sqlite3
from contextlib import closing
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, Checkpoint, CheckpointTuple
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import ParentCommand
from langgraph.pregel import Pregel
from langgraph.pregel.protocol import StreamProtocol
from langgraph.runtime import Runtime
from langgraph.types import Command, Send

from . import names, tables
from .anatomy import builder_of, graph_at
from .blobs import Write
from .branching import moment_of
from .checkpoints import load_checkpoint
from .continuity import Continuity
from .description import END, is_within
from .display import packed
from .failures import Refusal
from .journal import Journal
from .loaded_graph import OpenGraph
from .memory import OverlayStore
from .protocol import ForkPoint, Tried
from .surrogates import ExactSerializer


def try_node(
    source: Journal, start: sqlite3.Row, node: str, task: sqlite3.Row | None, opened: OpenGraph
) -> Tried:
    owner, _, name = node.rpartition(":")
    graph = graph_at(opened.graph, owner)
    if graph is None or name not in graph.nodes or owner != start["owner"]:
        raise Refusal(
            f"The graph has no node {node!r} that can be run on its own.",
            "It may have been renamed or removed, or its subgraph may appear only at run time.",
        )
    saver = _Scratch(serde=ExactSerializer(opened.serde))
    thread = opened.config["configurable"]["thread_id"]
    saver.seed(thread, "", start, _with_one_task(load_checkpoint(source, start), graph, name, task))
    # A subgraph with `checkpointer=True` remembers its earlier calls.
    for head in moment_of(source, ForkPoint(start["row"])).heads:
        if names.outlives_its_task(head["namespace"]) and is_within(head["owner"], node):
            namespace = "|".join(head["namespace"].split("|")[node.count(":") :])
            saver.seed(thread, namespace, head, load_checkpoint(source, head))
    try:
        written = _run(graph, saver, opened, _answers(source, start, task) if task else [])
    except ParentCommand as handover:
        return _handed_over(handover.args[0], owner.rpartition(":")[0])
    if error := dict(written).get(names.ERROR):
        raise error
    return Tried(
        tuple((key, packed(value)) for key, value in written if names.is_state(key)),
        tuple(target for target, _ in names.routes(owner, written)),
        tuple(packed(each.value) for each in dict(written).get(names.INTERRUPT, ())),
    )


class _Scratch(InMemorySaver):
    get_next_version = BaseCheckpointSaver.get_next_version
    # Of the one task, as it last ended.
    written: list[Write] | None = None
    saves = 0

    def forget(self) -> None:
        self.written, self.saves = None, 0

    def seed(self, thread: str, namespace: str, row: sqlite3.Row, checkpoint: Checkpoint) -> None:
        config: RunnableConfig = {"configurable": {"thread_id": thread, "checkpoint_ns": namespace}}
        metadata: Any = {**json.loads(row["metadata"]), "parents": {}}
        self.put(config, checkpoint, metadata, checkpoint["channel_versions"])

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        saved = super().get_tuple(config)
        if saved and config["configurable"].get("checkpoint_ns") and not saved.metadata["parents"]:
            # A seeded subgraph would "resume" its previous call and ignore its input.
            config["configurable"].pop(names.RESUMING_KEY, None)
        return saved

    def put_writes(self, config: RunnableConfig, writes: Any, task_id: str, task_path: str = "") -> None:
        super().put_writes(config, writes, task_id, task_path)
        self.saves += 1
        is_own = names.pulled_node(task_path) or names.send_index(task_path) is not None
        if is_own and not config["configurable"]["checkpoint_ns"]:
            self.written = list(writes)


def _run(
    graph: Pregel[Any], saver: _Scratch, opened: OpenGraph, answers: list[tuple[Any, Any]]
) -> list[Write]:
    options: dict[str, Any] = {"context": opened.context(), "durability": "sync"}
    with closing(tables.connect_by_name(":memory:")) as scratch, Continuity({}, keeps_budget=True).applied():
        store = OverlayStore(scratch, opened.serde, "", opened.store, None)
        config: RunnableConfig = {
            "configurable": {
                **(opened.graph.config or {}).get("configurable", {}),
                **opened.config["configurable"],
                # `Continuity` gives the steps that were left only to a run that is listened to.
                names.STREAM_KEY: StreamProtocol(lambda chunk: None, set()),
                names.RUNTIME_KEY: Runtime(store=store),
            }
        }
        stops = {"interrupt_before_nodes": [], "interrupt_after_nodes": "*"}
        alone = graph.copy({"checkpointer": saver, "store": store, "cache": None, **stops})
        given: Any = None
        while True:
            saver.forget()
            if opened.is_async:
                opened.engine.wait(alone.ainvoke(given, config, **options))
            else:
                alone.invoke(given, config, **options)
            if saver.written is None and saver.saves:
                # A static breakpoint inside its subgraph.
                given = None
            elif answers and (asked := dict(saver.written or ()).get(names.INTERRUPT)):
                given = Command(resume={asked[0].id: _take_answer(answers, asked[0].value)})
            else:
                return saver.written or []


def _answers(source: Journal, start: sqlite3.Row, task: sqlite3.Row) -> list[tuple[Any, Any]]:
    """Each question that the task, its subgraphs or the tasks that it called asked, with its answer."""
    query = "SELECT * FROM interrupts WHERE branch = ? AND status = 'answered' ORDER BY row"
    found = []
    for asked in source.database.execute(query, (task["branch"],)).fetchall():
        place, asker = source.find(asked["checkpoint"]), asked["task"]
        while place and place["id"] != start["id"]:
            asker = place["host_task"]
            place = source.find(place["host_checkpoint"])
        was_called = asked["checkpoint"] == start["id"] and asked["node"].startswith(f"{task['node']}:")
        if place and (asker == task["id"] or was_called):
            found.append((source.blobs.load(asked["value"]), source.blobs.load(asked["answer"])))
    return found


def _take_answer(answers: list[tuple[Any, Any]], question: Any) -> Any:
    """Parallel tasks may ask in another order, and today's code in other words."""
    return answers.pop(next((at for at, each in enumerate(answers) if each[0] == question), 0))[1]


def _handed_over(command: Command[Any], owner: str) -> Tried:
    targets = command.goto if isinstance(command.goto, list | tuple) else [command.goto]
    routes = (each.node if isinstance(each, Send) else str(each) for each in targets)
    return Tried(
        tuple((key, packed(value)) for key, value in command._update_as_tuples()),
        tuple(names.node_id(owner, each) for each in routes if each != END),
        (),
    )


def _with_one_task(
    checkpoint: Checkpoint, graph: Pregel[Any], name: str, task: sqlite3.Row | None
) -> Checkpoint:
    values = checkpoint["channel_values"]
    sends = values.get(names.SENDS, [])
    if builder := builder_of(graph):
        values = {key: value for key, value in values.items() if not names.is_routing(key)}
        if task is None:
            own = [each for each in sends if each.node == name][:1]
        else:
            own = [] if (index := names.send_index(task["path"])) is None else [sends[index]]
        trigger = graph.nodes[name].triggers[0]
        values.update({names.SENDS: own} if own else {trigger: names.fired(builder.nodes[name].defer)})
    versions: Any = dict.fromkeys(values, 1)
    return {
        **checkpoint,
        "channel_values": values,
        "channel_versions": versions,
        "versions_seen": {},
        "updated_channels": None,
    }
