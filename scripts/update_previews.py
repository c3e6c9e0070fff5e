"""Stores each sample's topology and examples for the gallery. Run it after changing either."""

import json
from dataclasses import astuple
from typing import Any

from inspector.model.inputs import example_inputs, input_title
from inspector.model.secrets import Mask
from inspector.probe.describe import describe
from inspector.probe.factories import is_factory
from inspector.probe.importing import resolve
from inspector.project.gallery import PREVIEWS, Sample, samples
from inspector.project.manifest import manifest_of


def build(sample: Sample, configurable: dict[str, Any]) -> Any:
    value = resolve(sample.graph, [str(path) for path in manifest_of(sample.root).import_paths])
    return value({"configurable": configurable}) if is_factory(value) else value


def preview_of(sample: Sample) -> dict[str, Any]:
    description = describe(sample.name, build(sample, {}))
    return {
        "examples": [input_title(each, Mask()) for each in example_inputs(description)],
        "nodes": {node.id: node.kind for node in description.topology.nodes},
        "edges": [astuple(edge)[:4] for edge in description.topology.edges],
    }


def previews_text() -> str:
    """A line for each sample."""
    lines = (f'"{sample.name}": {json.dumps(preview_of(sample))}' for sample in samples())
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    PREVIEWS.write_text(previews_text(), encoding="utf-8")
