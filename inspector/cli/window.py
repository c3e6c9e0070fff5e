"""`graph-inspector [TARGET]`."""

import gc
import sys

import click

from inspector.cli.options import given_store, project_options
from inspector.model.errors import UserError
from inspector.project.program_link import NO_DISPLAY, Invitation, has_display


@click.command("open")
@click.argument("target", required=False)
@project_options
@click.option("--invited", is_flag=True, hidden=True, help="Join the program whose invitation is on stdin.")
def window(target: str | None, graph: str | None, python: str | None, invited: bool) -> None:
    """Open the window. The word "open" may be left out."""
    # Start-up makes little garbage, and the window has a collector of its own.
    gc.disable()
    from inspector.debugger.debugger import Debugger

    # The probe imports LangGraph while this process imports Qt.
    debugger = None
    if target:
        invitation = Invitation.from_line(sys.stdin.buffer.readline()) if invited else None
        debugger = Debugger(
            target, python=python, store=given_store(), interactive=True, invitation=invitation
        )
        debugger.open_first_graph(graph)
    if not has_display():
        raise UserError(f"{NO_DISPLAY} The subcommands need none: see --help.")

    from inspector.ui.app import run_app

    sys.exit(run_app(debugger))
