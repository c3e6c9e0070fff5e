"""What a workspace's runs were given, beside their checkpoints: inputs, settings and the Store."""

import json
from contextlib import closing
from dataclasses import dataclass

from inspector.model.values import Value
from inspector.probe import tables
from inspector.stores.workspace import Workspace


@dataclass(frozen=True)
class RunConditions:
    # What the journal keeps of each run of the thread, by its row.
    records: dict[int, Value]
    # The namespace, key and value of each item that existed when the thread began.
    items: tuple[tuple[list[str], str, Value], ...]
    # How many of them have been written since. Only an item's latest value is kept.
    rewritten: int


def run_conditions(workspace: Workspace, thread: int, graph: str) -> RunConditions:
    with closing(tables.connect(workspace.path)) as database:
        runs = database.execute(
            "SELECT runs.row, started, record FROM runs JOIN branches ON branches.row = branch"
            " WHERE thread = ? ORDER BY runs.row",
            (thread,),
        ).fetchall()
        records = {row: json.loads(record) for row, _, record in runs}
        scope = next((record["store"] for record in records.values() if "store" in record), None)
        # A graph that has a Store of its own does not see the project's. Not every run names its Store.
        items = database.execute(
            "SELECT namespace, key, type, value, updated >= :began FROM memory"
            " WHERE value IS NOT NULL AND created < :began"
            " AND scope = coalesce(:scope, (SELECT scope FROM memory WHERE scope = :graph), '')"
            " ORDER BY row",
            {"scope": scope, "graph": graph, "began": min((started for _, started, _ in runs), default=0)},
        ).fetchall()
    decode = workspace.values.decoder.decode
    return RunConditions(
        records,
        tuple((json.loads(namespace), key, decode(data, kind)) for namespace, key, kind, data, _ in items),
        sum(is_rewritten for *_, is_rewritten in items),
    )
