"""The `graph-inspector` command. Without a subcommand it opens the window."""

import io
import sys
from pkgutil import resolve_name

import click

from inspector.cli.options import Mistake
from inspector.model.errors import UserError

# Each is imported only when it is called, so that none delays the window.
_COMMANDS = {
    "open": "window:window",
    "draw": "draw:draw",
    "run": "run:run",
    "threads": "reports:threads",
    "history": "reports:history",
    "state": "reports:state",
    "blame": "blame:blame",
    "check": "check:check",
    "export": "export:export",
    "keep": "keep:keep",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(f"inspector.cli.{_COMMANDS[cmd_name]}") if cmd_name in _COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_named = args and args[0] in (*_COMMANDS, "--help", "-h", "--version")
        return super().parse_args(ctx, args if is_named else ["open", *args])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise Mistake(str(error)) from None


@click.group(
    cls=_Commands,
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
