"""From what the user changed at a step to the point where a branch begins."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain, count

from inspector.debugger.reading import labelled
from inspector.model.diff import ABSENT, diff, format_path
from inspector.model.history import Interrupt, Step
from inspector.model.interrupts import describe_answer
from inspector.model.messages import is_message_list
from inspector.model.patching import make_patch, whole_value
from inspector.model.rendering import preview, to_json
from inspector.model.secrets import Mask
from inspector.model.thread_history import ThreadHistory
from inspector.model.values import Value
from inspector.probe.protocol import Edit, ForkPoint, Keep
from inspector.stores.history import History


@dataclass(frozen=True)
class Preview:
    state: dict[str, Value]
    next: tuple[str, ...]
    notes: tuple[str, ...]


def fork_at(
    store: History,
    history: ThreadHistory,
    step: Step,
    values: Mapping[str, Value],
    mask: Mask,
    merged: Collection[str] = (),
) -> ForkPoint:
    """`values` are keys' new values as JSON, in which what `mask` hid may still stand masked."""
    state = labelled(store.state(step))
    edits, titles = [], []
    for key, value in values.items():
        is_whole = key in merged or key not in state
        patch = whole_value(value) if is_whole else make_patch(state[key], value, mask, key)
        if not isinstance(patch, Keep):
            edits.append(Edit(key, patch, merge=key in merged))
            titles.append(_describe(key, state.get(key, ABSENT), value, Mask(mask.known), key in merged))
    return ForkPoint(step.row, tuple(edits), title=", ".join(titles) or _replay_title(history, step))


def answer_differently(history: ThreadHistory, answered: Interrupt, mask: Mask) -> ForkPoint:
    """`answered` holds the new answer."""
    step = history.find(answered.checkpoint, answered.branch)
    assert step is not None
    return ForkPoint(step.row, interrupt=answered.row, title=f"answer: {describe_answer(answered, mask)}")


def _replay_title(history: ThreadHistory, step: Step) -> str:
    path = history.path(step.branch)
    position = path.position_of(step.id)
    title = "replay" if position is None else f"replay after {path.title(position)}"
    # While a bug is being fixed, the same step is replayed again and again.
    taken = {branch.title for branch in history.branches.values()}
    numbered = (title.replace("replay", f"replay {number}", 1) for number in count(2))
    return next(each for each in chain([title], numbered) if each not in taken)


def _describe(key: str, old: Value, new: Value, mask: Mask, merged: bool) -> str:
    if merged:
        return f"{key} += {preview(new, mask, key, 30)}"
    if is_message_list(old):
        return f"{key} edited"
    changes = diff(to_json(old, mask, key), to_json(new, mask, key)) if old is not ABSENT else iter(())
    first, second = next(changes, None), next(changes, None)
    if first and not second and first.kind == "changed":
        path = (key, *first.path)
        return f"{format_path(path)} = {preview(first.after, mask, path[-1], 30)}"
    return f"{key} = {preview(new, mask, key, 30)}"
