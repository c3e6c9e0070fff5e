"""A value was replaced unread, a conversation was wiped, or a reducer discarded a parallel write."""

from bisect import bisect_left
from collections.abc import Iterator

from inspector.findings.code import is_start
from inspector.findings.discarded import discarded
from inspector.findings.items import alike, is_number, is_sentence, missing_items, tally
from inspector.findings.moment import Moment
from inspector.findings.rule import Rule
from inspector.findings.unread import Unread, UnreadWrites
from inspector.findings.wording import CONVERSATIONS, listed, named, opening, suggests
from inspector.model.finding import Evidence, Finding
from inspector.model.messages import ASSISTANT, TOOL, USER, as_list, is_message_list, parse_message
from inspector.model.rendering import count
from inspector.model.values import Value

# Keys of which only the latest value is meant to matter.
_MARKERS = ("status", "stage", "phase", "progress", "step", "current", "last", "latest", "activity")
_CONDENSERS = ("summar", "trim", "compact", "compress", "condense", "prune", "reset", "clear", "truncate")


class LostWrite(Rule):
    kind = "lost-write"

    def __init__(self) -> None:
        self._unread = UnreadWrites()

    def on_step(self, moment: Moment) -> Iterator[Finding]:
        wiped = {key: finding for key in moment.writers if (finding := self._wiped(moment, key))}
        yield from wiped.values()
        for key, old, new in self._unread.take(moment):
            if key not in wiped and (finding := self._replaced(moment, key, old, new)):
                yield finding
        for key, tasks in moment.writers.items():
            if len(tasks) > 1 and moment.key(key).channel != "topic":
                yield from self._raced(moment, key)

    def forget(self, scope: str) -> None:
        self._unread.forget(scope)

    def _replaced(self, moment: Moment, key: str, old: Unread, new: Unread) -> Finding | None:
        described = moment.key(key)
        if described.channel != "value" and (
            "keeps" not in described.reducer_habits or len(moment.writers[key]) > 1
        ):
            return None
        before, after = moment.before.get(key), moment.after.get(key)
        if not before or alike(before, after) or moment.writes(key)[-1].overwrites:
            return None
        is_marker = _is_marker(moment, key)
        if (lost := missing_items(before, after)) and not _is_vector(before, after):
            if is_marker and not isinstance(before, list):
                return None
            # Emptying it, replacing a default or declaring such a reducer may be meant.
            is_proven = bool(after) and not (is_start(old.node) or described.reducer or is_marker)
            how = "operator.add" if isinstance(before, list) else "operator.or_"
            fix = f"Give {key} a reducer, such as Annotated[{type(lost).__name__}, {how}], or use two keys."
        elif _is_lost_whole(before, after) and not (is_marker or old.node == new.node or is_start(old.node)):
            lost, is_proven, fix = before, False, "Use two keys, or add a reducer that keeps both."
        else:
            return None
        whose = "its own earlier write" if old.node == new.node else f"what {named(old.node)} wrote"
        return self.found(
            moment.position,
            key,
            (old.node, new.node),
            f"{new.node} replaced {whose}, and nothing that reads {key} ran in between.",
            fix,
            cause=key,
            is_proven=is_proven,
            evidence=(Evidence("lost", lost, old.node, is_lost=True), Evidence("kept", after, new.node)),
            source=moment.code.source(new.node, key),
            lost_at=(old.position,),
        )

    def _wiped(self, moment: Moment, key: str) -> Finding | None:
        described, task = moment.key(key), moment.writers[key][-1]
        if key not in moment.step.changed or (described.channel != "value" and described.reducer):
            return None
        if (moment.is_entry and moment.scope) or suggests(task.node, _CONDENSERS) or suggests(key, _MARKERS):
            return None
        posted = [each.message for each in moment.posted if each.key == key]
        roles = {USER} if moment.is_entry else {ASSISTANT, TOOL}
        if not posted or any(each.role not in roles for each in posted):
            return None
        before, after = moment.before.get(key, []), as_list(moment.after.get(key))
        if not is_message_list(before) or len(after) != len(posted) or moment.writes(key)[-1].overwrites:
            return None
        if moment.is_entry and (
            len(before) < 2 or not suggests(key, CONVERSATIONS) or not moment.key(key).is_output
        ):
            return None
        is_conversation = suggests(key, CONVERSATIONS) or any(
            parse_message(each).role == USER for each in before
        )
        if not is_conversation or tally(before).keys() <= tally(after).keys():
            return None
        changes = moment.path.changes(key, moment.scope)
        earlier = bisect_left(changes, moment.position)
        return self.found(
            moment.position,
            key,
            (task.node,),
            f"{opening(task.node)} replaced the conversation in {key} instead of adding to it, "
            f"and {count(len(before), 'message')} went with it.",
            f"Declare {key} as Annotated[list, add_messages].",
            cause=key,
            is_proven=described.channel == "value" and not moment.is_entry,
            evidence=(Evidence("lost", before, is_lost=True), Evidence("kept", after, task.node)),
            source=moment.code.source(task.node, key),
            lost_at=[changes[earlier - 1]] if earlier else [],
        )

    def _raced(self, moment: Moment, key: str) -> Iterator[Finding]:
        if not (losses := discarded(moment, key)):
            return
        first, reducer = losses[0], moment.key(key)
        winner, losers = first.winner, [each.loser.node for each in losses]
        if winner.overwrites:
            how, fix = (
                "its Overwrite discarded",
                f"Overwrite {key} in a step of its own, before the others write.",
            )
        else:
            how = "the reducer discarded"
            fix = "Use a reducer that keeps every write, or give each writer a key of its own."
        whose = "its other tasks wrote" if set(losers) == {winner.node} else f"{listed(losers)} wrote"
        yield self.found(
            moment.position,
            key,
            (*losers, winner.node),
            f"{winner.node} wrote {key}, and {how} what {whose} in the same step.",
            fix,
            cause=key,
            is_proven=first.is_proven and not _is_marker(moment, key),
            evidence=(
                *(Evidence("lost", each.lost, each.loser.node, is_lost=True) for each in losses[:3]),
                Evidence("kept", winner.value, winner.node),
            ),
            source=(None if winner.overwrites else reducer.reducer_source)
            or moment.code.source(winner.node, key),
            lost_at=(moment.position,),
        )


def _is_marker(moment: Moment, key: str) -> bool:
    """It is there to be watched from outside, where every value is seen."""
    return suggests(key, _MARKERS) and not moment.code.readers.get(key)


def _is_vector(before: Value, after: Value) -> bool:
    """Such as a position or a colour: one value, though it is a list."""
    is_same_shape = isinstance(before, list) and isinstance(after, list) and len(before) == len(after) > 1
    return is_same_shape and all(map(is_number, (*before, *after)))


def _is_lost_whole(before: Value, after: Value) -> bool:
    if not after:
        return False
    if isinstance(before, dict):
        # A record that only gained fields, or had its blanks filled, lost nothing.
        return not isinstance(after, dict) or any(
            item and not alike(item, after.get(name)) for name, item in before.items()
        )
    return is_sentence(before) and not (isinstance(after, str) and before in after)
