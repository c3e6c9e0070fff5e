"""Turns what the user named into a project, without running any of it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from inspector.model.errors import UserError
from inspector.probe.description import GraphRef
from inspector.project.discovery import find_graphs, may_define_graphs
from inspector.project.folders import project_files, root_of_file, root_of_folder
from inspector.project.manifest import MANIFEST, Manifest, is_dotted_name, manifest_of, read_manifest
from inspector.project.naming import named, named_beside
from inspector.project.project import Project

_FORMS = "Give a folder, a langgraph.json, file.py, file.py:attribute or module:attribute."
_MOST_LISTED = 20


def open_target(target: str) -> Project:
    if not target.strip() or "\0" in target:
        raise UserError(f"There is nothing to open. {_FORMS}")
    try:
        return _open(target)
    except OSError as error:
        raise UserError(f"Cannot open {error.filename or target}: {error.strerror}.") from None


def _open(target: str) -> Project:
    path = _absolute(target)
    if path.is_dir():
        return _open_folder(path.resolve())
    if path.is_file():
        if path.suffix.lower() == ".json":
            return _open_manifest(path)
        if path.suffix.lower() == ".py":
            return _open_file(path)
        raise UserError(f"{path} is neither a Python file nor a manifest. {_FORMS}")

    location, _, attribute = target.rpartition(":")
    # A drive's colon is followed by a path, never by an attribute.
    if location and not {"/", "\\"} & set(attribute):
        path = _absolute(location)
        if not is_dotted_name(attribute):
            raise UserError(f'"{attribute}" is not a Python name. Name a graph, as in {location}:graph.')
        if path.suffix.lower() == ".py":
            if path.is_file():
                graph = GraphRef("", attribute, path=str(path))
                return _open_graph(f"{path}:{attribute}", graph, manifest_of(root_of_file(path)))
        elif path.is_file():
            raise UserError(f"{path} is not a Python file, so it has no attributes. Leave out :{attribute}.")
        elif is_dotted_name(path.name) and path.parent.is_dir():
            return _open_module(path.parent, path.name, attribute)
    raise UserError(f"{path} does not exist. {_FORMS}")


def _absolute(text: str) -> Path:
    path = Path(os.path.abspath(os.path.expanduser(text)))
    # A linked file belongs to the project that holds the link.
    return Path(os.path.realpath(path.parent), path.name)


def _open_manifest(path: Path) -> Project:
    manifest = read_manifest(path)
    if not manifest.graphs:
        raise UserError(f'{path} lists no graphs. Add "graphs": {{"agent": "./agent.py:graph"}} to it.')
    if path.name == MANIFEST:
        return _project(str(path.parent), manifest, manifest.graphs)
    main = manifest_of(path.parent)
    graphs = [named_beside(graph, manifest, path.name, main) for graph in manifest.graphs]
    return _project(str(path), manifest, graphs)


def _open_graph(target: str, graph: GraphRef, manifest: Manifest) -> Project:
    graph = named(graph, manifest)
    return _project(target, manifest, [graph], graph.name)


def _open_module(folder: Path, module: str, attribute: str) -> Project:
    manifest = manifest_of(root_of_folder(folder))
    manifest = replace(manifest, import_paths=tuple(dict.fromkeys([*manifest.import_paths, folder])))
    return _open_graph(f"{folder / module}:{attribute}", GraphRef("", attribute, module=module), manifest)


def _open_file(file: Path) -> Project:
    manifest = manifest_of(root_of_file(file))
    listed = manifest.graphs_in(file)
    found = find_graphs(file, guess=not listed)
    graphs = [named(GraphRef("", each.attribute, path=str(file)), manifest) for each in found]
    if not (listed or graphs):
        raise UserError(
            f"No graph was recognised in {file}. If it has one at module level, or a function that "
            f"returns one, name it: {file.name}:attribute."
        )
    main = listed or [graph for graph, each in zip(graphs, found, strict=True) if not each.nested]
    return _project(str(file), manifest, [*listed, *graphs], main[0].name if len(main) == 1 else None)


def _open_folder(folder: Path) -> Project:
    if (folder / MANIFEST).is_file():
        return _open_manifest(folder / MANIFEST)
    files = project_files(folder)
    if manifests := [file for file in files if file.name == MANIFEST]:
        return _open_manifest(_only_project(folder, [file.parent for file in manifests]) / MANIFEST)

    by_root: dict[Path, list[GraphRef]] = {}
    for file in files:
        if graphs := _discover(file):
            by_root.setdefault(root_of_file(file), []).extend(graphs)
    if not by_root:
        raise UserError(
            f"No {MANIFEST} and no graph was found in {folder}. Open the file that defines the graph, "
            "or name the graph as file.py:attribute."
        )
    root = root_of_folder(folder)
    if root not in by_root:
        root = _only_project(folder, list(by_root))
    manifest = manifest_of(root)
    graphs = [named(graph, manifest) for graph in by_root.pop(root)]
    # Opened from here they would get other names and another workspace than when opened by themselves.
    for other, foreign in by_root.items():
        problem = f"This graph belongs to the project in {other}. Open that folder."
        graphs += [replace(named(graph, manifest), problem=problem) for graph in foreign]
    return _project(str(folder), manifest, graphs)


def _discover(file: Path) -> list[GraphRef]:
    if not may_define_graphs(file):
        return []
    try:
        return [GraphRef("", each.attribute, path=str(file)) for each in find_graphs(file)]
    except UserError as error:
        return [GraphRef("", "graph", path=str(file), problem=str(error))]


def _only_project(folder: Path, roots: Sequence[Path]) -> Path:
    if len(roots) == 1:
        return roots[0]
    lines = [f"  {root}" for root in roots[:_MOST_LISTED]]
    if len(roots) > _MOST_LISTED:
        lines.append(f"  and {len(roots) - _MOST_LISTED} more")
    raise UserError("\n".join([f"{folder} holds {len(roots)} projects. Open one of them:", *lines]))


def _project(
    target: str, manifest: Manifest, graphs: Iterable[GraphRef], chosen: str | None = None
) -> Project:
    return Project(
        target=target,
        name=manifest.root.name or str(manifest.root),
        root=manifest.root,
        graphs=tuple(dict.fromkeys(graphs)),
        import_paths=manifest.import_paths,
        env_file=manifest.env_file,
        env=manifest.env,
        store=manifest.store,
        serde=manifest.serde,
        chosen=chosen,
    )
