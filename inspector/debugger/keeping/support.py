"""The package that kept tests import: resources/kept_test, and the modules of ours that it needs.

Those are copied rather than written again, so that a test loads a graph exactly as the probe does.
"""

import ast
import re
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

from inspector.project import bundled

PACKAGE = "graph_replay"
_OUR_IMPORT = re.compile(r"^from inspector\.", re.MULTILINE)


def support_files() -> dict[Path, str]:
    """Their texts, by their paths from the test's folder."""
    files: dict[Path, str] = {}
    pending = [(Path(each.name), each) for each in (bundled.RESOURCES / "kept_test").glob("*.py")]
    while pending:
        place, source = pending.pop()
        if PACKAGE / place not in files:
            text = source.read_text(encoding="utf-8")
            files[PACKAGE / place] = _OUR_IMPORT.sub(f"from {PACKAGE}.", text)
            needed = (each for each in _imported(text, place) if (bundled.PACKAGE / each).is_file())
            pending += ((each, bundled.PACKAGE / each) for each in needed)
    packages = {folder for place in files for folder in place.parents[:-1]}
    return {folder / "__init__.py": "" for folder in packages} | files


def _imported(text: str, place: Path) -> Iterator[Path]:
    """The files, inside our package, that the module's imports may mean."""
    package = ".".join(("inspector", *place.parent.parts))
    for node in ast.parse(text).body:
        if isinstance(node, ast.ImportFrom):
            top, *parts = resolve_name("." * node.level + (node.module or ""), package).split(".")
            for module in (parts, *([*parts, each.name] for each in node.names)):
                if top == "inspector" and module:
                    yield Path(*module).with_suffix(".py")
