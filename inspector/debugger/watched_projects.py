"""The graphs that programs have watched in a project, which no search of its files need find."""

import os
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from inspector.model.errors import UserError
from inspector.probe.description import GraphDescription, GraphRef, Topology
from inspector.project.folders import root_of_file, root_of_folder
from inspector.project.manifest import MANIFEST
from inspector.project.program_link import Invitation
from inspector.project.project import Project
from inspector.project.targets import open_target
from inspector.stores.description_cache import DescriptionCache
from inspector.stores.home import home, workspace_folder, workspace_name
from inspector.stores.settings import project_settings

_SETTING = "watched"


def remember_watched(root: Path, description: GraphDescription, places: Iterable[Path]) -> None:
    """`places` are the program's files, or a notebook's folder."""
    DescriptionCache(workspace_folder(root)).put(description)
    entry = {description.name: {"places": sorted(map(str, places)), "time": time.time()}}
    project_settings(root).update(_SETTING, lambda known: (known or {}) | entry)


def watched_description(root: Path, graph: str) -> GraphDescription:
    return DescriptionCache(workspace_folder(root)).get(graph) or GraphDescription(graph, Topology())


def _watched_project(target: str, since: float) -> Project | None:
    """With the graphs that were watched in that script, or under that folder."""
    path = (
        Path(os.path.realpath(os.path.expanduser(target))) if target.strip() and "\0" not in target else None
    )
    if path is None or not os.path.exists(path):
        return None
    if path.name == MANIFEST:
        path = path.parent
    root = root_of_folder(path) if path.is_dir() else root_of_file(path)
    # Asking for the settings would make a workspace for any path that is mistyped.
    if not (home() / "workspaces" / workspace_name(root)).is_dir():
        return None
    graphs = tuple(
        GraphRef(name, "")
        for name, entry in project_settings(root).get(_SETTING, {}).items()
        if entry["time"] >= since and any(Path(place).is_relative_to(path) for place in entry["places"])
    )
    return Project(str(path), root.name or str(root), root, graphs) if graphs else None


def open_with_watched(target: str, invitation: Invitation | None) -> tuple[Project | None, Project | None]:
    """The project whose code can be loaded, and the graphs beyond those that were only watched."""
    watched = _watched_project(target, invitation.since if invitation else 0)
    if watched and invitation:
        return None, watched
    try:
        project = open_target(target)
    except UserError:
        # A manifest's faults must still be told.
        if watched is None or os.path.exists(Path(watched.target, MANIFEST)):
            raise
        return None, watched
    if watched is None or watched.root != project.root:
        return (None, watched) if watched else (project, None)
    found = {graph.name for graph in project.graphs}
    return project, replace(watched, graphs=tuple(each for each in watched.graphs if each.name not in found))
