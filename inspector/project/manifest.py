"""Reads langgraph.json."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from inspector.model.errors import UserError
from inspector.model.json_text import read_json
from inspector.model.values import Value
from inspector.probe.description import GraphRef

MANIFEST = "langgraph.json"

_JAVASCRIPT = {".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}
_ENTRY_FORMS = 'Write it as "./file.py:graph" or "package.module:graph".'

Section = TypeVar("Section", list[Any], dict[str, Any])


@dataclass(frozen=True)
class Manifest:
    root: Path
    import_paths: tuple[Path, ...]
    env_file: Path | None
    graphs: tuple[GraphRef, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    store: Mapping[str, Any] = field(default_factory=dict)
    serde: Mapping[str, Any] = field(default_factory=dict)

    def file_of(self, graph: GraphRef) -> Path | None:
        """The file that defines the graph, unless it is in an installed package."""
        if graph.path:
            return Path(os.path.realpath(graph.path))
        if graph.module:
            for folder in self.import_paths:
                stem = folder.joinpath(*graph.module.split("."))
                for file in (stem / "__init__.py", stem.with_suffix(".py")):
                    if os.path.isfile(file):
                        return file.resolve()
        return None

    def identity(self, graph: GraphRef) -> tuple[Path | str | None, str]:
        """Equal for references to one graph, whether they give its file or its module."""
        return self.file_of(graph) or graph.module, graph.attribute

    def graphs_in(self, file: Path) -> list[GraphRef]:
        return [graph for graph in self.graphs if self.file_of(graph) == file.resolve()]


def is_dotted_name(text: str) -> bool:
    return all(part.isidentifier() for part in text.split("."))


def manifest_of(root: Path) -> Manifest:
    """The folder's langgraph.json, or the defaults if it has none."""
    if (root / MANIFEST).is_file():
        return read_manifest(root / MANIFEST)
    return Manifest(root, _import_paths(root, ()), root / ".env")


def read_manifest(path: Path) -> Manifest:
    document = read_json(path)
    if not isinstance(document, dict):
        raise UserError(f'{path} is not a LangGraph manifest: it must be an object with "graphs".')

    def section(owner: dict[str, Value], key: str, empty: Section) -> Section:
        value = owner.get(key)
        if value is None:
            return empty
        if not isinstance(value, type(empty)):
            raise UserError(f'In {path}, "{key}" must be {"a list" if empty == [] else "an object"}.')
        return value

    root = path.parent
    env = document.get("env") or ".env"
    if not isinstance(env, str | dict):
        raise UserError(f'In {path}, "env" must be the path of a dotenv file, or an object of variables.')
    return Manifest(
        root=root,
        import_paths=_import_paths(root, section(document, "dependencies", [])),
        env_file=_local(root, env) if isinstance(env, str) else None,
        graphs=tuple(_graph(root, name, entry) for name, entry in section(document, "graphs", {}).items()),
        env=_variables(env) if isinstance(env, dict) else {},
        store=section(document, "store", {}),
        serde=section(section(document, "checkpointer", {}), "serde", {}),
    )


def _local(root: Path, written: str) -> Path:
    # A manifest written on Windows must open elsewhere too.
    return Path(os.path.normpath(root / written.strip().replace("\\", "/")))


def _variables(env: dict[str, Value]) -> dict[str, str]:
    return {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in env.items()
        if value is not None
    }


def _import_paths(root: Path, dependencies: Iterable[Value]) -> tuple[Path, ...]:
    # A bare name is a package to install, even if a folder happens to share it.
    local = [
        _local(root, each)
        for each in dependencies
        if isinstance(each, str) and (each.startswith(".") or "/" in each or "\\" in each)
    ]
    folders = [each for folder in (root, *local) for each in (folder, folder / "src")]
    # A dependency that is itself a package is imported by its folder's name.
    folders += [each.parent for each in local if each != root and os.path.isfile(each / "__init__.py")]
    return tuple(dict.fromkeys(folder for folder in folders if os.path.isdir(folder)))


def _graph(root: Path, name: str, entry: Value) -> GraphRef:
    fields = entry if isinstance(entry, dict) else {"path": entry}
    written, description = fields.get("path"), fields.get("description")
    graph = GraphRef(name, "", description=description if isinstance(description, str) else "")
    malformed = replace(
        graph, problem=f"The entry {json.dumps(entry, ensure_ascii=False)} names no graph. {_ENTRY_FORMS}"
    )
    if not isinstance(written, str) or not written.isprintable():
        return malformed
    location, _, attribute = (part.strip() for part in written.rpartition(":"))
    if _JAVASCRIPT & {Path(location).suffix, Path(written).suffix}:
        return replace(graph, problem=f"{written} is a JavaScript graph. Only Python graphs can be opened.")
    if not (location and is_dotted_name(attribute)):
        return malformed
    if is_dotted_name(location) and not location.endswith(".py"):
        return replace(graph, attribute=attribute, module=location)
    file = _local(root, location)
    problem = None if os.path.isfile(file) else f"There is no file {file}. Correct the path in the manifest."
    return replace(graph, attribute=attribute, path=str(file), problem=problem)
