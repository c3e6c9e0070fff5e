"""Runs one node on a past step's input with today's code. Nothing of it is kept."""

import sqlite3
from contextlib import closing
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import Checkpoint
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.pregel import Pregel
from langgraph.types import Command

from . import names, tables
from .anatomy import builder_of, graph_at
from .checkpoints import load_checkpoint
from .display import packed
from .failures import Refusal
from .journal import Journal
from .loaded_graph import OpenGraph
from .memory import OverlayStore


def try_node(
    source: Journal, start: sqlite3.Row, node: str, task: sqlite3.Row | None, opened: OpenGraph
) -> tuple[tuple[tuple[str, bytes], ...], tuple[str, ...], tuple[bytes, ...]]:
    """Its writes, the nodes that it would schedule, and what it asked that had no recorded answer."""
    owner, _, name = node.rpartition(":")
    graph = graph_at(opened.graph, owner)
    if graph is None or name not in graph.nodes or owner != start["owner"]:
        raise Refusal(
            f"The graph has no node {node!r} that can be run on its own.",
            "It may have been renamed or removed.",
        )
    saver = _Scratch(serde=opened.serde)
    config: RunnableConfig = {"configurable": {**opened.config["configurable"], "checkpoint_ns": ""}}
    checkpoint = _with_one_task(load_checkpoint(source, start), graph, name, task)
    saver.put(
        config,
        checkpoint,
        {"source": "loop", "step": start["step"], "parents": {}},
        checkpoint["channel_versions"],
    )
    answers = source.answers_at(start).get(task["id"], []) if task else []
    with closing(tables.connect(":memory:")) as scratch:
        scratch.row_factory = sqlite3.Row
        store = OverlayStore(scratch, opened.serde, "", opened.store, None)
        changes = {
            "checkpointer": saver,
            "store": store,
            "interrupt_before_nodes": [],
            "interrupt_after_nodes": "*",
        }
        alone = graph.copy(changes)
        given: Any = None
        while True:
            options: dict[str, Any] = {"context": opened.context(), "durability": "sync"}
            run = alone.ainvoke(given, config, **options) if opened.is_async else None
            opened.engine.wait(run) if run else alone.invoke(given, config, **options)
            asked = dict(saver.last_writes).get(names.INTERRUPT, ())
            if not (asked and answers):
                break
            given = Command(resume={asked[0].id: answers.pop(0)})
    writes = tuple((key, packed(value)) for key, value in saver.last_writes if names.is_state(key))
    routes = (names.route_target(*write) for write in saver.last_writes if names.is_routing(write[0]))
    return (
        writes,
        tuple(names.node_id(owner, each) for each in routes),
        tuple(packed(each.value) for each in asked),
    )


class _Scratch(InMemorySaver):
    last_writes: list[tuple[str, Any]]

    def put_writes(self, config: RunnableConfig, writes: Any, task_id: str, task_path: str = "") -> None:
        super().put_writes(config, writes, task_id, task_path)
        if not config["configurable"]["checkpoint_ns"] and task_path.count("__pregel_") == 1:
            self.last_writes = list(writes)


def _with_one_task(
    checkpoint: Checkpoint, graph: Pregel[Any], name: str, task: sqlite3.Row | None
) -> Checkpoint:
    values = checkpoint["channel_values"]
    sends = values.get(names.SENDS, [])
    if builder := builder_of(graph):
        values = {key: value for key, value in values.items() if not names.is_routing(key)}
        index = names.send_index(task["path"]) if task else None
        own = (
            [sends[index]]
            if index is not None
            else [each for each in sends if each.node == name][: 0 if task else 1]
        )
        trigger = graph.nodes[name].triggers[0]
        values.update(
            {names.SENDS: own} if own else {trigger: names.fired(builder.nodes[name].defer)}
        )
    versions: Any = dict.fromkeys(values, 1)
    return {
        **checkpoint,
        "channel_values": values,
        "channel_versions": versions,
        "versions_seen": {},
        "updated_channels": None,
    }
