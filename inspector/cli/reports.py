"""`threads`, `history` and `state`, which only read."""

from datetime import datetime

import click

from inspector.cli.opening import exactly, find_step, open_thread, opened, threads_of
from inspector.cli.options import branch_option, output_options, project_options, thread_option
from inspector.cli.printing import print_json, print_table, print_text
from inspector.debugger.debugger import Debugger
from inspector.debugger.reading import label_of, result_of
from inspector.model.history import Step, Task, ThreadSummary
from inspector.model.messages import is_message_list, parse_message
from inspector.model.rendering import preview, to_json, to_text
from inspector.model.secrets import Mask
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Value
from inspector.stores.foreign.store import CheckpointStore


@click.command()
@click.argument("target")
@project_options
@output_options
def threads(target: str, graph: str | None, python: str | None, as_json: bool, reveal: bool) -> None:
    """List the threads, the most recently active first."""
    with opened(target, python, reveal=reveal) as debugger:
        rows = [
            {
                "thread": each.id,
                "graph": each.graph or None,
                "kept": "outside" if each.is_outside else "workspace",
                "status": each.status,
                "checkpoints": each.checkpoints,
                "branches": each.branches,
                "updated": datetime.fromtimestamp(each.updated).astimezone().isoformat(timespec="seconds"),
                "title": debugger.mask.text(each.title),
            }
            for each in (_counted(debugger, thread) for thread in threads_of(debugger, graph))
        ]
    if as_json:
        print_json(rows)
    elif rows:
        print_table([name.upper() for name in rows[0]], [list(row.values()) for row in rows])
    else:
        print_text("No threads yet. `graph-inspector run` starts one.")


@click.command()
@click.argument("target")
@thread_option
@click.option("--branch", metavar="ID", help="Only this branch's own checkpoints.")
@project_options
@output_options
def history(
    target: str,
    thread: str,
    branch: str | None,
    graph: str | None,
    python: str | None,
    as_json: bool,
    reveal: bool,
) -> None:
    """List a thread's checkpoints in all branches and subgraphs, oldest first."""
    with opened(target, python, reveal=reveal) as debugger:
        open_thread(debugger, graph, thread, branch)
        recorded = debugger.cursor.history
        assert recorded is not None
        branches = [debugger.cursor.find_branch(branch).row] if branch else recorded.branches
        steps = sorted(step for each in branches for step in recorded.steps(each))
        entries = [_entry(recorded, step, _is_damaged(debugger, step)) for step in steps]
    if as_json:
        print_json(entries)
        return
    rows = [
        (
            each["checkpoint"] + " (damaged)" * each["damaged"],
            each["branch"],
            step.owner,
            each["step"],
            _writes_text(recorded.producers(step), each["writes"]),
            ", ".join(step.next),
        )
        for step, each in zip(steps, entries, strict=True)
    ]
    print_table(("CHECKPOINT", "BRANCH", "IN", "SUPERSTEP", "WRITES", "NEXT"), rows)


@click.command()
@click.argument("target")
@thread_option
@click.option("--at", metavar="CHECKPOINT", help="By default the head of the branch.")
@branch_option
@project_options
@output_options
def state(
    target: str,
    thread: str,
    at: str | None,
    branch: str | None,
    graph: str | None,
    python: str | None,
    as_json: bool,
    reveal: bool,
) -> None:
    """Print the state at a checkpoint."""
    with opened(target, python, reveal=reveal) as debugger:
        open_thread(debugger, graph, thread, branch)
        values = state_at(debugger, find_step(debugger, at) if at else head_of(debugger))
    if as_json:
        print_json(to_json(values, debugger.mask))
    else:
        print_state(debugger, values)


def _counted(debugger: Debugger, thread: ThreadSummary) -> ThreadSummary:
    """A server counts checkpoints only in a thread that is asked for by its id."""
    return debugger.catalogue.reread(thread) if thread.is_outside and not thread.checkpoints else thread


def head_of(debugger: Debugger) -> Step | None:
    cursor = debugger.cursor
    return cursor.history.head(cursor.branch.row) if cursor.history and cursor.branch else None


def state_at(debugger: Debugger, step: Step | None) -> dict[str, Value]:
    if step is None:
        return {}
    return exactly(debugger, lambda: result_of(debugger.store.state(step)))


def print_state(debugger: Debugger, values: dict[str, Value]) -> None:
    for key, value in values.items():
        if is_message_list(value):
            print_text("\n".join([f"{key}:", *(_message_text(each, debugger.mask) for each in value)]))
        else:
            print_text(f"{key}: {to_text(value, debugger.mask, key)}")


def _message_text(value: Value, mask: Mask) -> str:
    message = parse_message(value)
    calls = (f"calls {call.name} {preview(call.args, mask, width=400)}" for call in message.tool_calls)
    lines = [*mask.text(message.text).splitlines(), *calls, *["(an image)"] * len(message.images)]
    return f"  {message.role}: " + "\n    ".join(lines)


def _entry(recorded: ThreadHistory, step: Step, is_damaged: bool) -> dict[str, Value]:
    writes = [(task.node, key) for task in recorded.producers(step) for key in task.keys]
    writes += [("__edit__", key) for key in step.edited]
    return {
        "checkpoint": step.id,
        "parent": step.parent,
        "branch": recorded.branches[step.branch].id,
        "namespace": step.namespace,
        "step": step.number,
        "source": step.source,
        "next": list(step.next),
        "uncertain": any(task.is_uncertain for task in recorded.producers(step)),
        "damaged": is_damaged,
        "writes": [{"node": node, "key": label_of(key)} for node, key in writes],
    }


def _is_damaged(debugger: Debugger, step: Step) -> bool:
    return isinstance(debugger.store, CheckpointStore) and debugger.store.is_known_damaged(step)


def _writes_text(tasks: list[Task], writes: list[dict[str, str]]) -> str:
    keys: dict[str, dict[str, None]] = {task.node: {} for task in tasks}
    for write in writes:
        keys.setdefault(write["node"], {})[write["key"]] = None
    return "; ".join(f"{node}: {', '.join(written) or 'nothing'}" for node, written in keys.items())
