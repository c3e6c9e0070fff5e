"""What the subcommands that run a graph share."""

import click

from inspector.cli.opening import load_graph
from inspector.cli.options import Command, Given, Json
from inspector.cli.printing import failure_text, print_text
from inspector.debugger.debugger import Debugger
from inspector.debugger.live_run import LiveRun
from inspector.model.errors import UserError
from inspector.model.schemas import Mismatch, check
from inspector.model.values import Value
from inspector.probe.protocol import DEFAULT_STEP_LIMIT

OBJECT = Json(must_be_object=True)


def run_options(command: Command) -> Command:
    for option in (
        click.option(
            "--limit",
            type=click.IntRange(min=1),
            default=DEFAULT_STEP_LIMIT,
            metavar="STEPS",
            show_default=True,
            help="Stop a run after this many steps.",
        ),
        click.option("--configurable", type=OBJECT, help="Values for a run's config['configurable']."),
        click.option("--context", type=OBJECT, help="The run's context. A thread remembers it."),
    ):
        command = option(command)
    return command


def prepare_run(
    debugger: Debugger, graph: str | None, context: Given | None, configurable: Given | None, limit: int
) -> None:
    runs, empty = debugger.runs, Given({})
    runs.use_settings(runs.settings.updated((context or empty).value, (configurable or empty).value))
    debugger.preferences.set("step_limit", limit)
    # Nothing shows the tokens here, and some endpoints refuse to stream.
    debugger.preferences.set("stream_tokens", False)
    load_graph(debugger, debugger.graph_name or graph)


def send_input(debugger: Debugger, given: Value, thread: str | None) -> None:
    description = debugger.graphs.description
    if description and description.input_schema.get("type") == "object" and not isinstance(given, dict):
        raise UserError(f"The input of {description.name} must be a JSON object.")
    live = debugger.runs.send_input(given, new_thread=thread)
    finish_run(debugger, live)
    if description and live.end and live.end.failure:
        # LangGraph takes a TypedDict's input unchecked, so an input that does not fit may well run.
        try:
            check(given, description.input_schema, enforce_required=False)
        except Mismatch as error:
            print_text(f"The input does not fit the graph's schema: {error}", err=True)


def finish_run(debugger: Debugger, live: LiveRun) -> None:
    while live.is_active:
        try:
            debugger.pump(wait=0.1)
        except KeyboardInterrupt:
            debugger.runs.stop()
    if live.refusal:
        raise UserError(failure_text(live.refusal, debugger.mask))
    if live.is_outside:
        debugger.refresh()
        # The store may hold no trace of the failure.
        branch = debugger.cursor.branch
        if live.end and live.end.failure and not (branch and branch.status == "failed"):
            raise click.ClickException(failure_text(live.end.failure, debugger.mask))
    elif live.branch is None:
        raise click.Abort
