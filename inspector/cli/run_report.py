"""Prints where a run ended."""

from inspector.cli.printing import failure_text, print_json, print_text
from inspector.cli.reports import head_of, print_state, state_at
from inspector.debugger.debugger import Debugger
from inspector.model.outcome import outcome_of
from inspector.model.rendering import to_json, to_text


def report_run(debugger: Debugger, as_json: bool) -> str:
    cursor, mask = debugger.cursor, debugger.mask
    assert cursor.thread and cursor.history and cursor.branch
    head, outcome = head_of(debugger), outcome_of(cursor.history, cursor.branch.row)
    values, waiting = state_at(debugger, head), cursor.history.waiting(cursor.branch.row)
    if as_json:
        asked = [{"id": each.id, "node": each.node, "value": to_json(each.value, mask)} for each in waiting]
        for entry, each in zip(asked, waiting, strict=True):
            if each.response_schema:
                entry["response_schema"] = each.response_schema
        print_json(
            {
                "thread": cursor.thread.id,
                "branch": cursor.branch.id,
                "checkpoint": head and head.id,
                "status": cursor.branch.status,
                "reason": cursor.branch.reason or None,
                "next": list(outcome.next),
                "state": to_json(values, mask),
                "interrupts": asked,
                "error": outcome.failure and mask.text(outcome.failure.summary),
            }
        )
    else:
        print_state(debugger, values)
        print_text(f"\n{outcome.sentence} (thread {cursor.thread.id}, branch {cursor.branch.id})")
        for each in waiting:
            print_text(f"{each.node} asks (interrupt {each.id}): {to_text(each.value, mask)}")
    if outcome.failure:
        print_text(failure_text(outcome.failure, mask), err=True)
    return cursor.branch.status
