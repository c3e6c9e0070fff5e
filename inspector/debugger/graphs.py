"""The graphs of what is open, and which of them is selected."""

from dataclasses import dataclass, replace

from inspector.debugger.changes import Change, Notify
from inspector.debugger.past_source import is_cell
from inspector.debugger.runner import Runner
from inspector.model.errors import UserError
from inspector.probe.description import Failure, GraphDescription, GraphRef
from inspector.probe.protocol import Crashed, Event, Loaded, Refused
from inspector.project.project import Project


@dataclass(frozen=True)
class GraphState:
    ref: GraphRef
    # While it loads, and after it has failed to, this is the last one that was seen.
    description: GraphDescription | None = None
    is_loading: bool = False
    failure: Failure | None = None
    # The nodes whose code the latest reload changed or added.
    changed_nodes: frozenset[str] = frozenset()
    # Its code is in a program that is not connected.
    is_only_watched: bool = False


class Graphs:
    """As it stands, it serves a store or a recording, whose one graph cannot be run."""

    def __init__(self, project: Project, notify: Notify, caveat: str = "") -> None:
        self.project = project
        self.runner: Runner | None = None
        # What the user should know of the topology or of what runs do.
        self.caveat = caveat
        # A recording's paths are those of another machine or time, and are not to be followed.
        self.is_recorded = False
        self.states = {ref.name: GraphState(ref) for ref in project.graphs}
        self._selected: str | None = None
        self._notify = notify

    @property
    def current(self) -> GraphState | None:
        return self.states[self._selected] if self._selected else None

    @property
    def current_name(self) -> str:
        """Empty if none is selected."""
        return self._selected or ""

    @property
    def description(self) -> GraphDescription | None:
        return self.current.description if self.current else None

    def runnable(self) -> tuple[Runner, GraphRef]:
        if self.runner is None:
            raise UserError(f"{self.project.name} holds no code to run. Open the project too, with --store.")
        if self.current is None or self.current.failure:
            raise UserError("The graph is not loaded, so it cannot run.")
        return self.runner, self.current.ref

    def has_file(self, path: str) -> bool:
        """Whether a path in the graph's description or history may be read, or opened in an editor."""
        return not (self.is_recorded or is_cell(path))

    def find(self, name: str) -> GraphRef:
        refs = [state.ref for state in self.states.values()]
        found = [ref for ref in refs if ref.name == name] or [ref for ref in refs if ref.attribute == name]
        if len(found) != 1:
            raise UserError(f"{self.project.name} has no graph {name!r}. It has: {', '.join(self.states)}.")
        return found[0]

    def select(self, name: str) -> None:
        """Runs none of the user's code."""
        self._selected = name
        self._notify(Change.GRAPH)

    def load(self) -> None:
        """Reads the selected graph afresh."""

    def reload(self) -> None:
        self.load()

    def pump(self, wait: float) -> None:
        if self.runner:
            self.runner.pump(wait)

    def close(self) -> None:
        if self.runner:
            self.runner.close()

    def on_load(self, ref: GraphRef, event: Event) -> None:
        if isinstance(event, Loaded):
            self._update(ref.name, description=event.description, is_loading=False, failure=None)
        elif isinstance(event, Refused | Crashed):
            self._update(ref.name, is_loading=False, failure=event.failure)

    def _update(self, name: str, **changes: object) -> None:
        if name in self.states:
            self.states[name] = replace(self.states[name], **changes)  # type: ignore[arg-type]
            self._notify(Change.GRAPH)
