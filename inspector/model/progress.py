"""What had run by a step, and what is open at a branch's head."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from inspector.model.activity import Activity, EdgeActivity, NodeActivity, NodeStatus
from inspector.model.history import Task
from inspector.model.path import BranchPath, routes_of, sibling
from inspector.model.spending import tokens_of_calls
from inspector.model.thread_history import ThreadHistory
from inspector.probe.description import END, START, Topology, is_within


def open_nodes(history: ThreadHistory, branch: int) -> dict[str, NodeStatus]:
    """The nodes of the step that a branch has not finished, at every depth."""
    record = history.branches[branch]
    asking = {each.node for each in history.waiting(branch)}
    found: dict[str, NodeStatus] = {}
    for step in history.open_steps(branch):
        tasks = history.tasks_from(step)
        left = Counter(step.next) - Counter(task.node for task in tasks if task.status == "done")
        found.update(dict.fromkeys(left, "next"))
        for task in tasks:
            if task.status == "failed" and record.status != "running":
                found[task.node] = "failed"
            elif task.status == "waiting" and any(is_within(node, task.node) for node in asking):
                found[task.node] = "waiting"
    if record.status == "failed" and "failed" not in found.values():
        # A task that ends its process leaves no record. It was one of those under way.
        found = dict.fromkeys(found, "failed")
    return found


def activity_at(
    path: BranchPath,
    position: int,
    topology: Topology,
    *,
    at_head: bool,
    running: Mapping[str, int],
    ahead: bool = True,
) -> Activity:
    """`running` counts each node's tasks that are under way. `ahead` marks the nodes to run next."""
    nodes: dict[str, NodeActivity] = {}
    edges: dict[tuple[str, str], EdgeActivity] = {}
    if position >= 0:
        tasks_at: dict[int, list[Task]] = {}
        for node, visits in path.visits(position).items():
            tasks = tasks_at.get(visits[-1]) or tasks_at.setdefault(visits[-1], path.tasks(visits[-1]))
            is_current = visits[-1] == position and not running
            nodes[node] = _visited(path, node, tasks, "current" if is_current else "done", len(visits))
        for route, uses in path.routes(position).items():
            edges[route] = EdgeActivity(
                len(uses), _sends(route, tasks_at.get(uses[-1], [])), uses[-1] == position
            )
        _follow_edits(path, position, edges)

    statuses: dict[str, NodeStatus] = {}
    if at_head:
        statuses = open_nodes(path.history, path.branch)
        # Tasks that finished while others of their step have not.
        for step in path.history.open_steps(path.branch):
            finished = [task for task in path.history.tasks_from(step) if task.status == "done"]
            for node in {task.node for task in finished}:
                nodes[node] = _visited(
                    path, node, finished, "done", nodes[node].visits + 1 if node in nodes else 1
                )
            edges.update(
                (route, EdgeActivity()) for task in finished if task.caller for route in routes_of(task)
            )
        statuses.update(dict.fromkeys(running, "running"))
    elif position >= 0 and ahead:
        step = path.steps[position]
        statuses = dict.fromkeys(step.next, "next")
        parts = step.owner.split(":") if step.owner else []
        statuses.update((":".join(parts[: depth + 1]), "running") for depth in range(len(parts)))
    for node, status in statuses.items():
        before = nodes.get(node, NodeActivity(status))
        nodes[node] = replace(before, status=status, tasks=running.get(node, before.tasks))
    return Activity(nodes, _on_topology(topology, nodes, edges))


def _visited(path: BranchPath, node: str, tasks: list[Task], status: NodeStatus, visits: int) -> NodeActivity:
    own = [task for task in tasks if task.node == node]
    seconds = max((task.seconds for task in own if task.seconds is not None), default=None)
    # Its error handler took over.
    status = "failed" if any(task.failure for task in own) else status
    tokens = tokens_of_calls(call for task in own for call in path.history.calls_of(task))
    return NodeActivity(status, visits, seconds, tokens.spent, len(own))


def _sends(route: tuple[str, str], tasks: list[Task]) -> int:
    return sum(task.routes.count((route[1], True)) for task in tasks if task.node == route[0])


def _follow_edits(path: BranchPath, position: int, edges: dict[tuple[str, str], EdgeActivity]) -> None:
    """After an edit, the routers of the step before it decided again."""
    for edit in path.edits(position):
        step, origin = path.steps[edit], path.position_of(path.steps[edit].parent)
        if origin is None:
            continue
        dropped, added = (
            set(path.steps[origin].next) - set(step.next),
            set(step.next) - set(path.steps[origin].next),
        )
        while origin is not None and path.steps[origin].edited:
            origin = path.position_of(path.steps[origin].parent)
        for source in {task.node for task in path.tasks(origin)} if origin is not None else ():
            if not step.next:
                added.add(sibling(source, END))
            elif added:
                dropped.add(sibling(source, END))
            for target in dropped:
                if (known := edges.get((source, target))) and known.times == 1:
                    del edges[source, target]
            for target in added:
                edges.setdefault((source, target), EdgeActivity(current=edit == position))


def _on_topology(
    topology: Topology, nodes: dict[str, NodeActivity], taken: dict[tuple[str, str], EdgeActivity]
) -> dict[tuple[str, str], EdgeActivity]:
    """Keeps the edges that exist. Plain ones to an end, or from an entrypoint's start, leave no write."""
    edges = {}
    for edge in topology.edges:
        pair, source = (edge.source, edge.target), nodes.get(edge.source)
        if pair in taken:
            edges[pair] = taken[pair]
        elif edge.kind == "edge" and edge.target.endswith(END) and source and source.visits:
            edges[pair] = EdgeActivity(source.visits)
        elif edge.kind == "edge" and edge.source.endswith(START) and edge.target in nodes:
            edges[pair] = EdgeActivity()
    for pair in edges:
        for end in pair:
            if end.endswith((START, END)):
                nodes.setdefault(end, NodeActivity("done", 1))
    return edges
