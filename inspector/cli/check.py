"""`graph-inspector check`."""

import sys

import click

from inspector.cli.opening import exactly, find_thread, load_graph, open_thread, opened
from inspector.cli.options import Given, Json, branch_option, output_options, project_options
from inspector.cli.printing import failure_text, print_json, print_text
from inspector.cli.running import prepare_run, run_options, send_input
from inspector.debugger.debugger import Debugger
from inspector.model.errors import UserError
from inspector.model.finding import Finding
from inspector.model.rendering import count
from inspector.model.values import Value


@click.command()
@click.argument("target")
@click.option("--input", "given", type=Json(), help="Run the graph with this input, and check that run.")
@click.option("--thread", metavar="ID", help="Check a recorded thread. With --input, run it first.")
@branch_option
@run_options
@project_options
@output_options
def check(
    target: str,
    given: Given | None,
    thread: str | None,
    branch: str | None,
    context: Given | None,
    configurable: Given | None,
    limit: int,
    graph: str | None,
    python: str | None,
    as_json: bool,
    reveal: bool,
) -> None:
    """Print a run's findings. Exits with 1 on a fault, or if the run failed or was stopped."""
    if not (given or thread):
        raise UserError("Give --input to run the graph, or --thread to check a recorded run.")
    with opened(target, python, reveal=reveal) as debugger:
        if thread and (not given or branch or find_thread(debugger, graph, thread)):
            open_thread(debugger, graph, thread, branch)
        if given:
            prepare_run(debugger, graph, context, configurable, limit)
            send_input(debugger, given.value, thread)
        elif debugger.code and debugger.findings.needs_code and not debugger.code.is_only_watched:
            load_graph(debugger, debugger.graph_name)
        debugger.findings.use_saved_mutes()
        exactly(debugger, lambda: _analyse(debugger))
        has_passed = _report(debugger, as_json)
    sys.exit(0 if has_passed else 1)


def _analyse(debugger: Debugger) -> None:
    debugger.findings.start_again()
    debugger.findings.advance()


def _report(debugger: Debugger, as_json: bool) -> bool:
    findings, outcome = debugger.findings, debugger.outcome()
    thread, branch = debugger.cursor.thread, debugger.cursor.branch
    assert outcome and thread and branch
    faults = sum(each.certainty == "fault" for each in findings.shown)
    if as_json:
        print_json([_entry(debugger, each) for each in findings.shown])
    else:
        for finding in findings.shown:
            print_text(_text(debugger, finding))
        totals = f"{count(faults, 'fault')}, {count(len(findings.shown) - faults, 'suspect')}"
        print_text(f"{totals if findings.shown else 'No findings'} (thread {thread.id}, branch {branch.id})")
    notes = (
        findings.muted and f"Left out {count(len(findings.muted), 'muted finding')}.",
        findings.limitation,
        branch.status != "finished" and f"{outcome.sentence}, so only the steps up to there were checked.",
        outcome.failure and failure_text(outcome.failure, debugger.mask),
    )
    for note in notes:
        if note:
            print_text(note, err=True)
    return not faults and branch.status not in ("failed", "stopped")


def _entry(debugger: Debugger, finding: Finding) -> dict[str, Value]:
    mask, path, source = debugger.mask, debugger.cursor.path, finding.source
    assert path is not None
    return {
        "kind": finding.kind,
        "certainty": finding.certainty,
        "key": finding.key and mask.text(finding.key),
        "nodes": list(finding.nodes),
        "message": mask.text(finding.message),
        "fix": mask.text(finding.fix),
        "checkpoint": path.steps[min(finding.positions[0], len(path.steps) - 1)].id if path.steps else None,
        "times": len(finding.positions),
        "source": source and {"path": source.path, "line": source.first_line},
        "evidence": [
            {
                "label": mask.text(each.label),
                "node": each.node or None,
                "value": finding.preview(each, mask, 500),
            }
            for each in finding.evidence
        ],
    }


def _text(debugger: Debugger, finding: Finding) -> str:
    mask, source, times = debugger.mask, finding.source, len(finding.positions)
    lines = [
        f"{finding.certainty}: {finding.kind}{f' ({times} times)' if times > 1 else ''}",
        finding.message,
        *(
            f"  {each.label}{f' ({each.node})' if each.node else ''}: {finding.preview(each, mask, 160)}"
            for each in finding.evidence
        ),
        *([f"At {source.path}:{source.first_line}"] if source else []),
        f"Fix: {finding.fix}\n",
    ]
    return mask.text("\n  ".join(lines))
