"""The bundled samples and pitfalls, read without importing them, and copies of them to start from."""

import json
import shutil
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import chain, count
from pathlib import Path

from inspector.model.errors import UserError
from inspector.probe.description import Edge, GraphRef, Node, Topology
from inspector.project.bundled import RESOURCES, SAMPLES
from inspector.project.extras import install_command
from inspector.project.manifest import MANIFEST, read_manifest

PITFALLS = SAMPLES / "pitfalls"
PREVIEWS = RESOURCES / "gallery" / "previews.json"
_REQUIREMENTS = "requirements.txt"
_NAMES = {SAMPLES: "Bundled samples", PITFALLS: "Bundled pitfalls"}


@dataclass(frozen=True)
class Sample:
    root: Path
    graph: GraphRef
    # What it imports from outside its own file or folder.
    shared: tuple[Path, ...]
    title: str
    steps: tuple[str, ...]
    # An extra of ours that it needs, named like the package that it installs.
    extra: str = ""
    # For a pitfall, the kind of finding that its broken form gives.
    finding: str = ""

    @property
    def name(self) -> str:
        return self.graph.name

    @property
    def install_command(self) -> str:
        """Empty if nothing is missing."""
        is_missing = self.extra and find_spec(self.extra) is None
        return install_command(self.extra) if is_missing else ""


@dataclass(frozen=True)
class Preview:
    """What only importing a sample can tell, stored by scripts/update_previews.py."""

    topology: Topology
    examples: tuple[str, ...]


@cache
def samples() -> tuple[Sample, ...]:
    return (*_samples_in(SAMPLES), *_samples_in(PITFALLS))


def sample_at(root: Path, graph: str | None) -> Sample | None:
    if not root.is_relative_to(SAMPLES):
        return None
    return next((each for each in samples() if (each.root, each.name) == (root, graph)), None)


def bundled_name(target: str) -> str:
    """What to call one of our own projects, whose path means nothing to the user. Empty for any other."""
    path = Path(target)
    return _NAMES.get(path.parent if path.name == MANIFEST else path, "")


def previews() -> dict[str, Preview]:
    return {
        name: Preview(
            Topology(
                tuple(Node(*node) for node in stored["nodes"].items()),
                tuple(Edge(*edge) for edge in stored["edges"]),
            ),
            tuple(stored["examples"]),
        )
        for name, stored in json.loads(PREVIEWS.read_text(encoding="utf-8")).items()
    }


def copy_sample(sample: Sample, parent: Path) -> Path:
    """Starts a project in a folder under `parent` that did not exist before."""
    try:
        folder = _new_folder(parent, sample.name)
        try:
            _fill(folder, sample)
        except OSError:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    except OSError as error:
        raise UserError(f"Cannot copy {sample.name} to {parent}: {error.strerror or error}.") from None
    return folder


def _samples_in(root: Path) -> list[Sample]:
    document = tomllib.loads((root / "lessons.toml").read_text(encoding="utf-8"))
    shared = tuple(SAMPLES / each for each in document["shared"])
    graphs = {graph.name: graph for graph in read_manifest(root / MANIFEST).graphs}
    return [
        Sample(root, graphs[name], shared, **lesson | {"steps": tuple(lesson["steps"])})
        for name, lesson in document["lessons"].items()
    ]


def _new_folder(parent: Path, name: str) -> Path:
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    folder = next(parent / each for each in names if not (parent / each).exists())
    folder.mkdir()
    return folder


def _fill(folder: Path, sample: Sample) -> None:
    file = Path(sample.graph.path or "").relative_to(sample.root)
    for source in (sample.root / file.parts[0], *sample.shared):
        if source.is_dir():
            leftovers = shutil.ignore_patterns("__pycache__")
            shutil.copytree(source, folder / source.name, ignore=leftovers, copy_function=shutil.copyfile)
        else:
            shutil.copyfile(source, folder / source.name)
    entry = {"path": f"./{file.as_posix()}:{sample.graph.attribute}", "description": sample.graph.description}
    manifest = {"dependencies": ["."], "graphs": {sample.name: entry}}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    requirements = (SAMPLES / _REQUIREMENTS).read_text(encoding="utf-8")
    extra = f"{sample.extra}\n" if sample.extra else ""
    (folder / _REQUIREMENTS).write_text(extra + requirements, encoding="utf-8")
