"""LangGraph's private names for channels, namespaces and tasks."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from .description import END, START

SENDS = "__pregel_tasks"
PUSH = "__pregel_push"
PULL = "__pregel_pull"
ERROR = "__error__"
HANDLED_ERROR = "__error_source_node__"
INTERRUPT = "__interrupt__"
RESUME = "__resume__"
RETURN = "__return__"
PREVIOUS = "__previous__"
ROOT = "__root__"
NO_WRITES = "__no_writes__"

STREAM_KEY = "__pregel_stream"
RUNTIME_KEY = "__pregel_runtime"
RESUMING_KEY = "__pregel_resuming"
TASK_ID_KEY = "__pregel_task_id"
SEND_KEY = "__pregel_send"
READ_KEY = "__pregel_read"
# Ours, in a checkpoint's metadata: the step after which the loop would hit its recursion limit.
LAST_STEP = "last_step"
DELTA_COUNTERS = "counters_since_delta_snapshot"

_BRANCH = "branch:to:"
_JOIN = "join:"
_ERROR_HANDLERS = ("__error_handler__", "__default_error_handler__")
_BOOKKEEPING = (ERROR, HANDLED_ERROR, INTERRUPT, RESUME, NO_WRITES, PUSH)

# What users see in place of the functional API's channels.
KEY_LABELS = {START: "input", END: "output", PREVIOUS: "previous", RETURN: "result"}


@cache
def is_routing(channel: str) -> bool:
    return channel == SENDS or channel.startswith((_BRANCH, _JOIN))


def is_join(channel: str) -> bool:
    return channel.startswith(_JOIN)


@cache
def is_state(channel: str) -> bool:
    return not is_routing(channel) and channel not in _BOOKKEEPING


def route_target(channel: str, value: Any) -> str:
    return str(value.node) if channel == SENDS else channel.rpartition(":")[2]


def routes(owner: str, writes: Iterable[tuple[str, Any]]) -> list[tuple[str, bool]]:
    """Each node that a task's writes schedule, and whether by a `Send`."""
    return [
        (node_id(owner, route_target(channel, value)), channel == SENDS)
        for channel, value in writes
        if is_routing(channel)
    ]


def scheduled(channel_values: Mapping[str, Any]) -> Iterator[str]:
    """The nodes that a checkpoint's channels trigger, once for each task."""
    triggered: set[str] = {START} & channel_values.keys()
    for channel, value in channel_values.items():
        if not channel.startswith((_BRANCH, _JOIN)):
            continue
        # A deferred node's channel pairs its value with whether the rest of the graph has finished.
        arrived, ready = value if isinstance(value, list | tuple) else (value, True)
        if is_join(channel):
            ready = ready and len("+".join(arrived)) == len(channel.split(":")[1])
        if ready:
            triggered.add(route_target(channel, value))
    yield from sorted(triggered)
    yield from (send.node for send in channel_values.get(SENDS, ()))


@lru_cache
def owner_of(namespace: str) -> str:
    """The id of the node that a namespace lies in. A number marks a node's second or later subgraph."""
    nodes: list[str] = []
    for name in (part.partition(":")[0] for part in namespace.split("|") if not part.isdigit()):
        # An error handler runs inside the task that failed, but is a node beside it.
        nodes[len(nodes) - name.startswith(_ERROR_HANDLERS) :] = [name]
    return ":".join(nodes)


def node_id(owner: str, name: str) -> str:
    return f"{owner}:{name}" if owner else name


def task_of(namespace: str) -> str:
    """The id of the task whose own namespace this is."""
    return namespace.rpartition(":")[2]


def outlives_its_task(namespace: str) -> bool:
    """True at the top, and for a subgraph compiled with `checkpointer=True`."""
    return ":" not in namespace


def pulled_path(node: str) -> str:
    """The path of a task that was not sent."""
    return f"~{PULL}, {node}"


def pulled_node(task_path: str) -> str | None:
    prefix = pulled_path("")
    return (
        task_path.removeprefix(prefix)
        if task_path.startswith(prefix) and "node_error_handler" not in task_path
        else None
    )


def is_called(path: tuple[Any, ...]) -> bool:
    """Whether a task's path is that of the functional API's `@task`, which holds its caller's path."""
    return path[0] == PUSH and isinstance(path[1], tuple)


def send_index(task_path: str) -> int | None:
    """Which of its checkpoint's `Send`s a task ran."""
    kind, index, *_ = *task_path.split(", "), ""
    return int(index) if kind == f"~{PUSH}" and index.isdigit() else None


def fired(deferred: bool) -> Any:
    """The value of the channel that triggers a node."""
    return (None, True) if deferred else None
