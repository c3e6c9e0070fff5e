"""`graph-inspector export`."""

from pathlib import Path

import click

from inspector.cli.opening import open_thread, opened
from inspector.cli.options import branch_option, project_options, thread_option
from inspector.cli.printing import print_text
from inspector.model.errors import UserError
from inspector.model.work import finish

_SUFFIXES = (".graphrec", ".html", ".svg", ".png", ".pdf", ".mmd")


@click.command()
@click.argument("target")
@thread_option
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help=", ".join(_SUFFIXES))
@branch_option
@project_options
def export(
    target: str, thread: str, output: Path, branch: str | None, graph: str | None, python: str | None
) -> None:
    """Save a thread as a recording, a web page or a picture of its path, with secrets masked."""
    if output.suffix.lower() not in _SUFFIXES:
        raise UserError(f"Cannot export to {output.name}. Its name must end in {', '.join(_SUFFIXES)}.")
    from inspector.ui.sharing.exports import exporting
    from inspector.ui.theme import theme

    with opened(target, python) as debugger:
        open_thread(debugger, graph, thread, branch)
        nodes = debugger.topology().nodes
        theme.assign_node_colours(node.id for node in nodes if not node.is_terminal)
        finish(exporting(debugger, debugger.notes.of_thread, output))
    print_text(f"Exported the thread {thread} to {output}.")
