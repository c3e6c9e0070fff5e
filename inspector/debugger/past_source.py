"""The code that a node ran with at the cursor."""

import re
from dataclasses import dataclass

from inspector.debugger.cursor import Cursor
from inspector.probe.description import START, Node, RecordedCode

# The names that IPython, Jupyter and Colab give to a cell's code.
_CELL = re.compile(r"^<|[/\\](ipykernel_\d+[/\\]|ipython-input-)[^/\\]+$")


@dataclass(frozen=True)
class PastCode:
    node: Node
    code: RecordedCode
    # The step whose run it is from, or None for the one that has not ended.
    position: int | None


def is_cell(path: str) -> bool:
    return bool(_CELL.search(path))


def node_at(cursor: Cursor) -> str | None:
    """The node that failed at the head, else the first that made the cursor's step."""
    path = cursor.path
    if path is None or cursor.position < 0:
        return None
    failed = path.history.failed_tasks(path.branch) if cursor.at_head else []
    tasks = failed or path.tasks(cursor.position)
    return next((task.node for task in tasks if not task.node.endswith(START)), None)


def past_code(cursor: Cursor, node: str) -> PastCode | None:
    """Of the node's latest visit in the turn. A thread's runs may each have had other code."""
    path = cursor.path
    if path is None or cursor.position < 0:
        return None
    steps = path.history.open_steps(path.branch) if cursor.at_head else []
    tasks = [task for step in steps for task in path.history.tasks_from(step) if task.node == node]
    position = None if tasks else path.visits(cursor.position).get(node, [cursor.position])[-1]
    if position is not None:
        tasks = [task for task in path.tasks(position) if task.node == node]
    code = cursor.store.code(max((task.run for task in tasks), default=path.steps[cursor.position].run))
    found = (
        next((each for each in code.description.topology.nodes if each.id == node), None) if code else None
    )
    return PastCode(found, code, position) if code and found else None
