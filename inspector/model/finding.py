"""Something wrong, or likely wrong, in a run."""

from dataclasses import dataclass
from typing import Literal

from inspector.model.rendering import preview
from inspector.model.secrets import Mask
from inspector.model.values import Value
from inspector.probe.description import SourceSpan


@dataclass(frozen=True)
class Evidence:
    label: str
    value: Value
    # The node that it came from, or "".
    node: str = ""
    is_lost: bool = False


@dataclass(frozen=True)
class Finding:
    kind: str
    # The recording proves a fault. A suspect may be intended.
    certainty: Literal["fault", "suspect"]
    key: str | None
    nodes: tuple[str, ...]
    message: str
    fix: str
    # In the branch's path, each step at which it happened. One past the last is the step that has not ended.
    positions: tuple[int, ...] = ()
    # The steps whose write to `key` was lost by it.
    lost_at: tuple[int, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    source: SourceSpan | None = None
    # The same for every time that it happens, in any thread of the graph.
    cause: str = ""
    # Other nodes that it set off, or kept from running.
    affects: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.kind.replace("-", " ").capitalize()

    def preview(self, evidence: Evidence, mask: Mask, width: int) -> str:
        """A value can be a secret by the name of its key."""
        return preview(evidence.value, mask, self.key or evidence.label, width)
