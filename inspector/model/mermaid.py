"""A topology as a Mermaid flowchart."""

import re
from collections import defaultdict
from collections.abc import Iterator

from inspector.probe.description import Edge, Node, Topology

INDENT = "    "


def to_mermaid(topology: Topology) -> str:
    targets = {edge.target for edge in topology.edges}
    # Users' names could be Mermaid's keywords, such as `end`, so they appear only as quoted text.
    ids = {node.id: f"n{number}" for number, node in enumerate(topology.nodes)}
    children: dict[str, list[Node]] = defaultdict(list)
    for node in topology.nodes:
        if node.kind != "end" or node.id in targets:
            children[node.parent].append(node)

    def declare(parent: str, indent: str) -> Iterator[str]:
        for node in children[parent]:
            if node.id in children:
                yield f"{indent}subgraph {ids[node.id]} [{_caption(node)}]"
                yield from declare(node.id, indent + INDENT)
                yield f"{indent}end"
            elif node.kind in ("start", "end"):
                yield f"{indent}{ids[node.id]}([{_caption(node)}])"
            else:
                yield f"{indent}{ids[node.id]}({_caption(node)})"

    links = (f"{INDENT}{ids[edge.source]} {_arrow(edge)} {ids[edge.target]}" for edge in topology.edges)
    return "\n".join(["flowchart TD", *declare("", INDENT), *links, ""])


def _caption(node: Node) -> str:
    name = node.kind if node.kind in ("start", "end") else node.name
    return _quoted(f"{name} (targets unknown)" if node.unknown_targets else name)


def _arrow(edge: Edge) -> str:
    arrow = "-.->" if edge.conditional else "==>" if edge.kind == "join" else "-->"
    label = edge.label or ("Send" if edge.kind == "send" else "")
    return f"{arrow}|{_quoted(label)}|" if label else arrow


def _quoted(text: str) -> str:
    """Mermaid reads HTML, Markdown and directives even inside quotes; entity codes stay text."""
    line = " ".join(text.split()) or " "
    return '"' + re.sub(r"[^\w ,()?]|(?<![^\W_])_|_(?![^\W_])", lambda m: f"#{ord(m[0])};", line) + '"'
