"""Which node each task was. Without a stored path, that is proved by computing the task's id again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from inspector.probe import names
from inspector.probe.description import START
from inspector.stores.foreign import channels
from inspector.stores.foreign.attempts import Attempt
from inspector.stores.foreign.outline import Outline
from inspector.stores.foreign.tree import Saved, Tree

# A node, what caused its task, and the path that orders the task's writes among the others.
Guess = tuple[str, str, str]


class Naming:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        # By task id, the node that a subgraph's namespace names.
        self.hosts: dict[str, str] = {}
        # By owner and source, the targets of 0.2's plain edges, which leave no write of their own.
        self.edges: defaultdict[tuple[str, str], set[str]] = defaultdict(set)

    def name_tasks(self, checkpoints: list[Saved]) -> None:
        """What the step before wrote nearly always tells. Checkpoints are only read where it does not."""
        for saved in checkpoints:
            if ":" in saved.namespace and saved.parent is None:
                last = channels.host_part(saved.namespace)
                self.hosts[names.task_of(last)] = last.partition(":")[0]
        hard = [saved for saved in checkpoints if not self._name_from_writes(saved)]
        old_ends = [saved for saved in checkpoints if saved.has_marks and not saved.children]
        self._tree.read_outlines([*old_ends, *hard, *(child for each in hard for child in each.children)])
        for saved in hard:
            self._name_from_checkpoint(saved)
        for saved in old_ends:
            self._learn_edges(saved)

    def _name_from_writes(self, saved: Saved) -> bool:
        for each in saved.attempts:
            if not each.name:
                break
        else:
            return True
        before = saved.parent.attempts if saved.parent and saved.source == "loop" else ()
        pulled = [node for each in before for node in each.shape.targets] or [START]
        sends = [node for each in before for node in each.sends]
        guesses = [*_sent(sends), *(_pulled(node) for node in pulled)]
        for each in (unnamed := _match(saved, guesses)):
            if each.path.startswith(f"~{names.PUSH}, ~") or (
                not each.path and names.RETURN in each.shape.keys
            ):
                each.name, each.is_called, each.is_uncertain = channels.UNKNOWN, True, True
            elif name := self._given_name(saved, each):
                each.name, each.path = name, each.path or names.pulled_path(name)
        if len(saved.attempts) > 1:
            saved.attempts = sorted(saved.attempts, key=lambda each: each.path)
        return all(each.name for each in unnamed)

    def _given_name(self, saved: Saved, attempt: Attempt) -> str:
        # An edit leaves the mark of the node that it poses as.
        if saved.has_marks and attempt.mark and not saved.was_edited:
            return attempt.mark
        return self.hosts.get(attempt.id) or attempt.name_in_interrupt(self._tree.contents)

    def _name_from_checkpoint(self, saved: Saved) -> None:
        own = self._tree.outline(saved)
        outlines = [each for each in (own, *map(self._tree.outline, saved.children)) if each]
        unnamed = _match(saved, _guesses(own, outlines))
        for failed in saved.attempts if unnamed else ():
            if names.HANDLED_ERROR in failed.shape.channels:
                # A handler runs in the namespace of the task that failed.
                inside = "|".join(filter(None, (saved.namespace, f"{failed.name}:{failed.id}")))
                unnamed = _match(saved, _handlers(failed), inside)
        if saved.was_edited:
            # Older versions file an edit's writes under its parent.
            edits = {each for each in unnamed if not each.path}
            saved.attempts = [each for each in saved.attempts if each not in edits]
            unnamed = [each for each in unnamed if each not in edits]
        left = Counter(own.next if own else ()) - Counter(each.name for each in saved.attempts)
        name = next(iter(left)) if len(left) == 1 else channels.UNKNOWN
        is_uncertain = name == channels.UNKNOWN or left.total() != len(unnamed)
        for each in unnamed:
            each.name, each.is_uncertain = name, is_uncertain

    def _learn_edges(self, end: Saved) -> None:
        if outline := self._tree.outline(end):
            for node, triggers in outline.seen.items():
                for source in (
                    triggers.keys() & outline.seen.keys() - {START} if node != names.INTERRUPT else ()
                ):
                    self.edges[end.owner, source].add(node)
            # The tasks of a step that has not ended are not among those yet.
            for each in end.attempts:
                for source in outline.fired:
                    cause = channels.pulled_by(each.name, source)
                    if source in outline.seen and each.id.replace("-", "") in channels.task_ids(
                        end.id, end.namespace, end.number, each.name, cause
                    ):
                        self.edges[end.owner, source].add(each.name)


def _match(saved: Saved, guesses: Iterable[Guess], inside: str = "") -> list[Attempt]:
    """Names the tasks whose ids agree with a guess, and returns those that still have no name."""
    unnamed = {
        each.id.replace("-", ""): each
        for each in saved.attempts
        if not each.name and each.id != channels.OUTSIDE
    }
    for node, cause, path in guesses:
        if not unnamed:
            break
        new, old = channels.task_ids(saved.id, inside or saved.namespace, saved.number, node, cause)
        if found := unnamed.pop(new, None) or unnamed.pop(old, None):
            found.name, found.path = node, found.path or path
    return list(unnamed.values())


def _guesses(own: Outline | None, outlines: list[Outline]) -> Iterator[Guess]:
    fired = own.fired if own else ()
    yield from _sent(own.sends if own else ())
    known = {channel for each in outlines for channel in each.versions}
    targets = {channel: channels.target_of(channel) for channel in known}
    for node in {*filter(None, targets.values()), *(node for each in outlines for node in each.seen)}:
        joins = [each for each, target in targets.items() if target == node and names.is_join(each)]
        yield _pulled(node, channels.ROUTE + node, *joins)
        yield _pulled(node, START)
        # 0.2 counts only the channels that fired.
        yield from (_pulled(node, channel) for channel in fired)
        several = [each for each in fired if any(each in one.seen.get(node, ()) for one in outlines)]
        if len(several) > 1:
            yield _pulled(node, *several)


def _handlers(failed: Attempt) -> Iterator[Guess]:
    for node in (f"__error_handler__{failed.name}", "__default_error_handler__"):
        yield node, f"{names.PUSH}node_error_handler{failed.id}", failed.path


def _sent(nodes: Iterable[str]) -> Iterator[Guess]:
    return (
        (node, f"{names.PUSH}{index}", f"~{names.PUSH}, {index:010d}") for index, node in enumerate(nodes)
    )


def _pulled(node: str, *triggers: str) -> Guess:
    return node, channels.pulled_by(node, *triggers), names.pulled_path(node)
