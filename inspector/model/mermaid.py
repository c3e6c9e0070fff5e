"""A topology as a Mermaid flowchart."""

import re
from collections import defaultdict
from collections.abc import Iterator

from inspector.model.activity import Activity, NodeActivity
from inspector.probe.description import Edge, Node, Topology

INDENT = "    "
# Weights rather than colours, so that they suit any of Mermaid's themes.
_TAKEN, _NOT_TAKEN = "stroke-width:3px", "opacity:0.35"


def to_mermaid(topology: Topology, activity: Activity | None = None) -> str:
    """With an `activity`, the run's path is heavy and the rest is faint."""
    targets = {edge.target for edge in topology.edges}
    # Users' names could be Mermaid's keywords, such as `end`, so they appear only as quoted text.
    ids = {node.id: f"n{number}" for number, node in enumerate(topology.nodes)}
    children: dict[str, list[Node]] = defaultdict(list)
    for node in topology.nodes:
        if node.kind != "end" or node.id in targets:
            children[node.parent].append(node)

    def declare(parent: str, indent: str) -> Iterator[str]:
        for node in children[parent]:
            caption = _caption(node, activity.nodes.get(node.id) if activity else None)
            if node.id in children:
                yield f"{indent}subgraph {ids[node.id]} [{caption}]"
                yield from declare(node.id, indent + INDENT)
                yield f"{indent}end"
            elif node.is_terminal:
                yield f"{indent}{ids[node.id]}([{caption}])"
            else:
                yield f"{indent}{ids[node.id]}({caption})"

    links = (f"{INDENT}{ids[edge.source]} {_arrow(edge)} {ids[edge.target]}" for edge in topology.edges)
    declared = {node.id: ids[node.id] for some in children.values() for node in some}
    styles = _styles(topology, activity, declared) if activity and activity.nodes else ()
    return "\n".join(["flowchart TD", *declare("", INDENT), *links, *styles, ""])


def _styles(topology: Topology, activity: Activity, ids: dict[str, str]) -> Iterator[str]:
    ran = {node for node, each in activity.nodes.items() if each.status != "next"}
    for name, style, is_taken in (("ran", _TAKEN, True), ("notRun", _NOT_TAKEN, False)):
        if nodes := [short for node, short in ids.items() if (node in ran) == is_taken]:
            yield f"{INDENT}classDef {name} {style}"
            yield f"{INDENT}class {','.join(nodes)} {name}"
        pairs = enumerate((edge.source, edge.target) for edge in topology.edges)
        if edges := [str(number) for number, pair in pairs if (pair in activity.edges) == is_taken]:
            yield f"{INDENT}linkStyle {','.join(edges)} {style}"


def _caption(node: Node, activity: NodeActivity | None) -> str:
    name = node.kind if node.is_terminal else node.name
    remarks = ["targets unknown"] if node.unknown_targets else []
    if activity and not node.is_terminal:
        remarks += [f"ran {activity.visits} times"] if activity.visits > 1 else []
        remarks += [f"{activity.tasks} tasks"] if activity.tasks > 1 else []
        remarks += [] if activity.status in ("done", "current") else [activity.status]
    return _quoted(f"{name} ({', '.join(remarks)})" if remarks else name)


def _arrow(edge: Edge) -> str:
    arrow = "-.->" if edge.conditional else "==>" if edge.kind == "join" else "-->"
    label = edge.label or ("Send" if edge.kind == "send" else "")
    return f"{arrow}|{_quoted(label)}|" if label else arrow


def _quoted(text: str) -> str:
    """Mermaid reads HTML, Markdown and directives even inside quotes; entity codes stay text."""
    line = " ".join(text.split()) or " "
    return '"' + re.sub(r"[^\w ,()?]|(?<![^\W_])_|_(?![^\W_])", lambda m: f"#{ord(m[0])};", line) + '"'
