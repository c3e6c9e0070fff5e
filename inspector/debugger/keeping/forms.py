"""The forms in which paths and values are compared. A kept test carries a copy, so both sides agree."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from inspector.model.rendering import to_json
from inspector.model.secrets import MASK, Mask
from inspector.model.values import Collection, Record, Value
from inspector.probe.description import START

# Stands wherever a secret stood.
PLACEHOLDER = "secret-placeholder"

_DELIVERY_SETTINGS = ("stream", "streaming", "stream_options", "stream_usage")


class Visit(NamedTuple):
    """A task, however it ended."""

    node: str
    namespace: str
    checkpoint: str
    # The id of the task in whose subgraph it ran.
    host: str | None
    path: str
    # By the functional API's `@task`.
    is_called: bool


def node_path(visits: Mapping[str, Visit]) -> list[str]:
    """From visits by task id. Nodes of one step are sorted, and each is followed by those that ran in it."""
    inside: defaultdict[str | None, list[str]] = defaultdict(list)
    for task, visit in visits.items():
        if not visit.node.endswith(START):
            inside[visit.host].append(task)

    def moment(task: str) -> tuple[int, str, str, str]:
        visit = visits[task]
        return len(visit.namespace), visit.namespace, visit.checkpoint, visit.path if visit.is_called else ""

    def nodes_in(host: str | None) -> list[str]:
        steps = groupby(sorted(inside[host], key=moment), moment)
        ordered = (sorted([visits[task].node, *nodes_in(task)] for task in tasks) for _, tasks in steps)
        return [node for step in ordered for nodes in step for node in nodes]

    return nodes_in(None)


def in_order_sent(tasks: Iterable[str], visits: Mapping[str, Visit]) -> list[str]:
    """Several tasks of one node, in an order that is the same in every run."""

    def address(task: str | None) -> list[str]:
        visit = visits.get(task or "")
        return [*address(visit.host), visit.path] if visit else []

    return sorted(tasks, key=address)


def comparable(value: Value, mask: Mask, name: object = None) -> Value:
    """JSON without what differs from run to run: messages' ids and figures, and the order of sets."""
    return without_secrets(_steady(value, is_whole=False), mask, name)


def restorable(value: Value, mask: Mask, name: object = None) -> Value:
    """The same, but its messages keep all that a model is sent."""
    return without_secrets(_steady(value, is_whole=True), mask, name)


def request_form(messages: Value, settings: Mapping[str, Value], mask: Mask) -> Value:
    kept = {name: each for name, each in settings.items() if name not in _DELIVERY_SETTINGS}
    given = {name: each for name, each in sorted(kept.items()) if each not in (None, [])}
    return restorable({"messages": messages, **given}, mask)


def without_secrets(value: Value, mask: Mask, name: object = None) -> Value:
    text = json.dumps(to_json(value, mask, name), ensure_ascii=False)
    # The values of calls are recorded with a star for each byte of a secret.
    stars = ("*" * len(secret.encode(errors="replace")) for secret in mask.known)
    for hidden in (MASK, *sorted(stars, reverse=True)):
        text = text.replace(hidden, PLACEHOLDER)
    return json.loads(text)


def is_message(value: Value) -> bool:
    return (
        isinstance(value, Record)
        and value.type_name.endswith(("Message", "MessageChunk"))
        and {"type", "content"} <= value.keys()
    )


def _steady(value: Value, *, is_whole: bool) -> Value:
    if is_message(value):
        value = _message(value, is_whole=is_whole)
    if isinstance(value, dict):
        return {key: _steady(item, is_whole=is_whole) for key, item in value.items()}
    if not isinstance(value, list | tuple):
        return value
    items = [_steady(item, is_whole=is_whole) for item in value]
    is_set = isinstance(value, Collection) and value.type_name in ("set", "frozenset")
    return sorted(items, key=repr) if is_set else items


def _message(message: Record, *, is_whole: bool) -> dict[str, Value]:
    form = {"type": str(message["type"]).removesuffix("MessageChunk").lower(), "content": message["content"]}
    parts = ("name", "args", "id") if is_whole else ("name", "args")
    if calls := message.get("tool_calls"):
        form["tool_calls"] = [{part: call.get(part) for part in parts} for call in calls]
    if is_whole:
        form |= {part: message[part] for part in ("name", "tool_call_id", "artifact") if message.get(part)}
        form |= {"status": "error"} if message.get("status") == "error" else {}
    return form
