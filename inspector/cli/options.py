"""The arguments that several subcommands share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click

from inspector.model.errors import UserError
from inspector.model.json_text import parse_json, read_json
from inspector.model.values import Value

Command = TypeVar("Command", bound=Callable[..., Any])


class Mistake(click.ClickException):
    exit_code = 2


@dataclass(frozen=True)
class Given:
    """Tells `null` from an option that was left out."""

    value: Value


class Json(click.ParamType[Given]):
    name = "JSON"

    def __init__(self, *, must_be_object: bool = False) -> None:
        self._must_be_object = must_be_object

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Given:
        try:
            parsed = read_json(Path(value[1:]).expanduser()) if value.startswith("@") else parse_json(value)
        except UserError as error:
            is_bare_text = value[:1] not in '@{["'
            self.fail(
                f"{error} Text needs quotes of its own, as in '\"yes\"'." if is_bare_text else str(error)
            )
        if self._must_be_object and not isinstance(parsed, dict):
            self.fail('It must be a JSON object, such as {"key": 1}.')
        return Given(parsed)


def given_store() -> str | None:
    """`--store` only says what is to be opened, so it is not handed to each command."""
    return click.get_current_context().meta.get("store")


def project_options(command: Command) -> Command:
    command = click.option(
        "--store",
        metavar="STORE",
        expose_value=False,
        callback=lambda context, _, value: context.meta.update(store=value),
        help="The application's SQLite file or postgresql:// URL, to be seen with the project.",
    )(command)
    command = click.option("--python", metavar="EXE", help="The interpreter that runs the project's code.")(
        command
    )
    return click.option("--graph", metavar="NAME", help="The graph, if the project has several.")(command)


def output_options(command: Command) -> Command:
    command = click.option("--reveal", is_flag=True, help="Show secrets instead of masking them.")(command)
    return json_option(command)


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
thread_option = click.option("--thread", required=True, metavar="ID")
branch_option = click.option("--branch", metavar="ID", help="A branch of the thread; by default its newest.")
