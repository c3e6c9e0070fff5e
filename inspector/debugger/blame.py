"""Who changed a value: the nodes that really wrote it, in whichever subgraph."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from inspector.debugger.ledger import Ledger, Write, is_input
from inspector.model.diff import ABSENT, ValuePath, same
from inspector.model.history import Writer
from inspector.model.path import BranchPath
from inspector.model.reducing import Effect, Share, accumulates, differs, is_empty, shares, unwrapped
from inspector.model.rendering import preview
from inspector.model.secrets import Mask
from inspector.model.selectors import Selector, pinned, select
from inspector.model.values import Unreadable, Value

INPUT, EDIT, NOBODY = "input", "edit", "no writer"


@dataclass(frozen=True)
class Subject:
    """A value to follow through the steps."""

    key: str
    selector: Selector = ()
    # None follows a key through all the subgraphs that have it.
    namespace: str | None = ""


@dataclass(frozen=True)
class Alteration:
    writer: Writer
    effect: Effect
    # Where the value lies in the state of the writer's step, which may be a subgraph's.
    selector: Selector
    # The step at which it reached the graph that was asked about.
    landed: int


def subject_at(ledger: Ledger, position: int, key: str, within: ValuePath) -> Subject:
    """What is at that path at that step. A key that only subgraphs have is looked up in the latest."""
    path = ledger.path
    namespace: str | None = path.steps[position].namespace
    if key not in ledger.state(position) and not path.changes(key, namespace):
        namespace, changes = None, path.changes(key)
        position = changes[max(bisect_right(changes, position) - 1, 0)] if changes else position
    return Subject(key, pinned(ledger.value(position, key), within), namespace)


def outermost(ledger: Ledger, position: int, subject: Subject) -> Subject:
    """The same value in the graph around a subgraph, if it was handed up and can be told there."""
    path, step = ledger.path, ledger.path.steps[position]
    host = path.position_of(step.host_checkpoint)
    if host is None or subject.namespace is None or any(isinstance(part, int) for part in subject.selector):
        return subject
    namespace = path.steps[host].namespace
    changes = path.changes(subject.key, namespace)
    for landing in changes[bisect_right(changes, host) :][:1]:
        is_from_here = any(each.task.id == step.host_task for each in ledger.writes(landing, subject.key))
        if is_from_here and differs(*ledger.values(landing, subject.key)):
            return outermost(ledger, landing, replace(subject, namespace=namespace))
    return subject


def alterations(
    ledger: Ledger, subject: Subject, span: range, *, newest_first: bool = False
) -> Iterator[list[Alteration]]:
    """A list for each step of the span that may have changed the key, so that a caller can pause."""
    changes = ledger.path.changes(subject.key, subject.namespace)
    indexes = range(bisect_left(changes, span.start), bisect_left(changes, span.stop))
    for index in reversed(indexes) if newest_first else indexes:
        position = changes[index]
        if (host := _inherited_from(ledger, position, subject)) is None:
            found = alterations_at(ledger, position, subject)
            yield [
                each for each in found if subject.namespace is not None or each.writer.position == position
            ]
        elif subject.namespace is not None:
            around = replace(subject, namespace=ledger.path.steps[host].namespace)
            yield from alterations(ledger, around, range(host + 1), newest_first=newest_first)


def last_writers(
    ledger: Ledger, position: int, subject: Subject, most: int | None = None
) -> tuple[Writer, ...]:
    """Those of the latest change at or before a step, if it is among the key's `most` latest."""
    earlier = alterations(ledger, subject, range(position + 1), newest_first=True)
    found = next(filter(None, islice(earlier, most)), [])
    starts = {at: _starts(ledger.path, at) for at in {each.writer.position for each in found}}
    latest: dict[str, int] = {}
    for namespace, start in (place for each in starts.values() for place in each.items()):
        latest[namespace] = max(start, latest.get(namespace, start))
    last = dict.fromkeys(
        each.writer for each in found if starts[each.writer.position].items() <= latest.items()
    )
    return tuple(sorted(last, key=lambda writer: -writer.position))


def alterations_at(ledger: Ledger, position: int, subject: Subject) -> list[Alteration]:
    """Oldest first. Those made inside a subgraph are at that subgraph's steps."""
    return ledger.remembered(position, subject, lambda: _alterations_at(ledger, position, subject))


def _alterations_at(ledger: Ledger, position: int, subject: Subject) -> list[Alteration]:
    found = _apparent(ledger, position, subject)
    if not found:
        return []
    before, after = _compared(ledger, position, subject.key, subject.selector)
    if not (isinstance(before, Unreadable) or isinstance(after, Unreadable)):
        return found
    effect: Effect = "unreadable" if isinstance(after, Unreadable) else "may have changed"
    # Whoever first writes a key has changed it, whatever its value.
    is_first = before is ABSENT and not subject.selector
    found = [
        replace(
            each,
            writer=each.writer._replace(is_uncertain=each.writer.is_uncertain or not is_first),
            effect=effect,
        )
        if each.writer.position == position
        else each
        for each in found
    ]
    if effect == "unreadable" and all(each.effect != effect for each in found):
        # A subgraph's steps can be read, but not what became of their work.
        writers = (_writer(ledger, position, each) for each in ledger.writes(position, subject.key))
        found += [
            Alteration(each._replace(is_uncertain=True), effect, subject.selector, position)
            for each in dict.fromkeys(writers)
        ]
    return found


