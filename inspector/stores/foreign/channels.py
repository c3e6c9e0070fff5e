"""What LangGraph's private channels and ids mean, in every version from 0.2 on."""

import hashlib
import re
from functools import lru_cache

import xxhash

from inspector.probe import names
from inspector.probe.description import START
from inspector.stores.foreign.records import Blob

# Stands for a node that the rows do not name.
UNKNOWN = "(unknown)"
# The task under which LangGraph saves what a `Command` brought from outside.
OUTSIDE = "00000000-0000-0000-0000-000000000000"
SIGNALS = frozenset({names.INTERRUPT, names.RESUME, names.ERROR})
ROUTE = "branch:to:"

# 0.2 routes through "start:TARGET" and "branch:SOURCE:ROUTER:TARGET" too.
_ROUTING = ("branch:", "start:", "join:")
_SEND = re.compile(rb'\xa4Send[\x92-\x95](?:([\xa0-\xbf])|\xd9(.))(.*)|"node": ?"([^"\\]*)"', re.DOTALL)
# The 100-nanosecond ticks from the start of UUID time to 1970.
_UUID_EPOCH = 0x01B21DD213814000


@lru_cache(maxsize=4096)
def is_state(channel: str) -> bool:
    return names.is_state(channel) and not channel.startswith(_ROUTING)


def target_of(channel: str) -> str | None:
    if channel.startswith(_ROUTING) and not channel.endswith("::then"):
        return channel.rpartition(":")[2]
    return None


def host_part(namespace: str) -> str:
    """The "NODE:TASK" that ran a subgraph. A task's later subgraphs have a number after it."""
    return next((part for part in reversed(namespace.split("|")) if not part.isdigit()), "")


def is_node_mark(channel: str, blob: Blob) -> bool:
    """In 0.2 each node writes its name to a channel of that name, which its plain edges listen to."""
    name = channel.encode()
    return blob.data == b'"%s"' % name or (len(blob.data) - len(name) in (1, 2) and blob.data.endswith(name))


def send_target(start: bytes) -> str:
    """From the start of a stored `Send`, whose argument may be a whole conversation."""
    if not (found := _SEND.search(start)):
        return UNKNOWN
    short, long, rest, in_json = found.groups()
    name = in_json if rest is None else rest[: short[0] & 0x1F if short else long[0]]
    return name.decode(errors="replace")


def time_of(checkpoint: str) -> float:
    """Checkpoint ids are UUIDs of version 6, which begin with their time."""
    try:
        start = int(checkpoint[:18].replace("-", ""), 16)
    except ValueError:
        return 0.0
    ticks = (start >> 16 << 12 | start & 0xFFF) - _UUID_EPOCH
    return ticks / 1e7 if ticks > 0 and start & 0xF000 == 0x6000 else 0.0


def task_ids(checkpoint: str, namespace: str, number: int, node: str, cause: str) -> tuple[str, str]:
    """The id that LangGraph gives a task, without its hyphens, and the id that it gave before 0.3."""
    try:
        start = bytes.fromhex(checkpoint.replace("-", ""))
    except ValueError:
        return "", ""
    data = start + f"{namespace}{'|' if namespace else ''}{node}{number + 1}{node}{cause}".encode()
    return xxhash.xxh3_128_hexdigest(data), hashlib.sha1(data, usedforsecurity=False).hexdigest()[:32]


def pulled_by(node: str, *triggers: str) -> str:
    """The `cause` of a task that was not sent."""
    return names.PULL + "".join(sorted(triggers or [START if node == START else ROUTE + node]))


def interrupt_id(namespace: str, node: str, task: str, answered: int) -> str:
    """From 1.3, the id of a task's later interrupts tells how many answers came before."""
    return xxhash.xxh3_128_hexdigest(
        f"{namespace}{'|' if namespace else ''}{node}:{task}|{answered}".encode()
    )
