"""Loads a project's graphs in the right interpreter and environment, and again when a file is saved."""

from contextlib import suppress
from dataclasses import replace

from inspector.debugger.changes import Notify
from inspector.debugger.event_log import EventLog
from inspector.debugger.graphs import Graphs, GraphState
from inspector.debugger.preferences import Preferences
from inspector.debugger.secrecy import Secrecy
from inspector.model.errors import UserError
from inspector.model.secrets import secret_settings
from inspector.probe.description import Failure, GraphRef
from inspector.probe.protocol import Event, Load, Loaded, Reply
from inspector.project.environment import probe_environment, tracing_enabled, variable_layers
from inspector.project.file_watch import FileWatch
from inspector.project.interpreter import Interpreter, find_interpreter
from inspector.project.probe_pool import Launch, ProbePool
from inspector.project.project import Project
from inspector.project.targets import open_target
from inspector.stores.description_cache import DescriptionCache
from inspector.stores.settings import project_settings
from inspector.stores.variables import EnteredVariables
from inspector.stores.workspace import Workspace


class ProjectGraphs(Graphs):
    def __init__(
        self,
        project: Project,
        workspace: Workspace,
        secrecy: Secrecy,
        log: EventLog,
        preferences: Preferences,
        notify: Notify,
        *,
        python: str | None,
        interactive: bool,
    ) -> None:
        super().__init__(project, notify)
        self.runner = self._pool = ProbePool(self.on_load, keep_spare=interactive)
        self.interpreter: Interpreter | None = None
        self.variables = EnteredVariables(project.root)
        self._workspace = workspace
        self._secrecy = secrecy
        self._log = log
        self._preferences = preferences
        self._interactive = interactive
        self._settings = project_settings(project.root)
        self.chosen_python: str | None = python or self._settings.get("python")
        self._cache = DescriptionCache(workspace.folder)
        self._loaded: dict[str, Loaded] = {}
        self._watch: FileWatch | None = None
        self._was_saved = False
        self.reloads = 0
        self._learn_secrets()

    @property
    def loaded(self) -> Loaded | None:
        """The selected graph's last good import."""
        return self._loaded.get(self.current_name)

    @property
    def reloads_on_save(self) -> bool:
        """Unless the user has chosen, it is off where the import would call a model again."""
        return bool(self._preferences.get("reload_on_save", not (self.loaded and self.loaded.calls_out)))

    def select(self, name: str) -> None:
        self._update(name, description=self.states[name].description or self._cache.get(name))
        super().select(name)

    def load(self) -> None:
        if self.current is None:
            return
        ref = self.current.ref
        self._update(ref.name, is_loading=True, failure=None)
        try:
            launch = self._launch()
            if ref.problem:
                raise UserError(ref.problem)
            self._pool.load(launch, ref)
        except UserError as error:
            self._fail(error)

    def reload(self) -> None:
        """Reads the project again too. If that fails, the last good graph stays."""
        self.reloads += 1
        try:
            self.project = open_target(self.project.target)
        except UserError as error:
            self._fail(error)
            return
        known = self.states
        self.states = {
            ref.name: replace(known.get(ref.name, GraphState(ref)), ref=ref) for ref in self.project.graphs
        }
        if self._selected in self.states:
            self.load()
        elif self._selected:
            self.states[self._selected] = known[self._selected]
            self._fail(UserError(f"The project no longer has the graph {self._selected}."))

    def ensure_started(self) -> None:
        if self.interpreter is None:
            self.load()

    def choose_interpreter(self, python: str | None) -> None:
        """None goes back to the one that is found."""
        self.interpreter = find_interpreter(self.project, python)
        self.chosen_python = python and str(self.interpreter.path)
        self._settings.set("python", self.chosen_python)

    def pump(self, wait: float) -> None:
        if self._was_saved:
            self._was_saved = False
            if self.reloads_on_save:
                self.reload()
        super().pump(wait)

    def close(self) -> None:
        self._interactive = False
        super().close()
        if self._watch:
            self._watch.close()

    def on_load(self, ref: GraphRef, event: Event) -> None:
        if not isinstance(event, Reply):
            self._log.add(ref.name, None, event)
            return
        if isinstance(event, Loaded) and ref.name in self.states:
            if event.description != self.states[ref.name].description:
                self._cache.put(event.description)
            before, self._loaded[ref.name] = self._loaded.get(ref.name, event), event
            if changed := frozenset(dict(event.fingerprints.items() - before.fingerprints.items())):
                self._update(ref.name, changed_nodes=changed)
        super().on_load(ref, event)
        self._watch_files()

    def _entered(self) -> dict[str, str]:
        return {name: value for name, value in self.variables.load().items() if value is not None}

    def _learn_secrets(self) -> None:
        """A store's threads may hold them, and are shown whether or not the graph ever loads."""
        entered = {}
        # Loading the graph tells of damaged settings.
        with suppress(UserError):
            entered = self._entered()
        layers = [dict(each) for each in variable_layers(self.project, entered)]
        self._secrecy.learn(secret for _, secret in secret_settings(layers))

    def _fail(self, error: UserError) -> None:
        self._learn_secrets()
        self._update(self.current_name, is_loading=False, failure=Failure(str(error)))
        self._watch_files()

    def _watch_files(self) -> None:
        graph, project = self.current, self.project
        if not (self._interactive and graph):
            return
        files = {*(self.loaded.files if self.loaded else ()), str(project.root / "langgraph.json")}
        files.update(str(each) for each in (graph.ref.path, project.env_file) if each)
        files.update(frame.path for frame in (graph.failure.frames if graph.failure else ()))
        # A failed import does not say which files it would have read.
        any_module = graph.failure is not None
        old = self._watch
        if old is None or not files <= old.files or any_module != old.any_module:
            self._watch = FileWatch(
                files | (old.files if old else set()), self._on_save, any_module=any_module
            )
            if old:
                old.close()

    def _on_save(self) -> None:
        self._was_saved = True
        self._pool.wake()

    def _launch(self) -> Launch:
        self.interpreter = find_interpreter(self.project, self.chosen_python)
        entered = self._entered()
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
        try:
            return Launch(self.interpreter.path, project.root, environment, load, project.root.stat().st_ino)
        except OSError as error:
            raise UserError(f"Cannot open the project's folder {project.root}: {error.strerror}.") from None
