"""Lets the routers of the step before an edit decide again. What nodes chose with `Command(goto)` stays."""

import json
import sqlite3
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from langchain_core.runnables import Runnable
from langgraph._internal._typing import MISSING
from langgraph.channels import BaseChannel
from langgraph.checkpoint.base import Checkpoint
from langgraph.pregel import Pregel
from langgraph.pregel._algo import PregelTaskWrites, apply_writes

from . import names
from .anatomy import routers
from .blobs import Write
from .checkpoints import load_checkpoint
from .failures import Refusal
from .journal import Journal

_DEFAULT_BUDGET = 10_000
# Calls a runnable as the graph's run would, with these extra configurable values.
Invoke = Callable[[Runnable[Any, Any], Any, dict[str, Any]], Any]


def reroute(
    source: Journal, row: sqlite3.Row, edited: Checkpoint, keys: list[str], graph: Pregel[Any], invoke: Invoke
) -> None:
    """Does that step's routing again, from its own start, so that joins and deferred nodes stay right."""
    step: sqlite3.Row | None = row
    while step and step["edited"]:
        keys = keys + json.loads(step["edited"])
        step = source.find(step["parent"])
    start = source.find(step["parent"]) if step and step["source"] == "loop" else None
    if start is None or step is None:
        return
    tasks = [
        task for task in source.tasks_of(start) if task["writes"] and task["node"] and not task["caller"]
    ]
    if not any(routers(graph, _name(task)) for task in tasks):
        return
    before = load_checkpoint(source, start)
    edits = {key: edited["channel_values"][key] for key in keys if key in edited["channel_values"]}
    last_step = json.loads(step["metadata"]).get(names.LAST_STEP, step["step"] + _DEFAULT_BUDGET)
    steps, redone = SimpleNamespace(step=step["step"], stop=last_step), []
    for index, task in enumerate(tasks):
        name, writes = _name(task), source.load_writes(task["writes"])
        routes = [write for write in writes if names.is_routing(write[0])]
        # A node whose error was handled never reached its routers.
        if routers(graph, name) and not task["failure"]:
            state = (
                _seen_by_router(graph, source, start, writes) if len(tasks) > 1 else edited["channel_values"]
            )
            routes = routes[: task["gotos"]] + _decide(graph, name, {**state, **edits}, steps, invoke)
        triggers = graph.nodes[name].triggers if names.pulled_node(task["path"]) else [names.PUSH]
        redone.append(PregelTaskWrites((index,), name, routes, triggers))

    channels = {key: channel for key, channel in _channels(graph, before).items() if names.is_routing(key)}
    apply_writes(before, channels, redone, lambda version, _: (version or 0) + 1, graph.trigger_to_nodes)
    for key, channel in channels.items():
        edited["channel_values"].pop(key, None)
        if (value := channel.checkpoint()) is not MISSING:
            edited["channel_values"][key] = value
        if key in before["channel_versions"]:
            edited["channel_versions"][key] = before["channel_versions"][key]


def _name(task: sqlite3.Row) -> str:
    return str(task["node"]).rpartition(":")[2]


def _channels(graph: Pregel[Any], checkpoint: Checkpoint) -> dict[str, BaseChannel[Any, Any, Any]]:
    return {
        key: spec.from_checkpoint(checkpoint["channel_values"].get(key, MISSING))
        for key, spec in graph.channels.items()
        if isinstance(spec, BaseChannel)
    }


def _seen_by_router(
    graph: Pregel[Any], source: Journal, start: sqlite3.Row, writes: list[Write]
) -> dict[str, Any]:
    """A router sees its own node's writes, and not those of parallel nodes."""
    channels = {
        key: each
        for key, each in _channels(graph, load_checkpoint(source, start)).items()
        if names.is_state(key)
    }
    for key, channel in channels.items():
        channel.update([value for written, value in writes if written == key])
    return {key: channel.get() for key, channel in channels.items() if channel.is_available()}


def _decide(graph: Pregel[Any], name: str, state: dict[str, Any], steps: Any, invoke: Invoke) -> list[Write]:
    for key, spec in graph.channels.items():
        if not isinstance(spec, BaseChannel):
            state[key] = spec.get(steps)
        elif key not in state and (empty := spec.from_checkpoint(MISSING)).is_available():
            state[key] = empty.get()

    def read(select: str | list[str], fresh: bool = False) -> Any:
        return (
            state.get(select)
            if isinstance(select, str)
            else {key: state[key] for key in select if key in state}
        )

    routes: list[Write] = []
    # A node's first writer saves what it returned. The others are its edges and routers.
    for writer in graph.nodes[name].writers[1:]:
        invoke(writer, None, {names.SEND_KEY: routes.extend, names.READ_KEY: read})
    for channel, value in routes:
        if (target := names.route_target(channel, value)) not in graph.nodes:
            raise Refusal(f"With this edit, the router of {name} chooses {target!r}, which is not a node.")
    return routes
