"""The `graph-inspector` command. Without a subcommand it opens the window."""

import io
import sys

import click

from inspector.cli.blame import blame
from inspector.cli.check import check
from inspector.cli.draw import draw
from inspector.cli.options import Mistake
from inspector.cli.reports import history, state, threads
from inspector.cli.run import run
from inspector.cli.window import window
from inspector.model.errors import UserError


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_named = args and args[0] in (*self.commands, "--help", "-h", "--version")
        return super().parse_args(ctx, args if is_named else ["open", *args])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise Mistake(str(error)) from None


@click.group(
    cls=_Commands,
    commands=[window, draw, run, threads, history, state, blame, check],
    subcommand_metavar="[TARGET] | COMMAND TARGET ...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="graph-inspector")
def commands() -> None:
    """A debugger for LangGraph. With a TARGET alone, or nothing, it opens the window.

    A TARGET is a folder, a langgraph.json, file.py, file.py:attribute or module:attribute;
    or a SQLite checkpoint file, a postgresql:// URL, an Agent Server's http(s):// URL, or a recording.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    commands(prog_name="graph-inspector")
