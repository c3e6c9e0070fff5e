"""Runs a list of inputs, each in a thread of its own."""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median_low

from inspector.debugger.batch_results import Result, read_result
from inspector.debugger.changes import Change
from inspector.debugger.debugger import Debugger
from inspector.debugger.live_run import LiveRun
from inspector.model.coverage import Coverage
from inspector.model.errors import UserError
from inspector.model.input_list import Case, read_cases
from inspector.model.observed import Move, with_observed
from inspector.model.rendering import count
from inspector.probe.description import Topology

DEFAULT_CONCURRENCY = 4
# About what it takes to start a probe, which each further run at a time needs.
_PROBE_SECONDS = 1.5
# A probe's first run is slow, so the pace is judged by several runs, or by one that takes longer than this.
_WARM_UP_SECONDS, _FEWEST_TIMED, _MOST_TIMED = 0.5, 3, 15


def can_run_inputs(debugger: Debugger) -> bool:
    graph = debugger.graphs.current
    return bool(debugger.code and graph and graph.description and not graph.failure)


@dataclass(eq=False)
class Entry:
    case: Case
    run: LiveRun | None = None
    result: Result | None = None
    # When its probe took it up.
    began: float | None = None

    @property
    def passed(self) -> bool | None:
        return self.result.passes(self.case) if self.result else None

    @property
    def verdict(self) -> str:
        return {True: "pass", False: "fail", None: ""}[self.passed]


class Batch:
    """Checks every line before it starts. Call `advance` now and then until it `is_done`."""

    def __init__(self, debugger: Debugger, file: Path, concurrency: int = DEFAULT_CONCURRENCY) -> None:
        description = debugger.graphs.description
        if description is None or not can_run_inputs(debugger):
            raise UserError("A list of inputs needs a project whose graph is loaded.")
        debugger.runs.settings.complete()
        self.file, self.graph, self.concurrency = file, debugger.graph_name, concurrency
        self.entries = [Entry(case) for case in read_cases(file, description)]
        # Why the rest was not run.
        self.problem = ""
        self._debugger, self._declared = debugger, description.topology
        # Opening another thread meanwhile brings back that thread's context.
        self._settings = debugger.runs.settings
        self._waiting, self._ended = deque(self.entries), deque[tuple[Entry, LiveRun]]()
        self._active: dict[LiveRun, Entry] = {}
        self._durations = deque[float](maxlen=_MOST_TIMED)
        self._lanes = 1
        self._is_starting = False
        self._coverage = Coverage()
        self._moves: dict[Move, None] = {}
        self._reading: Iterator[None] = iter(())
        debugger.observers.append(self._on_change)
        self._keep_busy()

    @property
    def is_done(self) -> bool:
        return not (self._waiting or self._active or self._ended)

    @property
    def done(self) -> int:
        return self._coverage.runs

    @property
    def coverage(self) -> Coverage:
        return replace(self._coverage, is_complete=self.done == len(self.entries))

    @property
    def topology(self) -> Topology:
        return with_observed(self._declared, self._moves)

    @property
    def score(self) -> tuple[int, int]:
        """The inputs that passed, and all that have run with an expectation."""
        verdicts = [each.passed for each in self.entries]
        return verdicts.count(True), len(verdicts) - verdicts.count(None)

    @property
    def has_passed(self) -> bool:
        return all(
            each.result and not (each.result.has_failed or each.result.misses) for each in self.entries
        )

    @property
    def summary(self) -> str:
        (passed, judged), total = self.score, len(self.entries)
        failed = sum(each.result.has_failed for each in self.entries if each.result)
        parts = (
            count(total, "input") if self.done == total else f"{self.done:,} of {count(total, 'input')} run",
            judged and f"{passed:,} of {judged:,} passed ({100 * passed // judged}%)",
            failed and f"{failed:,} failed or stopped",
        )
        return " · ".join(part for part in parts if part)

    def status_of(self, entry: Entry) -> str:
        if entry.result:
            return entry.result.label
        return "running" if entry.run else "queued" if self._waiting else "not run"

    def advance(self, seconds: float) -> None:
        """Starts what can start, and reads results for about this long."""
        self._keep_busy()
        deadline = time.monotonic() + seconds
        while self._ended and time.monotonic() < deadline:
            if next(self._reading, True):
                self._reading = self._read_results()
        if self.is_done:
            self._stop_observing()

    def cancel(self) -> None:
        """What has run is kept."""
        self._waiting.clear()
        for run in list(self._active):
            self._debugger.runs.stop(run)

    def close(self) -> None:
        self.cancel()
        self._stop_observing()

    def _stop_observing(self) -> None:
        # A new list, since the old one may be notifying.
        self._debugger.observers = [each for each in self._debugger.observers if each != self._on_change]

    def _read_results(self) -> Iterator[None]:
        entry, run = self._ended[0]
        entry.result = yield from read_result(self._debugger, entry.case, run, self._declared)
        self._coverage = self._coverage.adding(entry.result.activity)
        self._moves.update(dict.fromkeys(entry.result.moves))
        self._ended.popleft()

    def _on_change(self, change: Change) -> None:
        # The next input must start as soon as one ends, or the pool would let its idle probe go.
        if change & Change.RUN:
            self._keep_busy()

    def _keep_busy(self) -> None:
        if self._is_starting:
            return
        now = time.monotonic()
        for run, entry in list(self._active.items()):
            entry.began = entry.began or (now if run.branch else None)
            if not run.is_active:
                self._durations.append(now - (entry.began or now))
                self._ended.append((self._active.pop(run), run))
        self._lanes = min(max(self._lanes, self._lanes_worth_having(now)), self.concurrency)
        self._is_starting = True
        try:
            while self._waiting and len(self._active) < self._lanes:
                self._start(self._waiting.popleft())
        except UserError as error:
            self.problem = str(error)
            self._waiting.clear()
        finally:
            self._is_starting = False

    def _lanes_worth_having(self, now: float) -> int:
        ages = (now - each.began for each in self._active.values() if each.began)
        usual = median_low(self._durations) if len(self._durations) >= _FEWEST_TIMED else 0
        pace = max([usual, *(age for age in ages if age > _WARM_UP_SECONDS)])
        return 1 + int(pace * len(self._waiting) / _PROBE_SECONDS)

    def _start(self, entry: Entry) -> None:
        if self._debugger.graph_name != self.graph:
            raise UserError("Another graph was opened, so the remaining inputs were not run.")
        entry.run = self._debugger.runs.start_aside(entry.case.input, self._settings)
        self._active[entry.run] = entry
