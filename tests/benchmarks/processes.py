"""Gives each measurement a new process, so that none inherits the caches or the memory of another."""

import multiprocessing
import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pkgutil import resolve_name
from statistics import median

import psutil

from tests.benchmarks.timing import PROJECT, Timing

_SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Result:
    timings: list[Timing]
    # Resident, of the process and all that it started.
    megabytes: float
    load: float

    @property
    def seconds(self):
        return median(each.seconds for each in self.timings)

    @property
    def stall(self):
        return max((each.stall for each in self.timings if each.stall is not None), default=None)


class Bench:
    """A call is "module:function" and its arguments. What rows have in common is done only once."""

    def __init__(self, scratch):
        self._scratch = scratch
        self._projects = {}
        self._results = {}

    def measure(self, call, repeats, prepared_by=None):
        if (key := (call, repeats, prepared_by)) not in self._results:
            name, *arguments = call
            project = (
                self._prepared(prepared_by) if prepared_by else self._copy(f"fresh_{len(self._results)}")
            )
            self._results[key] = in_new_process(name, project, repeats, *arguments)
        return self._results[key]

    def measure_cold(self, call, repeats, prepared_by):
        """Each repeat has its own process, so the peak is that of doing the work once."""
        name, *arguments = call
        results = [in_new_process(name, self._prepared(prepared_by), *arguments) for _ in range(repeats)]
        timings = [timing for each in results for timing in each.timings]
        return Result(timings, max(each.megabytes for each in results), max(each.load for each in results))

    def _prepared(self, call):
        if call not in self._projects:
            name, *arguments = call
            project = self._copy(f"prepared_{len(self._projects)}")
            in_new_process(name, project, *arguments)
            self._projects[call] = project
        return self._projects[call]

    def _copy(self, name):
        return shutil.copytree(PROJECT, self._scratch / name / "project")


def prepare_environment():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    # A developer's own setting would upload the floor's runs.
    os.environ.update(LANGSMITH_TRACING_V2="false", LANGSMITH_TRACING="false")
    # An installed program starts from bytecode, and so does the peer.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False


def in_new_process(name, project, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        process = psutil.Process(pool.submit(os.getpid).result())
        job, peak = pool.submit(_call, name, project, *arguments), 0
        while wait([job], _SAMPLE_SECONDS).not_done:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
        return Result(job.result(), peak / 1e6, psutil.getloadavg()[0])


def _call(name, project, *arguments):
    os.environ["GRAPH_INSPECTOR_HOME"] = str(project.parent / "home")
    try:
        return resolve_name(f"tests.benchmarks.{name}")(project, *arguments)
    except Exception as error:
        # The SDK's errors cannot be unpickled.
        raise RuntimeError(f"{name} failed: {error}") from error
