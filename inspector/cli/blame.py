"""`graph-inspector blame`."""

from typing import NamedTuple

import click

from inspector.cli.opening import exactly, find_step, open_thread, opened
from inspector.cli.options import branch_option, output_options, project_options, thread_option
from inspector.cli.printing import print_json, print_table, print_text
from inspector.cli.reports import head_of
from inspector.debugger.blame import (
    EDIT,
    INPUT,
    NOBODY,
    Alteration,
    Subject,
    alterations,
    outcome_text,
    subject_at,
    value_left,
)
from inspector.debugger.debugger import Debugger
from inspector.debugger.ledger import Ledger
from inspector.debugger.reading import channel_of, label_of
from inspector.model.diff import ABSENT, ValuePath, format_path
from inspector.model.errors import UserError
from inspector.model.path import BranchPath
from inspector.model.rendering import to_json
from inspector.model.secrets import Mask
from inspector.model.selectors import parse_path, select
from inspector.model.values import Unreadable, Value
from inspector.probe.description import END, START
from inspector.probe.names import node_id


@click.command()
@click.argument("target")
@click.argument("path")
@thread_option
@click.option("--at", metavar="CHECKPOINT", help="Up to this one; by default the head of the branch.")
@branch_option
@project_options
@output_options
def blame(
    target: str,
    path: str,
    thread: str,
    at: str | None,
    branch: str | None,
    graph: str | None,
    python: str | None,
    as_json: bool,
    reveal: bool,
) -> None:
    """List the steps that changed PATH, such as order.items[2].price, oldest first."""
    with opened(target, python, reveal=reveal) as debugger:
        open_thread(debugger, graph, thread, branch)
        answer = exactly(debugger, lambda: _ask(debugger, path, at))
        ledger, key, found = answer.ledger, answer.subject.key, answer.found
        if len(answer.wanted) > 1 and not (answer.has_any or answer.unreadable):
            raise UserError(f"{format_path(answer.wanted)} has no value at any step of this branch.")
        if as_json:
            print_json([_entry(ledger, each) | _value(ledger, key, each, debugger.mask) for each in found])
        elif found:
            rows = [
                _row(_entry(ledger, each), outcome_text(ledger, key, each, debugger.mask)) for each in found
            ]
            print_table(("CHECKPOINT", "TIMELINE", "SUPERSTEP", "NODE", "EFFECT", "VALUE"), rows)
        elif not answer.unreadable:
            print_text(f"No step changed {format_path(answer.wanted)}.")
        if answer.unreadable:
            print_text(debugger.mask.text(answer.unreadable), err=True)


class _Answer(NamedTuple):
    ledger: Ledger
    wanted: ValuePath
    subject: Subject
    found: list[Alteration]
    # Up to the head of the branch.
    has_any: bool
    # Says so, if the value cannot be read at the step that was asked about.
    unreadable: str


def _ask(debugger: Debugger, path: str, at: str | None) -> _Answer:
    steps, position, stop = _extent(debugger, at)
    ledger = Ledger(debugger.store, steps)
    wanted = (path,) if path in steps.key_writers() else parse_path(path)
    subject = _subject(debugger, ledger, position, wanted)
    found = [each for some in alterations(ledger, subject, range(stop)) for each in some]
    has_any = bool(found) or any(alterations(ledger, subject, range(stop, len(steps.steps))))
    value, unreadable = select(ledger.state(position).get(subject.key), subject.selector), ""
    if isinstance(value, Unreadable):
        unreadable = f"{format_path(wanted)} cannot be read at {steps.steps[position].id}: {value.reason}."
    return _Answer(ledger, wanted, subject, found, has_any, unreadable)


def _extent(debugger: Debugger, at: str | None) -> tuple[BranchPath, int, int]:
    """The steps, the position whose state the path refers to, and the position before which to stop."""
    path, step = debugger.cursor.path, find_step(debugger, at) if at else head_of(debugger)
    if path is None or step is None or not path.steps:
        raise UserError("The thread has no steps yet.")
    if at and path.position_of(step.id) is None and step.branch != path.branch:
        path = path.history.path(step.branch)
    position = path.position_of(step.id)
    if position is None:
        # An input that has yet to be applied has changed nothing.
        position = path.position_of(step.parent)
    if position is None:
        return path, 0, 0
    return path, position, position + 1 if at else len(path.steps)


def _subject(debugger: Debugger, ledger: Ledger, position: int, wanted: ValuePath) -> Subject:
    path, key = ledger.path, channel_of(ledger.path, str(wanted[0]))
    code = debugger.store.code(path.steps[position].run)
    declared = [each.name for each in code.description.keys] if code else []
    known = dict.fromkeys((*ledger.state(position), *path.key_writers(), *declared))
    if key in known:
        return subject_at(ledger, position, key, wanted[1:])
    # The state of an entrypoint is what it returned.
    if select(ledger.state(position).get(END), wanted[:1]) is not ABSENT:
        return subject_at(ledger, position, END, wanted)
    raise UserError(f"The state has no key {key!r}. Its keys are: {', '.join(map(label_of, known))}.")


def _entry(ledger: Ledger, found: Alteration) -> dict[str, Value]:
    writer, step = found.writer, ledger.path.steps[found.writer.position]
    others = {INPUT: node_id(step.owner, START), EDIT: "__edit__", NOBODY: None}
    return {
        "checkpoint": step.id,
        "namespace": step.namespace,
        "step": step.number,
        "timeline_position": writer.position,
        "node": writer.name if writer.is_node else others[writer.name],
        "effect": found.effect,
        "uncertain": writer.is_uncertain,
    }


def _value(ledger: Ledger, key: str, found: Alteration, mask: Mask) -> dict[str, Value]:
    value = value_left(ledger, key, found)
    if isinstance(value, Unreadable):
        return {"reason": mask.text(value.reason)}
    return {} if value is ABSENT else {"value": to_json(value, mask, (key, *found.selector)[-1])}


def _row(entry: dict[str, Value], value: str) -> tuple[object, ...]:
    node = (entry["node"] or f"({NOBODY})") + "?" * entry["uncertain"]
    return entry["checkpoint"], entry["timeline_position"], entry["step"], node, entry["effect"], value
