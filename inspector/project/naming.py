"""Names graphs. Threads are stored by name, so two graphs of one root must never share one.

A name depends on the graph's own place and on langgraph.json alone. It does not depend on what else the
file or the folder holds, since new code would then rename a graph or take over its threads.
"""

from dataclasses import replace

from inspector.probe.description import GraphRef
from inspector.project.manifest import Manifest


def named(graph: GraphRef, manifest: Manifest) -> GraphRef:
    """The manifest's entry, else `folder/file` for the attribute `graph`, else `folder/file:attribute`."""
    for entry in manifest.graphs:
        if manifest.identity(entry) == manifest.identity(graph):
            return entry
    file = manifest.file_of(graph)
    if file is None:
        return _with_free_name(graph, manifest, f"{graph.module}:{graph.attribute}")
    if file.is_relative_to(manifest.root):
        file = file.relative_to(manifest.root)
    place = file.with_suffix("").as_posix()
    short = [place] if graph.attribute == "graph" else []
    return _with_free_name(graph, manifest, *short, f"{place}:{graph.attribute}")


def named_beside(graph: GraphRef, other: Manifest, label: str, manifest: Manifest) -> GraphRef:
    """An entry of a second manifest keeps its name, unless langgraph.json gives that to another graph."""
    if any(
        entry.name == graph.name and manifest.identity(entry) != other.identity(graph)
        for entry in manifest.graphs
    ):
        return _with_free_name(graph, manifest, f"{graph.name} ({label})")
    return graph


def _with_free_name(graph: GraphRef, manifest: Manifest, *names: str) -> GraphRef:
    taken = {entry.name for entry in manifest.graphs}
    name = next((name for name in names if name not in taken), names[-1])
    while name in taken:
        name += "′"
    return replace(graph, name=name)
