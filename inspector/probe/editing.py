"""Makes the checkpoint that an edit leads to. `update_state` would drop gotos and go through reducers."""

import copy
import json
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from langgraph.channels import UntrackedValue
from langgraph.checkpoint.base import Checkpoint
from langgraph.checkpoint.base.id import uuid6
from langgraph.pregel import Pregel

from . import names
from .anatomy import builder_of, graph_at
from .checkpoints import load_checkpoint, save_checkpoint, serialize
from .description import START
from .failures import Refusal
from .journal import Journal
from .patches import apply_patch
from .protocol import Edit
from .rerouting import Invoke, reroute
from .schemas import key_types
from .typed_values import check_state, typed_edit


@dataclass(frozen=True)
class EditedCheckpoint:
    original: sqlite3.Row
    checkpoint: Checkpoint
    keys: list[str]
    notes: tuple[str, ...]

    @property
    def next(self) -> list[str]:
        if START in self.checkpoint["channel_values"]:
            return list(json.loads(self.original["next"]))
        scheduled = names.scheduled(self.checkpoint["channel_values"])
        return [names.node_id(self.original["owner"], name) for name in scheduled]


def edit_checkpoint(
    source: Journal, row: sqlite3.Row, edits: tuple[Edit, ...], root: Pregel[Any], invoke: Invoke
) -> EditedCheckpoint:
    checkpoint = load_checkpoint(source, row)
    values, versions = checkpoint["channel_values"], checkpoint["channel_versions"]
    graph = _graph_that_saved(checkpoint, root, row["owner"])
    keys = [_channel(edit.key, graph, values) for edit in edits]
    version = max(map(int, versions.values()), default=0) + 1
    for key, edit in zip(keys, edits, strict=True):
        values[key] = _edited_value(graph, key, edit, values)
        serialize(source, key, values[key])
        versions[key] = version
        if key != START and isinstance(values.get(START), dict):
            # The input that is still to be applied would overwrite the edit.
            values[START].pop(key, None)
    notes: tuple[str, ...] = ()
    if graph is None:
        notes = ("This subgraph appears only at run time, so its schema and routers cannot be consulted.",)
    elif edits and builder_of(graph):
        check_state(graph, values, keys)
        reroute(source, row, checkpoint, keys, graph, invoke)
    untracked = (key for key in versions if graph and isinstance(graph.channels.get(key), UntrackedValue))
    notes += tuple(f"{key} is not checkpointed, so it starts empty." for key in untracked)
    return EditedCheckpoint(row, checkpoint, keys, notes)


def save_edit(journal: Journal, edited: EditedCheckpoint) -> None:
    row, step = edited.original, edited.original["step"] + 1
    checkpoint = edited.checkpoint.copy()
    checkpoint["id"], checkpoint["ts"] = str(uuid6(clock_seq=step)), datetime.now(UTC).isoformat()
    # Without this list, LangGraph looks at every node's triggers.
    checkpoint["updated_channels"] = None
    metadata = {**json.loads(row["metadata"]), "source": "update", "step": step}
    if names.LAST_STEP in metadata:
        # The edit's own step is not one of the graph's.
        metadata[names.LAST_STEP] += 1
    save_checkpoint(
        journal,
        checkpoint,
        metadata,
        namespace=row["namespace"],
        parent=row["id"],
        host_task=row["host_task"],
        edited=edited.keys,
        scheduled=edited.next,
    )


def _graph_that_saved(checkpoint: Checkpoint, root: Pregel[Any], owner: str) -> Pregel[Any] | None:
    """A node may call several subgraphs, of which only the first is known."""
    graph = graph_at(root, owner)
    if graph and owner and not checkpoint["channel_versions"].keys() <= {*graph.channels, names.SENDS}:
        return None
    return graph


def _channel(key: str, graph: Pregel[Any] | None, values: dict[str, Any]) -> str:
    channels = [each for each in (key_types(graph) if graph else values) if names.is_state(each)]
    if graph and (builder := builder_of(graph)):
        channels = [each for each in channels if each in builder.channels or each in values]
    by_label = {
        names.KEY_LABELS[each]: each for each in channels if each in names.KEY_LABELS and each in values
    }
    by_label.update((each, each) for each in channels if each not in names.KEY_LABELS)
    if key not in by_label:
        raise Refusal(f"The state has no key {key!r}. Its keys are: {', '.join(by_label)}.")
    return by_label[key]


def _edited_value(graph: Pregel[Any] | None, key: str, edit: Edit, values: dict[str, Any]) -> Any:
    old = values.get(key)
    if not edit.merge:
        value = apply_patch(edit.patch, old, edit.key)
        # The raw input of a StateGraph may hold any part of its schema.
        return value if key == START and graph and builder_of(graph) else typed_edit(graph, key, value, old)
    if graph is None:
        raise Refusal("This subgraph appears only at run time, so its reducers are not known.")
    spec: Any = graph.channels[key]
    channel = spec.from_checkpoint(copy.deepcopy(old)) if key in values else spec.copy()
    try:
        channel.update([apply_patch(edit.patch, None, edit.key)])
    except Exception as error:
        raise Refusal(f"The reducer of {key} refused the value: {type(error).__name__}: {error}") from None
    return typed_edit(graph, key, channel.get(), old)
