"""The model calls of a course, as its test's recording holds them."""

from collections.abc import Iterator

from inspector.debugger.keeping.course import Course
from inspector.debugger.keeping.forms import is_message, request_form, without_secrets
from inspector.model.errors import UserError
from inspector.model.history import Call
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.names import task_of
from inspector.stores.history import History

_LEFT_OUT = ("id", "type", "tool_call_chunks", "chunk_position")


def recorded_calls(course: Course, store: History, mask: Mask) -> list[Value]:
    """In the order in which they were made."""
    calls = sorted({call for call in _calls(course) if call.kind == "model"}, key=lambda call: call.started)
    answered = {(call.task, call.input) for call in calls if call.output is not None}
    entries = []
    for call in calls:
        if (call.task, call.input) not in answered:
            raise _refusal(call, "that call never got a reply")
        if call.output is None or call.input is None:
            # It failed, and was made again.
            continue
        if call.request is None:
            raise _refusal(call, "it is not a chat model")
        asked, reply = store.call_value(call.input), store.call_value(call.output)
        if not is_message(reply):
            raise _refusal(call, "its reply is not one readable message")
        fields = {name: each for name, each in reply.items() if each and name not in _LEFT_OUT}
        settings = {**asked["settings"], "tools": asked["tools"]}
        entries.append(
            {
                "node": call.node,
                "key": call.request,
                "request": request_form(asked["messages"], settings, mask),
                "reply": without_secrets({"content": reply["content"], **fields}, mask),
            }
        )
    return entries


def _calls(course: Course) -> Iterator[Call]:
    history = course.history
    for task in course.tasks:
        calls = history.calls_of(task)
        # A retry within a run happens in the test too. One that the user asked for does not.
        failed = {call.run for call in calls if call.kind == "task" and call.error} - {task.run}
        yield from (call for call in calls if call.run not in failed)
    # A subgraph without a checkpointer leaves calls but no tasks.
    tasks = {task.id: task for task in course.tasks}
    for calls in history.calls.values():
        for call in calls if calls and calls[0].task not in tasks else ():
            around = (tasks.get(task_of(part)) for part in reversed(call.namespace.split("|")))
            if (host := next(filter(None, around), None)) and host.branch == call.branch:
                yield call


def _refusal(call: Call, reason: str) -> UserError:
    return UserError(f"A test cannot replay the call of {call.name} in {call.node}, because {reason}.")
