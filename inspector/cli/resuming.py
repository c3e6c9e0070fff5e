"""How `run` takes up a thread: by a fork, by an answer, or as a copy of a store's."""

from inspector.cli.options import Given
from inspector.cli.printing import failure_text, print_text
from inspector.cli.running import finish_run
from inspector.debugger.debugger import Debugger
from inspector.debugger.forks import fork_at
from inspector.model.errors import UserError
from inspector.model.history import Interrupt, Step
from inspector.model.interrupts import check_answer
from inspector.probe.description import Failure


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
    if (context := debugger.attached.context) and context.warning:
        print_text(f"{context.warning} Set them with --context.", err=True)
    return step and debugger.cursor.find_step(step.id)


def fork(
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
    meant = choose(asked if interrupt else firsts, interrupt) if asked else None
    if meant and not point.edits:
        finish_run(debugger, debugger.runs.answer_differently(meant, answer.value))
        return
    if meant:
        check_answer(meant, answer.value)
    # An edit can change what is asked, so the question must come up again first.
    finish_run(debugger, debugger.runs.fork(point))
    waiting = [
        each for each in answerable(debugger, waiting_only=True) if meant is None or each.node == meant.node
    ]
    if len(waiting) == 1:
        finish_run(debugger, debugger.runs.answer(waiting[0], answer.value))
    else:
        print_text(f"The answer was not used: after the edit, {len(waiting)} such interrupts wait.", err=True)


def answerable(debugger: Debugger, *, waiting_only: bool = False) -> list[Interrupt]:
    history, branch = debugger.cursor.history, debugger.cursor.branch
    if history is None or branch is None:
        return []
    return history.waiting(branch.row) + ([] if waiting_only else history.answers_that_failed(branch.row))


def choose(interrupts: list[Interrupt], wanted: str | None) -> Interrupt:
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
