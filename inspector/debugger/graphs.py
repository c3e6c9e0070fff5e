"""Selects a project's graph, and loads it in the right interpreter and environment."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from inspector.debugger.changes import Change, Notify
from inspector.debugger.event_log import EventLog
from inspector.debugger.secrecy import Secrecy
from inspector.model.errors import UserError
from inspector.model.secrets import secret_settings
from inspector.probe.description import Failure, GraphDescription, GraphRef
from inspector.probe.protocol import Crashed, Event, Load, Loaded, Refused
from inspector.project.environment import probe_environment, tracing_enabled
from inspector.project.interpreter import Interpreter, find_interpreter
from inspector.project.probe_pool import Launch, ProbePool
from inspector.project.project import Project
from inspector.stores.description_cache import DescriptionCache
from inspector.stores.settings import project_settings
from inspector.stores.variables import EnteredVariables
from inspector.stores.workspace import Workspace


@dataclass(frozen=True)
class GraphState:
    ref: GraphRef
    # While it loads, and after it has failed to, this is the last one that was seen.
    description: GraphDescription | None = None
    is_loading: bool = False
    failure: Failure | None = None


class Graphs:
    def __init__(
        self,
        project: Project,
        workspace: Workspace,
        secrecy: Secrecy,
        log: EventLog,
        notify: Notify,
        *,
        python: str | None,
        keep_spare: bool,
    ) -> None:
        self.project = project
        self.pool = ProbePool(self._on_load, keep_spare=keep_spare)
        self.interpreter: Interpreter | None = None
        self.variables = EnteredVariables(project.root)
        self.states = {ref.name: GraphState(ref) for ref in project.graphs}
        self._selected: str | None = None
        self._workspace = workspace
        self._secrecy = secrecy
        self._log = log
        self._notify = notify
        self._settings = project_settings(project.root)
        self._python = python or self._settings.get("python")
        self._cache = DescriptionCache(workspace.folder)

    @property
    def current(self) -> GraphState | None:
        return self.states[self._selected] if self._selected else None

    @property
    def description(self) -> GraphDescription | None:
        return self.current.description if self.current else None

    def find(self, name: str) -> GraphRef:
        refs = [state.ref for state in self.states.values()]
        found = [ref for ref in refs if ref.name == name] or [ref for ref in refs if ref.attribute == name]
        if len(found) != 1:
            raise UserError(f"{self.project.name} has no graph {name!r}. It has: {', '.join(self.states)}.")
        return found[0]

    def select(self, name: str) -> None:
        """Runs none of the user's code."""
        self._selected = name
        self._update(name, description=self.states[name].description or self._cache.get(name))

    def load(self) -> None:
        """Imports the selected graph afresh."""
        if self.current is None:
            return
        ref = self.current.ref
        self._update(ref.name, is_loading=True, failure=None)
        try:
            launch = self._launch()
            if ref.problem:
                raise UserError(ref.problem)
            self.pool.load(launch, ref)
        except UserError as error:
            self._update(ref.name, is_loading=False, failure=Failure(str(error)))

    def ensure_started(self) -> None:
        if self.interpreter is None:
            self.load()

    def use_project(self, project: Project) -> None:
        """The same project, read again."""
        self.project = project
        known = self.states
        self.states = {
            ref.name: replace(known.get(ref.name, GraphState(ref)), ref=ref) for ref in project.graphs
        }
        if self._selected not in self.states:
            self._selected = None
        self._notify(Change.GRAPH)

    def choose_interpreter(self, python: str | None) -> None:
        """None goes back to the one that is found."""
        self.interpreter = find_interpreter(self.project, python)
        self._python = python and str(self.interpreter.path)
        self._settings.set("python", self._python)

    @property
    def chosen_python(self) -> str | None:
        return self._python

    def _launch(self) -> Launch:
        self.interpreter = find_interpreter(self.project, self._python)
        entered: Mapping[str, str] = {
            name: value for name, value in self.variables.load().items() if value is not None
        }
        environment = probe_environment(self.project, self.interpreter, entered)
        self._secrecy.learn(secret for _, secret in secret_settings(environment))
        project = self.project
        load = Load(
            project.graphs[0],
            str(project.root),
            tuple(map(str, project.import_paths)),
            str(self._workspace.path),
            dict(project.store),
            dict(project.serde),
            tracing_enabled(entered),
        )
        return Launch(self.interpreter.path, project.root, environment, load)

    def _on_load(self, ref: GraphRef, event: Event) -> None:
        if ref.name not in self.states:
            return
        if isinstance(event, Loaded):
            if event.description != self.states[ref.name].description:
                self._cache.put(event.description)
            self._update(ref.name, description=event.description, is_loading=False, failure=None)
        elif isinstance(event, Refused | Crashed):
            self._update(ref.name, is_loading=False, failure=event.failure)
        else:
            self._log.add(ref.name, None, event)

    def _update(self, name: str, **changes: object) -> None:
        self.states[name] = replace(self.states[name], **changes)  # type: ignore[arg-type]
        self._notify(Change.GRAPH)
