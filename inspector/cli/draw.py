"""`graph-inspector draw`."""

import json
from pathlib import Path

import click

from inspector.cli.opening import load_graph, opened
from inspector.cli.options import project_options
from inspector.cli.printing import print_json, print_text
from inspector.model.errors import UserError
from inspector.model.mermaid import to_mermaid
from inspector.model.values import Value
from inspector.probe.description import Topology

_PICTURES = (".svg", ".png", ".pdf")
_TEXTS = (".mmd", ".json")


@click.command()
@click.argument("target")
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), help=", ".join(_PICTURES + _TEXTS)
)
@project_options
@click.option("--json", "as_json", is_flag=True, help="Also print the topology as JSON.")
def draw(target: str, output: Path, graph: str | None, python: str | None, as_json: bool) -> None:
    """Draw a graph's topology to a file."""
    suffix = output.suffix.lower()
    if suffix not in _PICTURES + _TEXTS:
        raise UserError(
            f"Cannot draw to {output.name}. Its name must end in {', '.join(_PICTURES + _TEXTS)}."
        )
    with opened(target, python) as debugger:
        description = load_graph(debugger, graph)
        if not description.topology.nodes:
            raise UserError(
                "A store does not hold its graph. `export --thread` draws the path that a thread took."
            )
    topology = description.topology
    if suffix in _PICTURES:
        from inspector.ui.canvas.export import export_picture

        export_picture(topology, output)
    else:
        text = to_mermaid(topology) if suffix == ".mmd" else json.dumps(_document(topology), indent=2)
        try:
            output.write_text(text, encoding="utf-8")
        except OSError as error:
            raise UserError(f"Cannot write {output}: {error.strerror}.") from None
    if as_json:
        print_json(_document(topology))
    else:
        print_text(f"Drew {description.name} to {output}.")


def _document(topology: Topology) -> Value:
    return {
        "nodes": [
            {"id": node.id, "kind": node.kind, "unknown_targets": node.unknown_targets}
            for node in topology.nodes
        ],
        "edges": [
            {
                "source": each.source,
                "target": each.target,
                "conditional": each.conditional,
                "kind": each.kind,
                "label": each.label,
            }
            for each in topology.edges
        ],
    }
