"""What went into a row of a trace, and what came out."""

from inspector.debugger.reading import labelled
from inspector.model.history import Call, Interrupt, Task
from inspector.model.spans import Attempt, Row, Span
from inspector.model.trace import Trace
from inspector.model.values import Value
from inspector.stores.history import History


def parts_of(store: History, trace: Trace, row: Row) -> dict[str, Value]:
    """By name, in the order to show them. What was not recorded is absent."""
    item = row.item
    if isinstance(item, Task):
        return _task_parts(store, trace, item)
    if isinstance(item, Interrupt):
        return {"question": item.value, **({"answer": item.answer} if item.answered else {})}
    if (answers := trace.answers_of(row)) is not None:
        return {"answer": answers[0] if len(answers) == 1 else list(answers)}
    call = item.call if isinstance(item, Attempt) else item
    return _call_parts(store, call) if isinstance(call, Call) else {}


def record_of(span: Span, parts: dict[str, Value]) -> dict[str, Value]:
    """All that is known of a row, to be copied."""
    return {**{name: value for name, value in vars(span).items() if value not in ("", None)}, **parts}


def _call_parts(store: History, call: Call) -> dict[str, Value]:
    parts: dict[str, Value] = {}
    if call.input is not None:
        given = store.call_value(call.input)
        parts = dict(given) if call.kind == "model" and isinstance(given, dict) else {"input": given}
    if call.output is None:
        return parts
    output = store.call_value(call.output)
    if call.kind != "model":
        return {**parts, "output": output}
    return {**dict(list(parts.items())[:1]), "reply": output, **parts}


def _task_parts(store: History, trace: Trace, task: Task) -> dict[str, Value]:
    parts: dict[str, Value] = {}
    if task.failure and task.failure.traceback:
        parts["traceback"] = task.failure.traceback
    if task.status == "done":
        writes = store.writes(task)
        by_key = labelled(dict(writes))
        parts["writes"] = by_key if len(by_key) == len(writes) else [labelled({key: v}) for key, v in writes]
    origin = trace.path.history.find(task.checkpoint, task.branch)
    if origin and (state := store.state(origin)):
        parts["state before"] = labelled(state)
    return parts
