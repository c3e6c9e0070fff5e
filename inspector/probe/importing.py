"""Imports what a `GraphRef` names, the way that its project would."""

import importlib
import importlib.util
import sys
from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from .description import GraphRef
from .failures import Refusal


def resolve(ref: GraphRef, import_paths: Sequence[str]) -> Any:
    sys.path[:0] = [path for path in import_paths if path not in sys.path]
    importlib.invalidate_caches()
    module = (
        _import_file(Path(ref.path), import_paths) if ref.path else importlib.import_module(ref.module or "")
    )
    try:
        return reduce(getattr, ref.attribute.split("."), module)
    except AttributeError as error:
        if error.name not in ref.attribute.split("."):
            raise
        graphs = [name for name, value in vars(module).items() if isinstance(value, Pregel | StateGraph)]
        raise Refusal(
            f"{Path(ref.path).name if ref.path else ref.module} has no attribute {ref.attribute!r}.",
            f"Its graphs are: {', '.join(graphs)}." if graphs else "Name a graph that the module defines.",
        ) from None


def _import_file(path: Path, import_paths: Sequence[str]) -> ModuleType:
    """Under its full dotted name, so that relative imports work and other modules get the same object."""
    top = path.parent
    while (top / "__init__.py").exists():
        top = top.parent
    enclosing = [Path(each) for each in import_paths if top.is_relative_to(each)]
    base = max(enclosing, key=lambda each: len(each.parts), default=top)
    # Plain imports of siblings work as they do in a script. Inside a package they must not shadow libraries.
    if str(top) not in sys.path:
        sys.path.insert(0, str(top))
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    for start in (base, top):
        parts = [part for part in path.relative_to(start).with_suffix("").parts if part != "__init__"]
        if _leads_to(parts, start):
            return importlib.import_module(".".join(parts))
    # Its name is taken, as `json.py` would be, or cannot be a module's.
    spec = importlib.util.spec_from_file_location(f"_user_{path.stem.replace('.', '_')}", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _leads_to(parts: list[str], start: Path) -> bool:
    """Whether importing these names finds the files under `start`, and not another module of that name."""
    if any("." in part for part in parts):
        return False
    try:
        spec = importlib.util.find_spec(parts[0])
    except ValueError:
        return False
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return any(Path(place).parent == start for place in places)
