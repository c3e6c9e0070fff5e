"""Which keys a step changed. Its checkpoint is compared with its parent only if its writes do not tell."""

from collections.abc import Container

from inspector.probe.description import START
from inspector.stores.foreign import channels
from inspector.stores.foreign.tree import Saved, Tree

Names = tuple[str, ...]


class Changes:
    def __init__(self, tree: Tree, hosts: Container[str]) -> None:
        """`hosts` has the ids of the tasks that ran subgraphs."""
        self._tree = tree
        self._hosts = hosts
        # By owner and key: whether it empties itself a step after it was written, as a `Topic` does.
        self._clears: dict[tuple[str, str], bool] = {}

    def are_in_writes(self, saved: Saved) -> bool:
        """Not if a subgraph made the step, since that hands back keys whether it changed them or not."""
        producers = saved.producers()
        return bool(producers) and not (self._hosts and any(each.id in self._hosts for each in producers))

    def of_input(self, saved: Saved, scheduled: Names) -> Names:
        """Only an entrypoint keeps its input as a key."""
        saved.written = () if scheduled == (START,) else (START,)
        return saved.written + self._cleared(saved)

    def of_step(self, saved: Saved) -> tuple[Names, Names]:
        """The keys that changed, and those of them that came from outside."""
        parent, producers = saved.parent, saved.producers()
        edited: Names = ()
        saved.written = ()
        if parent and producers:
            saved.written = tuple({key: None for each in producers for key in parent.keys_of(each)})
            given = (each.shape.keys for each in parent.attempts if each.id == channels.OUTSIDE)
            edited = tuple(key for keys in given for key in keys if key not in saved.written)
        if self.are_in_writes(saved):
            return saved.written + edited + self._cleared(saved), edited
        changed, touched = self._compared(saved)
        if saved.source == "update":
            return changed, touched
        was_compared = self._tree.outline(saved) and (parent is None or self._tree.outline(parent))
        return changed if was_compared else saved.written, edited

    def _cleared(self, saved: Saved) -> Names:
        """Whether a key empties itself is looked up once, the first time that it is not written again."""
        written = set(saved.written)
        left = [key for key in (saved.parent.written if saved.parent else ()) if key not in written]
        if unknown := [key for key in left if (saved.owner, key) not in self._clears]:
            changed = set(self._compared(saved)[0])
            self._clears.update(((saved.owner, key), key in changed) for key in unknown)
        return tuple(key for key in left if self._clears[saved.owner, key])

    def _compared(self, saved: Saved) -> tuple[Names, Names]:
        """The keys whose bytes differ from the parent's, and those whose versions do."""
        now, before = self._tree.outline(saved), saved.parent and self._tree.outline(saved.parent)
        if now is None or (saved.parent and before is None):
            return (), ()
        digests, versions = (before.digests, before.versions) if before else ({}, {})
        deltas = self._tree.deltas.get(saved.owner, {})
        keys = [key for key in {**now.digests, **digests, **deltas} if key != START or saved.source == "loop"]
        touched = tuple(key for key in keys if now.versions.get(key) != versions.get(key))
        changed = tuple(
            key
            for key in keys
            if (key in touched if key in deltas else now.digests.get(key) != digests.get(key))
            and (key != START or (saved.parent and key in saved.parent.written))
        )
        return changed, tuple(key for key in touched if key in now.digests or key in deltas)
