"""`graph-inspector [TARGET]`."""

import os
import sys

import click

from inspector.cli.options import given_store, project_options
from inspector.debugger.debugger import Debugger
from inspector.model.errors import UserError


@click.command("open")
@click.argument("target", required=False)
@project_options
def window(target: str | None, graph: str | None, python: str | None) -> None:
    """Open the window. The word "open" may be left out."""
    # The probe imports LangGraph while this process imports Qt.
    debugger = Debugger(target, python=python, store=given_store(), interactive=True) if target else None
    if debugger:
        debugger.open_first_graph(graph)
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & os.environ.keys():
        raise UserError("There is no display to open the window on. The subcommands need none: see --help.")

    from inspector.ui.app import run_app

    sys.exit(run_app(debugger))
