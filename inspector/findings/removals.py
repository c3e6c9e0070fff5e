"""Finds the writes that were meant to take something out of a key, and did not."""

from collections.abc import Iterator
from dataclasses import dataclass

from inspector.findings.code import is_start
from inspector.findings.items import holds_removal, is_map, missing_items, tally
from inspector.findings.moment import Moment, Write
from inspector.findings.wording import stems, suggests
from inspector.model.values import Value

_CLEARERS = stems(
    "clear reset flush wipe empty purge drain cleanup forget discard restart "
    "fix repair resolve dismiss acknowledge init new next fresh"
)
_TRIMMERS = ("trim", "prune", "truncate", "shorten", "evict", "remove", "delete", "drop")


@dataclass(frozen=True)
class Attempt:
    node: str
    position: int
    wrote: Value
    # What happened, and what to do instead.
    account: str
    fix: str
    # The code shows that it was meant to remove. Otherwise it may have meant "nothing new".
    is_meant: bool
    # It asked for particular items to go, so that their staying matters even at the end.
    is_explicit: bool = False


def failed_removals(moment: Moment, key: str) -> Iterator[Attempt]:
    for write in moment.writes(key):
        if write.overwrites or is_start(write.node) or write.task.is_graph:
            continue
        attempt = _unheard_request(moment, key, write)
        if attempt is None and moment.key(key).reducer:
            attempt = _shorter(moment, key, write) if write.value else _empty(moment, key, write)
        if attempt:
            yield attempt


def _empty(moment: Moment, key: str, write: Write) -> Attempt | None:
    if key in moment.step.changed and len(moment.writers[key]) == 1:
        return None
    if not (moment.before.get(key) and moment.after.get(key)):
        return None
    use, is_conversation = moment.code.use(write.node), moment.merges_messages(key)
    is_meant = key in use.narrows or (
        key in use.clears
        and len(moment.writers[key]) == 1
        and (suggests(write.node, _CLEARERS) or (not is_conversation and _is_about(moment, write, key)))
    )
    return Attempt(
        write.node,
        moment.position,
        write.value,
        f"{write.node} wrote an empty value to {key}, but its reducer kept what was there",
        f"To clear {key}, wrap the empty value in Overwrite.",
        is_meant,
    )


def _is_about(moment: Moment, write: Write, key: str) -> bool:
    """The node uses the key's items up, or is there to deal with them, or opens a new turn."""
    earlier = moment.history.producers(moment.parent) if moment.parent else []
    routers = (router for task in earlier for router in moment.code.behaviour(task.node).routers)
    opens_turn = not moment.scope and any(is_start(task.node) and key not in task.keys for task in earlier)
    return (
        key in moment.code.use(write.node).reads
        or opens_turn
        or any(key in each.use.tests for each in routers)
    )


def _shorter(moment: Moment, key: str, write: Write) -> Attempt | None:
    use = moment.code.use(write.node)
    if not (key in use.narrows or (use.could_read(key) and suggests(write.node, _TRIMMERS))):
        return None
    if not (isinstance(write.value, list) or is_map(write.value)) or write.asks_to_remove:
        return None
    before, after = moment.before.get(key), moment.after.get(key)
    left_out = missing_items(before, write.value)
    if not (before and left_out) or len(left_out) == len(before) or missing_items(before, after):
        return None
    if isinstance(before, list) and isinstance(after, list):
        kept = tally(before) & tally(write.value)
        # With a reducer that appends, the kept items are now there twice, which is another kind.
        if kept & (tally(after) - tally(before)) or (
            len(write.value) == 1 and not suggests(write.node, _TRIMMERS)
        ):
            return None
    is_conversation = moment.merges_messages(key)
    return Attempt(
        write.node,
        moment.position,
        write.value,
        f"{write.node} returned {key} with items left out, but its reducer merges and so kept them",
        "Return a RemoveMessage for each message that should go."
        if is_conversation
        else "Wrap the value in Overwrite.",
        is_meant=True,
        is_explicit=True,
    )


def _unheard_request(moment: Moment, key: str, write: Write) -> Attempt | None:
    if not write.asks_to_remove or not holds_removal(moment.after.get(key)):
        return None
    return Attempt(
        write.node,
        moment.position,
        write.value,
        f"{write.node} wrote a RemoveMessage, but {key} stored it like any other item",
        f"Declare {key} as Annotated[list, add_messages], the reducer that acts on RemoveMessage.",
        is_meant=True,
        is_explicit=True,
    )
