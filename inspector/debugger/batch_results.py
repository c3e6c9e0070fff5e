"""What came of one input of a list."""

from collections.abc import Generator
from dataclasses import dataclass, field
from itertools import groupby

from inspector.debugger.cursor import Cursor
from inspector.debugger.debugger import Debugger
from inspector.debugger.findings import Findings
from inspector.debugger.live_run import LiveRun
from inspector.debugger.reading import result_of
from inspector.model.activity import Activity
from inspector.model.finding import Finding
from inspector.model.input_list import Case, Miss, misses_of
from inspector.model.observed import Move, with_observed
from inspector.model.outcome import outcome_of
from inspector.model.path import BranchPath
from inspector.model.progress import activity_at
from inspector.model.secrets import Mask
from inspector.model.spending import add_periods, seconds_in, tokens_of_calls
from inspector.probe.description import START, Topology, short_name
from inspector.probe.protocol import RunStatus

_SLICE_SECONDS = 0.004


@dataclass(frozen=True)
class Result:
    status: RunStatus
    # The status as the window words it.
    label: str
    # None if the run never started.
    thread: str | None = None
    # Why it did not finish.
    problem: str = ""
    # The nodes that ran, one entry for each task.
    path: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    seconds: float | None = None
    tokens: int | None = None
    misses: tuple[Miss, ...] = ()
    activity: Activity = field(default_factory=Activity)
    moves: tuple[Move, ...] = ()

    @property
    def has_failed(self) -> bool:
        return self.status in ("failed", "stopped")

    @property
    def has_problem(self) -> bool:
        return bool(self.problem or self.misses or self.findings)

    @property
    def route(self) -> str:
        times = ((short_name(node), len(list(tasks))) for node, tasks in groupby(self.path))
        return " → ".join(f"{name} ×{number}" if number > 1 else name for name, number in times)

    @property
    def kinds(self) -> str:
        return ", ".join(dict.fromkeys(each.kind for each in self.findings))

    def passes(self, case: Case) -> bool | None:
        """None if nothing was expected of it."""
        return not (self.has_failed or self.misses) if case.expected else None

    def complaints(self, mask: Mask) -> list[str]:
        problem = [mask.text(self.problem)] if self.problem else []
        return problem + [each.describe(mask) for each in self.misses]


def read_result(
    debugger: Debugger, case: Case, run: LiveRun, declared: Topology
) -> Generator[None, None, Result]:
    """Of a run that has ended. It yields often, since the findings of a long run take a while."""
    store = debugger.workspace
    cursor = Cursor(store, lambda change: None)
    cursor.open(next(iter(store.threads(run.graph, thread_id=run.thread)), None), run.branch)
    history, branch, path = cursor.history, cursor.branch, cursor.path
    if not (history and branch and path):
        if run.refusal:
            return Result("failed", "failed", problem=run.refusal.summary)
        return Result("stopped", "stopped", problem="Stopped before its first step")
    outcome, head = outcome_of(history, branch.row), history.head(branch.row)
    misses = misses_of(case, result_of(store.state(head)) if head else {})
    findings = Findings(cursor, debugger.graphs, debugger.preferences, lambda change: None)
    while findings.advance(_SLICE_SECONDS):
        yield
    tasks = [task for position in range(len(path.steps)) for task in path.tasks(position)]
    tasks += [task for step in reversed(history.open_steps(branch.row)) for task in history.tasks_from(step)]
    hosts = {task.node.rpartition(":")[0] for task in tasks if not task.caller}
    cause = f": {outcome.failure.summary}" if outcome.failure else ""
    return Result(
        branch.status,
        outcome.label,
        run.thread,
        "" if branch.status == "finished" else outcome.sentence + cause,
        tuple(task.node for task in tasks if not (task.node in hosts or task.node.endswith(START))),
        tuple(findings.shown),
        seconds_in(add_periods({}, path, tasks)),
        tokens_of_calls(call for calls in history.calls.values() for call in calls).spent,
        misses,
        _activity(path, declared),
        tuple(history.moves),
    )


def _activity(path: BranchPath, declared: Topology) -> Activity:
    topology = with_observed(declared, path.history.moves)
    return activity_at(path, len(path.steps) - 1, topology, at_head=True, running={})
