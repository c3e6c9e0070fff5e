"""What a target opens."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from inspector.probe.description import GraphRef


@dataclass(frozen=True)
class Project:
    # Opens the same thing again from any directory.
    target: str
    name: str
    # Identifies the workspace, in which threads are stored by graph name.
    root: Path
    graphs: tuple[GraphRef, ...]
    import_paths: tuple[Path, ...] = ()
    # It need not exist.
    env_file: Path | None = None
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    # The manifest's `store` and `checkpointer.serde`.
    store: Mapping[str, Any] = field(default_factory=dict)
    serde: Mapping[str, Any] = field(default_factory=dict)
    # The name of the graph that the target singled out.
    chosen: str | None = None
