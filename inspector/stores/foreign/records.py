"""What a store holds, as it holds it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from inspector.model.values import Value


class Blob(NamedTuple):
    """What LangGraph's `loads_typed` takes."""

    kind: str
    data: bytes


class Place(NamedTuple):
    """The key of a checkpoint."""

    thread: str
    namespace: str
    id: str


@dataclass(frozen=True)
class Delta:
    """A delta channel's value is its reducer's result for the seed and these writes."""

    # The id of the subgraph node whose key this is, or "".
    owner: str
    key: str
    seed: Blob | None
    writes: tuple[Blob, ...]


@dataclass(frozen=True)
class RawCheckpoint:
    place: Place
    parent: str | None
    # May hold the application's API keys.
    metadata: Mapping[str, Value]
    # The checkpoint, to whose "channel_values" `values` must be added. If the saver encrypted or pickled
    # it as a whole, this is all there is.
    rest: Blob
    values: Mapping[str, Blob]
    deltas: tuple[Delta, ...]


# Gives the msgpack of a value that only the project's code can read or compute, or None while it cannot.
Resolver = Callable[[Blob | Delta], bytes | None]
