"""Checkpoints to rows and back. Each key's value is a blob of its own."""

import json
import sqlite3
import sys
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, cast

from langgraph.checkpoint.base import Checkpoint

from . import names
from .blobs import Serialized, Write
from .failures import Refusal
from .journal import Journal, json_list


class Unstorable(Refusal):
    def __init__(self, key: str, summary: str, advice: str) -> None:
        super().__init__(summary, advice)
        self.key = key


def serialize(journal: Journal, key: str, value: Any, writer: str | None = None) -> Serialized:
    known = journal.texts.get(key)
    if known and known[0] is value:
        return known[1]
    # A delta channel's snapshot is the value in a wrapper, and the channel loads the bare value too.
    if type(value).__name__ == "_DeltaSnapshot":
        value = value.value
    try:
        stored = journal.serde.dumps_typed(value)
    except Exception as error:
        raise Unstorable(
            key,
            f"{_subject(key, writer)} cannot be checkpointed: {error}",
            "Keep such objects in the run's context, or in an UntrackedValue channel.",
        ) from error
    if type(value) is str:
        journal.texts[key] = value, stored
    return stored


def save_checkpoint(
    journal: Journal,
    checkpoint: Checkpoint,
    metadata: Mapping[str, Any],
    *,
    namespace: str,
    parent: str | None,
    host_task: str | None,
    edited: list[str] | None = None,
    scheduled: list[str] | None = None,
) -> None:
    values = checkpoint["channel_values"]
    routing = {channel: value for channel, value in values.items() if names.is_routing(channel)}
    state = {
        key: journal.blobs.add_state(key, serialize(journal, key, value))
        for key, value in values.items()
        if key not in routing
    }
    if journal.exact.has_any or metadata["source"] != "loop":
        keep_exact(journal, checkpoint["id"], values)
    owner = names.owner_of(namespace)
    journal.insert(
        "checkpoints",
        namespace=namespace,
        id=checkpoint["id"],
        parent=parent,
        run=journal.run,
        step=metadata["step"],
        source=metadata["source"],
        time=datetime.fromisoformat(checkpoint["ts"]).timestamp(),
        owner=owner,
        host_checkpoint=_host_checkpoint(namespace, metadata),
        host_task=host_task,
        next=json_list(*scheduled or (names.node_id(owner, name) for name in names.scheduled(values))),
        changed=_changed(journal, parent, state, metadata),
        edited=None if edited is None else json.dumps(edited),
        state=json.dumps(state),
        metadata=json.dumps(metadata),
        body=journal.blobs.add(serialize(journal, names.SENDS, {**checkpoint, "channel_values": routing})),
    )
    journal.database.execute(
        "UPDATE branches SET checkpoints = checkpoints + 1 WHERE row = ?", (journal.branch,)
    )
    journal.latest = checkpoint["id"], state


def amend_checkpoint(
    journal: Journal, row: sqlite3.Row, deltas: Mapping[str, Serialized], scheduled: Sequence[str]
) -> None:
    """Adds what only the running graph knows: an entrypoint's name, and the values of delta channels.

    LangGraph leaves those values out of checkpoints. With them, history needs no reducer to be read.
    """
    state = json.loads(row["state"])
    state.update((key, journal.blobs.add_state(key, value)) for key, value in deltas.items())
    nodes = [names.node_id(row["owner"], name) for name in scheduled]
    journal.database.execute(
        "UPDATE checkpoints SET state = ?, changed = ?, next = ? WHERE row = ?",
        (json.dumps(state), _changed(journal, row["parent"], state, {}), json.dumps(nodes), row["row"]),
    )
    journal.latest = row["id"], state


def load_checkpoint(journal: Journal, row: sqlite3.Row) -> Checkpoint:
    checkpoint = journal.blobs.load(row["body"])
    for key, blob in json.loads(row["state"]).items():
        checkpoint["channel_values"][key] = journal.blobs.load_state(key, blob)
    journal.exact.restore(row["id"], checkpoint["channel_values"])
    return cast(Checkpoint, checkpoint)


def keep_exact(journal: Journal, checkpoint: str, values: Mapping[str, Any]) -> None:
    journal.exact.keep(
        checkpoint, ((key, each, serialize(journal, key, each)) for key, each in values.items())
    )


def keep_exact_writes(
    journal: Journal, row: int, writes: Sequence[Write], stored: Sequence[tuple[str, Serialized]], writer: str
) -> None:
    for place in journal.exact.keep(row, ((at, writes[at][1], each[1]) for at, each in enumerate(stored))):
        print(
            f"Graph Inspector: {_subject(writes[place][0], writer)} holds a lone surrogate. It is shown as",
            '"?", which is what LangGraph saves, and what nodes get after an interrupt or a new input.',
            file=sys.stderr,
        )


def _subject(key: str, writer: str | None) -> str:
    what = "A Send" if names.is_routing(key) else f"The key {names.KEY_LABELS.get(key, key)!r}"
    return f"{what}, written by {writer}," if writer else what


def _host_checkpoint(namespace: str, metadata: Mapping[str, Any]) -> str | None:
    parents = [
        checkpoint for enclosing, checkpoint in metadata.get("parents", {}).items() if enclosing != namespace
    ]
    return parents[-1] if parents else None


def _changed(journal: Journal, parent: str | None, state: dict[str, int], metadata: Mapping[str, Any]) -> str:
    if journal.latest and journal.latest[0] == parent:
        before = journal.latest[1]
    else:
        before = json.loads(row["state"]) if (row := journal.find(parent)) else {}
    to_come = metadata.get(names.DELTA_COUNTERS, {}).keys() - state.keys()
    return json_list(
        *(key for key in state | before if state.get(key) != before.get(key) and key not in to_come)
    )


def with_counted_versions(checkpoint: Checkpoint) -> Checkpoint:
    """Other savers count versions in text."""

    def counted(versions: dict[str, Any]) -> dict[str, Any]:
        return {key: int(str(version).partition(".")[0]) for key, version in versions.items()}

    return {
        **checkpoint,
        "channel_versions": counted(checkpoint["channel_versions"]),
        "versions_seen": {node: counted(seen) for node, seen in checkpoint["versions_seen"].items()},
    }
