"""`graph-inspector run --inputs`."""

import sys
from pathlib import Path

import click

from inspector.cli.printing import print_json, print_table, print_text
from inspector.debugger.batch import Batch, Entry
from inspector.debugger.batch_results import Result
from inspector.debugger.debugger import Debugger
from inspector.model.diff import ABSENT, format_path
from inspector.model.input_list import Miss
from inspector.model.inputs import input_title
from inspector.model.rendering import duration, to_json
from inspector.model.secrets import Mask
from inspector.model.values import Value

_TURN_SECONDS = 0.05
_WIDEST_INPUT, _WIDEST_PATH = 40, 60
_HEADINGS = ("LINE", "INPUT", "STATUS", "RESULT", "PATH", "FINDINGS", "TIME", "TOKENS", "THREAD")
_NOT_RUN = Result("stopped", "not run", problem="It was not run.")


def run_inputs(debugger: Debugger, file: Path, concurrency: int, as_json: bool) -> bool:
    """Whether every run ended well, and as expected."""
    debugger.findings.use_saved_mutes()
    batch = Batch(debugger, file, concurrency)
    total, is_hidden = len(batch.entries), not sys.stderr.isatty()
    with click.progressbar(length=total, show_pos=True, file=sys.stderr, hidden=is_hidden) as progress:
        while not batch.is_done:
            try:
                debugger.pump(wait=_TURN_SECONDS if debugger.runs.active else 0)
                batch.advance(_TURN_SECONDS)
            except KeyboardInterrupt:
                batch.cancel()
            progress.update(batch.done - progress.pos)
    if as_json:
        print_json(_document(batch, debugger.mask))
    else:
        _print(batch, debugger.mask)
    if batch.problem:
        print_text(debugger.mask.text(batch.problem), err=True)
    return batch.has_passed


def _print(batch: Batch, mask: Mask) -> None:
    print_table(_HEADINGS, [_row(each, mask) for each in batch.entries])
    complaints = [
        f"Line {each.case.line}: {text}"
        for each in batch.entries
        for text in (each.result.complaints(mask) if each.result else ())
    ]
    never = [
        f"  {edge.source} → {edge.target}" + ("" if edge.target.endswith(edge.label) else f" ({edge.label})")
        for edge in batch.coverage.never_taken(batch.topology)
    ]
    for lines in (
        complaints,
        ["Never taken:", *never] if never else ["Every edge was taken."],
        [batch.summary],
    ):
        if lines:
            print_text("\n".join(["", *lines]))


def _row(entry: Entry, mask: Mask) -> tuple[object, ...]:
    result = entry.result or _NOT_RUN
    return (
        entry.case.line,
        _cut(input_title(entry.case.input, mask), _WIDEST_INPUT),
        result.label,
        entry.verdict,
        _cut(result.route, _WIDEST_PATH),
        result.kinds,
        "" if result.seconds is None else duration(result.seconds),
        "" if result.tokens is None else result.tokens,
        result.thread or "",
    )


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def _document(batch: Batch, mask: Mask) -> dict[str, Value]:
    (passed, judged), coverage, topology = batch.score, batch.coverage, batch.topology
    return {
        "runs": [_run(each, mask) for each in batch.entries],
        "passed": passed,
        "checked": judged,
        "pass_rate": passed / judged if judged else None,
        "edges": [
            {
                "source": edge.source,
                "target": edge.target,
                "times": coverage.edges.get((edge.source, edge.target), 0),
            }
            for edge in topology.edges
        ],
        "never_taken": [
            {"source": edge.source, "target": edge.target} for edge in coverage.never_taken(topology)
        ],
    }


def _run(entry: Entry, mask: Mask) -> dict[str, Value]:
    result = entry.result or _NOT_RUN
    return {
        "line": entry.case.line,
        "input": to_json(entry.case.input, mask),
        "thread": result.thread,
        "status": result.status,
        "error": mask.text(result.problem) if result.has_failed else None,
        "path": list(result.path),
        "findings": [
            {"kind": each.kind, "certainty": each.certainty, "message": mask.text(each.message)}
            for each in result.findings
        ],
        "seconds": result.seconds,
        "tokens": result.tokens,
        "passed": entry.passed,
        "differences": [_difference(each, mask) for each in result.misses],
    }


def _difference(miss: Miss, mask: Mask) -> dict[str, Value]:
    sides = {"expected": miss.expected, "actual": miss.actual}
    shown = {
        name: to_json(value, mask, miss.path[-1]) for name, value in sides.items() if value is not ABSENT
    }
    return {"path": mask.text(format_path(miss.path)), **shown}
