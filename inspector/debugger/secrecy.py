"""The mask that everything shown to the user passes through."""

from collections.abc import Iterable
from dataclasses import replace

from inspector.debugger.changes import Change, Notify
from inspector.model.secrets import Mask


class Secrecy:
    def __init__(self, notify: Notify) -> None:
        self.mask = Mask()
        self._notify = notify

    @property
    def strict_mask(self) -> Mask:
        """For what is stored, even while secrets are revealed."""
        return replace(self.mask, reveal=False)

    def learn(self, secrets: Iterable[str]) -> None:
        self._set(self.mask.knowing(secrets))

    def reveal(self, revealed: bool) -> None:
        self._set(replace(self.mask, reveal=revealed))

    def _set(self, mask: Mask) -> None:
        if mask != self.mask:
            self.mask = mask
            self._notify(Change.MASK)
