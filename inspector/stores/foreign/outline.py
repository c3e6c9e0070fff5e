"""What a checkpoint says about the run, without the values of its state."""

from collections.abc import Iterator
from dataclasses import dataclass

from inspector.model.values import Collection, Value
from inspector.probe import names
from inspector.probe.description import START
from inspector.stores.foreign import channels
from inspector.stores.foreign.contents import Body, Contents


@dataclass(frozen=True)
class Outline:
    # Of each key's bytes.
    digests: dict[str, int]
    versions: dict[str, Value]
    # By node, the versions of the channels that triggered it.
    seen: dict[str, dict[str, Value]]
    # The private channels that hold a value.
    fired: tuple[str, ...]
    sends: tuple[str, ...]
    next: tuple[str, ...]


def outline_of(body: Body, contents: Contents) -> Outline:
    state, versions, seen = body.state, body.rest["channel_versions"], body.rest["versions_seen"]
    fired = tuple(channel for channel in body.values if channel not in state or channel == START)
    sent = contents.value(body.values[names.SENDS]) if names.SENDS in body.values else []
    sends = tuple(map(_target, sent)) if isinstance(sent, list) else (channels.UNKNOWN,)

    pulled: set[str] = set()
    for channel in fired:
        for node in _listeners(channel, body, contents):
            if channel not in seen.get(node, ()) or seen[node][channel] != versions.get(channel):
                pulled.add(node)
    digests = {key: hash(blob.data) for key, blob in state.items()}
    return Outline(digests, versions, seen, fired, sends, (*sorted(pulled), *sends))


def scheduled_in(body: Body, contents: Contents) -> tuple[str, ...]:
    """Most heads have finished, and hold nothing but their state."""
    is_idle = START not in body.values and len(body.state) == len(body.values)
    return () if is_idle else outline_of(body, contents).next


def _target(send: Value) -> str:
    return str(send.get("node")) if isinstance(send, dict) else channels.UNKNOWN


def _listeners(channel: str, body: Body, contents: Contents) -> Iterator[str]:
    if channel.startswith((channels.ROUTE, "join:")):
        value = contents.value(body.values[channel])
        try:
            # Only a deferred node's channel holds a plain list.
            yield from names.scheduled({channel: set(value) if isinstance(value, Collection) else value})
        except (TypeError, ValueError):
            yield channel.rpartition(":")[2]
    elif target := channels.target_of(channel):
        yield target
    elif channel != names.SENDS:
        # An entrypoint, or the target of a plain edge in 0.2. Neither is known before it has run once.
        seen = body.rest["versions_seen"]
        known = [node for node in seen if channel in seen[node] and node != names.INTERRUPT]
        yield from known or ([START] if channel == START else [])
