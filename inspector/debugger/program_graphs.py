"""The graphs of a program that called `inspector.watch`, while it lives and afterwards."""

from collections.abc import Callable
from dataclasses import replace

from inspector.debugger.changes import Change, Notify
from inspector.debugger.graphs import Graphs, GraphState
from inspector.debugger.project_graphs import ProjectGraphs
from inspector.debugger.runner import Runner
from inspector.debugger.watched_projects import watched_description
from inspector.model.errors import UserError
from inspector.probe.description import Failure, GraphRef
from inspector.probe.protocol import Loaded
from inspector.project.program_link import Invitation, ProgramLink
from inspector.project.project import Project

_ENDED = "The program that watched this graph has ended, so the graph can no longer be run. Its threads stay."
_NOT_HERE = Failure(
    "This graph was watched in a program that is not connected to this window.",
    advice="Its threads can be read here. Run that program to run or fork the graph.",
)


class ProgramGraphs(Graphs):
    def __init__(self, project: Project, notify: Notify, invitation: Invitation | None) -> None:
        super().__init__(project, notify, "" if invitation else _ENDED)
        self.on_end: Callable[[], None] = lambda: None
        self.runner = self.link = ProgramLink(invitation) if invitation else None
        self._fingerprints: dict[str, dict[str, str]] = {}
        for name, state in self.states.items():
            self.states[name] = replace(state, description=watched_description(project.root, name))
        if self.link:
            self.link.on_graph, self.link.on_end = self._on_graph, self._on_end

    def runnable(self) -> tuple[Runner, GraphRef]:
        if self.runner is None:
            raise UserError(_ENDED)
        return super().runnable()

    def _on_graph(self, loaded: Loaded) -> None:
        """A notebook's cell may watch it again, with other code."""
        ref = GraphRef(loaded.description.name, "")
        before = self._fingerprints.get(ref.name, loaded.fingerprints)
        self._fingerprints[ref.name] = loaded.fingerprints
        changed = frozenset(dict(loaded.fingerprints.items() - before.items()))
        self.states[ref.name] = GraphState(ref, loaded.description, changed_nodes=changed)
        self._notify(Change.GRAPH)

    def _on_end(self) -> None:
        self.runner, self.caveat = None, _ENDED
        self.on_end()
        self._notify(Change.GRAPH | Change.RUN | Change.THREADS)


class ProjectAndWatchedGraphs(ProjectGraphs):
    """A project's graphs, and beside them those that were only watched there."""

    _watched: dict[str, GraphState]

    def add_watched(self, watched: Project | None) -> None:
        root = self.project.root
        self._watched = {
            ref.name: GraphState(
                ref, watched_description(root, ref.name), failure=_NOT_HERE, is_only_watched=True
            )
            for ref in (watched.graphs if watched else ())
        }
        self.states |= self._watched

    @property
    def is_only_watched(self) -> bool:
        return bool(self.current and self.current.is_only_watched)

    def load(self) -> None:
        if not self.is_only_watched:
            super().load()

    def reload(self) -> None:
        if not self.is_only_watched:
            super().reload()
            self.states |= {name: each for name, each in self._watched.items() if name not in self.states}
