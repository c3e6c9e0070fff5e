"""The names of the graphs that nodes called from their own code, such as the sub-agents of a tool node."""

from inspector.model.path import BranchPath
from inspector.probe.description import START, Topology

# What LangGraph calls a graph that was given no name.
_UNNAMED = "LangGraph"
# A loop or a fan-out calls the same few graphs.
_LATEST_CALLS = 100


def callees(path: BranchPath, position: int, topology: Topology) -> dict[str, str]:
    """By node, in the turn up to a step."""
    hosts = [node for node in topology.nodes if node.kind == "subgraph"]
    visits, found = path.visits(position) if hosts else {}, {}
    for host in hosts:
        entries = visits.get(f"{host.id}:{START}", [])[-_LATEST_CALLS:]
        if names := {_graph_at(path, entry) for entry in entries} - {_UNNAMED, host.name}:
            found[host.id] = ", ".join(sorted(names))
    return found


def _graph_at(path: BranchPath, position: int) -> str:
    """A graph is traced as the innermost chain of its host that was under way when it saved the step."""
    step = path.steps[position]
    chains = (call for call in path.history.calls.get(step.host_task or "", ()) if call.kind == "chain")
    around = [call for call in chains if call.started <= step.time <= (call.ended or step.time)]
    return max(around, key=lambda call: call.started).name if around else _UNNAMED
