"""The workspace's rows as records."""

import json
from functools import lru_cache
from typing import Any

from inspector.model.history import Branch, Call, Step, Task
from inspector.probe import wire

# What repeats from row to row is read as JSON, which is then parsed once and shared.
STEP_COLUMNS = """
    row, branch, id, parent, copy_of, namespace, owner, host_checkpoint, host_task, step, source, time,
    '[' || run || ',' || next || ',' || changed || ',' || coalesce(edited, '[]') || ']'"""
TASK_COLUMNS = """
    row, branch, checkpoint, id, json_array(node, path, caller, is_graph, status), ended, seconds, tokens,
    writes, printf('[%d,%d,%d,%s,%s,%s,%s]', run, gotos, swallowed, keys, routes, decisions, dropped),
    failure"""
CALL_COLUMNS = ", ".join(Call._fields)
BRANCH_COLUMNS = "row, id, title, parent, forked_at, status, reason, failure, updated"


def branch_of(row: Any) -> Branch:
    return Branch(*(*row[:7], row[7] and wire.loads(row[7]), row[8]))


def task_of(row: Any) -> Task:
    failure = row[10] and wire.loads(row[10])
    return Task._make(row[:4] + _tuples(row[4]) + row[5:9] + _tuples(row[9]) + (failure,))


def step_of(row: Any) -> Step:
    return Step._make(row[:-1] + _tuples(row[-1]))


@lru_cache(maxsize=1024)
def _tuples(text: str) -> Any:
    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    return frozen(json.loads(text))
