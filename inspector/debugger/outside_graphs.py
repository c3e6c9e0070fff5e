"""The graphs of a store, a recording or an Agent Server, which are opened without a project."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from inspector.debugger.changes import Notify
from inspector.debugger.graphs import Graphs
from inspector.model.errors import UserError
from inspector.probe.description import GraphDescription, GraphRef, Topology
from inspector.probe.protocol import Loaded
from inspector.project.project import Project
from inspector.stores.outside import Outside
from inspector.stores.server.opening import is_server

if TYPE_CHECKING:
    from inspector.stores.server.agent_server import AgentServer

_OBSERVED = "This is the path that the thread took. A store does not hold the graph itself."
_SERVED = "Runs, answers and forks write to the server. Its drawing may lack or add an edge."


def root_of(outside: Outside) -> Path:
    """Names the workspace that keeps its preferences and notes."""
    return Path(Path.home().anchor, outside.target.replace("://", "/"))


def graphs_of(outside: Outside, notify: Notify) -> Graphs:
    if is_server(outside.target):
        return ServerGraphs(cast("AgentServer", outside), notify)
    recorded: GraphDescription | None = getattr(outside, "description", None)
    description = recorded or GraphDescription(outside.name, Topology())
    ref = GraphRef(description.name, "")
    graphs = Graphs(_project(outside, (ref,)), notify, "" if description.topology.nodes else _OBSERVED)
    graphs.is_recorded = recorded is not None
    graphs.on_load(ref, Loaded(description))
    return graphs


class ServerGraphs(Graphs):
    def __init__(self, server: "AgentServer", notify: Notify) -> None:
        if not server.graphs():
            raise UserError(f"{server.name} serves no graph.")
        super().__init__(_project(server, server.graphs()), notify, _SERVED)
        self.server = server
        self.runner = server.runner

    def load(self) -> None:
        if graph := self.current:
            self._update(graph.ref.name, is_loading=True, failure=None)
            self.server.runner.load(graph.ref, partial(self.on_load, graph.ref))


def _project(outside: Outside, graphs: tuple[GraphRef, ...]) -> Project:
    return Project(outside.target, outside.name, root_of(outside), graphs)
