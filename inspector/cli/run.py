"""`graph-inspector run`."""

import sys

import click

from inspector.cli.opening import find_step, find_thread, load_graph, open_thread, opened
from inspector.cli.options import Given, Json, branch_option, output_options, project_options
from inspector.cli.printing import failure_text, print_json, print_text
from inspector.cli.reports import head_of, print_state, state_at
from inspector.debugger.debugger import Debugger
from inspector.debugger.forks import fork_at
from inspector.debugger.live_run import LiveRun
from inspector.model.errors import UserError
from inspector.model.history import Interrupt, Step
from inspector.model.interrupts import check_answer
from inspector.model.outcome import outcome_of
from inspector.model.rendering import to_json, to_text
from inspector.probe.description import Failure
from inspector.probe.protocol import DEFAULT_STEP_LIMIT

_OBJECT = Json(must_be_object=True)


@click.command()
@click.argument("target")
@click.option("--input", "given", type=Json(), help="The graph's input. Any JSON may be given as @file.")
@click.option("--thread", metavar="ID", help="The thread to start or continue; by default a new one.")
@branch_option
@click.option("--context", type=_OBJECT, help="The run's context. A thread remembers it.")
@click.option("--configurable", type=_OBJECT, help="Values for config['configurable'].")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=DEFAULT_STEP_LIMIT,
    metavar="STEPS",
    show_default=True,
    help="Stop after this many steps.",
)
@click.option("--answer", type=Json(), help="The answer to a waiting interrupt.")
@click.option("--interrupt", metavar="ID", help="The interrupt to answer, if several wait.")
@click.option("--from", "origin", metavar="CHECKPOINT", help="Run a new branch from this checkpoint.")
@click.option(
    "--set", "edits", type=_OBJECT, help="With --from: keys' whole new values, whatever their reducers."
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
    """Run a graph: start a thread, continue it, answer it or fork it."""
    for is_wrong, problem in (
        (not given and not thread, "Give --input to start a thread, or --thread to continue one."),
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
        runs.use_settings(
            runs.settings.updated(
                context.value if context else {}, configurable.value if configurable else {}
            )
        )
        debugger.preferences.set("step_limit", limit)
        # Nothing shows the tokens here, and some endpoints refuse to stream.
        debugger.preferences.set("stream_tokens", False)
        debugger.preferences.set("reuse", "strict" if strict else "on" if reuse_replies else "off")
        description = load_graph(debugger, debugger.graph_name or graph)
        if write and not debugger.attached.holds_cursor:
            raise UserError(
                "--write answers a thread of an application's store. Give the project and its --store."
            )
        if debugger.attached.holds_cursor and not write:
            step = copy_to_workspace(debugger, step)
        if write and answer:
            finish_run(
                debugger,
                debugger.attached.answer(
                    _choose(_answerable(debugger, waiting_only=True), interrupt), answer.value
                ),
            )
        elif step:
            _fork(debugger, step, edits, answer, interrupt)
        elif answer:
            finish_run(debugger, runs.answer(_choose(_answerable(debugger), interrupt), answer.value))
        elif given:
            if description.input_schema.get("type") == "object" and not isinstance(given.value, dict):
                raise UserError(f"The input of {description.name} must be a JSON object.")
            finish_run(debugger, runs.send_input(given.value, new_thread=thread))
        elif not _answerable(debugger, waiting_only=True) or debugger.cursor.branch.status != "paused":  # type: ignore[union-attr]
            finish_run(debugger, runs.go_on())
        status = _report(debugger, as_json)
    sys.exit(0 if status in ("finished", "paused") else 1)


def copy_to_workspace(debugger: Debugger, step: Step | None) -> Step | None:
    """Leaves the cursor at the head of the copy's branch, and returns the copy's own step."""
    results: list[Failure | None] = []
    wanted, settings = step or debugger.cursor.step, debugger.runs.settings
    if wanted is None:
        raise UserError("The stored thread has no step to go on from.")
    debugger.attached.copy_thread(wanted, results.append)
    debugger.wait_until(lambda: results)
    if results[0]:
        raise UserError(failure_text(results[0], debugger.mask))
    debugger.go_to(None)
    debugger.runs.use_settings(settings)
    return step and debugger.cursor.find_step(step.id)


def _fork(
    debugger: Debugger, step: Step, edits: Given | None, answer: Given | None, interrupt: str | None
) -> None:
    history, branch = debugger.cursor.history, debugger.cursor.branch
    assert history is not None and branch is not None
    point = fork_at(debugger.store, history, step, edits.value if edits else {}, debugger.mask)
    asked = history.asked_at(step, branch.row)
    if answer is None:
        finish_run(debugger, debugger.runs.fork(point))
        return
    if not (asked or point.edits):
        raise UserError("No interrupt was raised at that checkpoint. Fork from one whose next node asks.")
    # Of the interrupts that one task raised in turn, the first is meant unless another is named.
    firsts = list({each.task: each for each in reversed(asked)}.values())
    meant = _choose(asked if interrupt else firsts, interrupt) if asked else None
    if meant and not point.edits:
        finish_run(debugger, debugger.runs.answer_differently(meant, answer.value))
        return
    if meant:
        check_answer(meant, answer.value)
    # An edit can change what is asked, so the question must come up again first.
    finish_run(debugger, debugger.runs.fork(point))
    waiting = [
        each for each in _answerable(debugger, waiting_only=True) if meant is None or each.node == meant.node
    ]
    if len(waiting) == 1:
        finish_run(debugger, debugger.runs.answer(waiting[0], answer.value))
    else:
        print_text(f"The answer was not used: after the edit, {len(waiting)} such interrupts wait.", err=True)


def _answerable(debugger: Debugger, *, waiting_only: bool = False) -> list[Interrupt]:
    history, branch = debugger.cursor.history, debugger.cursor.branch
    if history is None or branch is None:
        return []
    return history.waiting(branch.row) + ([] if waiting_only else history.answers_that_failed(branch.row))


def _choose(interrupts: list[Interrupt], wanted: str | None) -> Interrupt:
    ids = ", ".join(f"{each.id} ({each.node})" for each in interrupts)
    if not interrupts:
        raise UserError(
            "The thread has no interrupt to answer. To answer a past one differently, add --from."
        )
    if wanted is None and len(interrupts) > 1:
        raise UserError(f"There are {len(interrupts)} interrupts. Choose one with --interrupt: {ids}.")
    chosen = next((each for each in interrupts if wanted in (None, each.id)), None)
    if chosen is None:
        raise UserError(f"There is no interrupt {wanted!r} to answer. There is: {ids}.")
    return chosen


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
        if live.end and live.end.failure:
            print_text(failure_text(live.end.failure, debugger.mask), err=True)
    elif live.branch is None:
        raise click.Abort


def _report(debugger: Debugger, as_json: bool) -> str:
    cursor, mask = debugger.cursor, debugger.mask
    assert cursor.thread and cursor.history and cursor.branch
    head, outcome = head_of(debugger), outcome_of(cursor.history, cursor.branch.row)
    values, waiting = state_at(debugger, head), cursor.history.waiting(cursor.branch.row)
    if as_json:
        asked = [{"id": each.id, "node": each.node, "value": to_json(each.value, mask)} for each in waiting]
        for entry, each in zip(asked, waiting, strict=True):
            if each.response_schema:
                entry["response_schema"] = each.response_schema
        print_json(
            {
                "thread": cursor.thread.id,
                "branch": cursor.branch.id,
                "checkpoint": head and head.id,
                "status": cursor.branch.status,
                "reason": cursor.branch.reason or None,
                "next": list(outcome.next),
                "state": to_json(values, mask),
                "interrupts": asked,
                "error": outcome.failure and mask.text(outcome.failure.summary),
            }
        )
    else:
        print_state(debugger, values)
        print_text(f"\n{outcome.sentence} (thread {cursor.thread.id}, branch {cursor.branch.id})")
        for each in waiting:
            print_text(f"{each.node} asks (interrupt {each.id}): {to_text(each.value, mask)}")
    if outcome.failure:
        print_text(failure_text(outcome.failure, mask), err=True)
    return cursor.branch.status