def value_left(ledger: Ledger, key: str, alteration: Alteration) -> Value:
    """The value that it left, which may be ABSENT."""
    return _compared(ledger, alteration.writer.position, key, alteration.selector)[1]


def outcome_text(ledger: Ledger, key: str, alteration: Alteration, mask: Mask) -> str:
    """One line on the value that it left, or on the items that it appended."""
    before, after = _compared(ledger, alteration.writer.position, key, alteration.selector)
    if alteration.effect == "appended":
        after = after[len(before) :]
    text = "" if after is ABSENT else preview(after, mask, (key, *alteration.selector)[-1], width=80)
    if alteration.effect == "may have changed":
        return f"{text or 'no value'} (it cannot be read at the step before)"
    return text


def _compared(ledger: Ledger, position: int, key: str, selector: Selector) -> tuple[Value, Value]:
    before, after = ledger.values(position, key)
    host = ledger.host_of_entry(position)
    if host is not None and isinstance(outer := ledger.value(host, key), Unreadable):
        before = outer
    return select(before, selector), select(after, selector)


def _apparent(ledger: Ledger, position: int, subject: Subject) -> list[Alteration]:
    """Takes a value that cannot be read for one that differs from every other."""
    key, selector, step = subject.key, subject.selector, ledger.path.steps[position]
    whole = ledger.values(position, key)
    before, after = (select(each, selector) for each in whole)
    if not differs(before, after):
        return []
    if key in step.edited:
        return [Alteration(Writer(EDIT, False, position), "edited", selector, position)]
    writes = ledger.writes(position, key)
    deciding = shares(*whole, [each.value for each in writes], selector) if writes else []
    given = [after if each.value is ABSENT else each.value for each in deciding]
    effect = ledger.effect(position, key, before, after, given)
    if not writes:
        name = INPUT if step.source == "input" else EDIT if effect == "edited" else NOBODY
        return [Alteration(Writer(name, False, position), effect, selector, position)]
    was_added = accumulates(before, after, given)
    found: dict[Writer, Alteration] = {}
    for share in deciding:
        write = writes[share.write]
        inside, repeats = _inside(ledger, key, write, share)
        found.update((each.writer, replace(each, landed=position)) for each in inside)
        # A subgraph that hands back what it was given, to be added again, changes the value itself.
        if not inside or (repeats and was_added):
            writer = _writer(ledger, position, write)
            found[writer] = Alteration(writer, effect, selector, position)
    return sorted(found.values(), key=lambda each: each.writer.position)


def _starts(path: BranchPath, position: int) -> dict[str, int]:
    """In its own graph and in each one around it, the step from which a step's work began."""
    step = path.steps[position]
    starts = {step.namespace: path.position_of(step.parent) or 0}
    while (host := path.position_of(step.host_checkpoint)) is not None:
        step = path.steps[host]
        starts[step.namespace] = host
    return starts


def _inherited_from(ledger: Ledger, position: int, subject: Subject) -> int | None:
    if (host := ledger.host_of_entry(position)) is None:
        return None
    outer, inner = (select(ledger.value(at, subject.key), subject.selector) for at in (host, position))
    return host if inner is not ABSENT and same(outer, inner) else None


def _inside(ledger: Ledger, key: str, write: Write, share: Share) -> tuple[list[Alteration], bool]:
    """What a task's subgraph did to its share, and whether the subgraph had been given some of that."""
    inner = ledger.path.inner_positions(write.task)
    if not inner or share.selector is None:
        return [], False
    # A function that calls a subgraph may return something else, and then it is the writer.
    if not same(ledger.value(inner[-1], key), unwrapped(write.value)):
        return [], False
    subject = Subject(key, share.selector, ledger.path.steps[inner[-1]].namespace)
    changes = ledger.path.changes(key, subject.namespace)
    found, repeats = [], False
    for position in changes[bisect_left(changes, inner[0]) : bisect_right(changes, inner[-1])]:
        if ledger.is_entry(position):
            repeats = not is_empty(select(ledger.value(position, key), share.selector))
        else:
            found += alterations_at(ledger, position, subject)
    return found, repeats


def _writer(ledger: Ledger, position: int, write: Write) -> Writer:
    if is_input(write.task):
        return Writer(INPUT, False, position)
    path = ledger.path
    if inner := path.inner_positions(write.task):
        # A node that leaves its subgraph with `Command.PARENT` writes in the subgraph's name.
        last = path.steps[inner[-1]].id
        left = [task for task in path.tasks(position) if task.status == "left" and task.checkpoint == last]
        if len(left) == 1:
            return Writer(left[0].node, True, position)
    return Writer(write.task.node, True, position, write.task.is_uncertain)
