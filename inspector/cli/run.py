"""`graph-inspector run`."""

import sys
from pathlib import Path

import click

from inspector.cli.opening import find_step, find_thread, open_thread, opened
from inspector.cli.options import Given, Json, branch_option, output_options, project_options
from inspector.cli.resuming import answerable, choose, copy_to_workspace, fork
from inspector.cli.run_inputs import run_inputs
from inspector.cli.run_report import report_run
from inspector.cli.running import OBJECT, finish_run, prepare_run, run_options, send_input
from inspector.debugger.batch import DEFAULT_CONCURRENCY
from inspector.model.errors import UserError


@click.command()
@click.argument("target")
@click.option("--input", "given", type=Json(), help="The graph's input. Any JSON may be given as @file.")
@click.option(
    "--inputs",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A JSON Lines file of inputs, each of which runs in a new thread.",
)
@click.option(
    "--concurrency",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"With --inputs: the most that run at once.  [default: {DEFAULT_CONCURRENCY}]",
)
@click.option("--thread", metavar="ID", help="The thread to start or continue; by default a new one.")
@branch_option
@run_options
@click.option("--answer", type=Json(), help="The answer to a waiting interrupt.")
@click.option("--interrupt", metavar="ID", help="The interrupt to answer, if several wait.")
@click.option("--from", "origin", metavar="CHECKPOINT", help="Run a new branch from this checkpoint.")
@click.option(
    "--set", "edits", type=OBJECT, help="With --from: keys' whole new values, whatever their reducers."
)
@click.option("--write", is_flag=True, help="With --store and --answer: answer in the store itself.")
@click.option(
    "--reuse-replies", is_flag=True, help="Answer model calls that match recorded ones from the recording."
)
@click.option(
    "--strict",
    is_flag=True,
    help="With --reuse-replies: stop before the first call that has no recorded reply.",
)
@project_options
@output_options
def run(
    target: str,
    given: Given | None,
    inputs: Path | None,
    concurrency: int | None,
    thread: str | None,
    branch: str | None,
    context: Given | None,
    configurable: Given | None,
    limit: int,
    answer: Given | None,
    interrupt: str | None,
    origin: str | None,
    edits: Given | None,
    write: bool,
    reuse_replies: bool,
    strict: bool,
    graph: str | None,
    python: str | None,
    as_json: bool,
    reveal: bool,
) -> None:
    """Run a graph: start a thread, continue, answer or fork it, or run a list of inputs."""
    for is_wrong, problem in (
        (not (given or inputs or thread), "Give --input to start a thread, or --thread to continue one."),
        (
            inputs and (given or thread or branch or answer or origin or reuse_replies),
            "--inputs starts threads of its own, so it takes no --input and no option for a thread.",
        ),
        (concurrency and not inputs, "--concurrency needs --inputs."),
        (given and (answer or origin), "--input cannot be combined with --answer or --from."),
        (edits and not origin, "--set needs --from CHECKPOINT, since an edit makes a new branch."),
        (interrupt and not answer, "--interrupt needs --answer."),
        (write and (not answer or origin), "--write needs --answer, and cannot be combined with --from."),
        (reuse_replies and given, "--reuse-replies is for a thread that has run before. Use it with --from."),
        (strict and not reuse_replies, "--strict needs --reuse-replies."),
    ):
        if is_wrong:
            raise UserError(problem)
    with opened(target, python, reveal=reveal) as debugger:
        if thread and (not given or branch or find_thread(debugger, graph, thread)):
            open_thread(debugger, graph, thread, branch, stored=write)
        step = find_step(debugger, origin) if origin else None
        if step and not branch:
            debugger.go_to(None, step.branch)
        runs = debugger.runs
        prepare_run(debugger, graph, context, configurable, limit)
        if inputs:
            sys.exit(0 if run_inputs(debugger, inputs, concurrency or DEFAULT_CONCURRENCY, as_json) else 1)
        debugger.preferences.set("reuse", "strict" if strict else "on" if reuse_replies else "off")
        if write and not debugger.attached.holds_cursor:
            raise UserError(
                "--write answers a thread of an application's store. Give the project and its --store."
            )
        if debugger.attached.holds_cursor and not write:
            step = copy_to_workspace(debugger, step)
        if write and answer:
            asked = choose(answerable(debugger, waiting_only=True), interrupt)
            finish_run(
                debugger,
                debugger.attached.answer(asked, answer.value, has_chosen_context=context is not None),
            )
        elif step:
            fork(debugger, step, edits, answer, interrupt)
        elif answer:
            finish_run(debugger, runs.answer(choose(answerable(debugger), interrupt), answer.value))
        elif given:
            send_input(debugger, given.value, thread)
        elif not answerable(debugger, waiting_only=True) or debugger.cursor.branch.status != "paused":  # type: ignore[union-attr]
            finish_run(debugger, runs.go_on())
        status = report_run(debugger, as_json)
    sys.exit(0 if status in ("finished", "paused") else 1)
