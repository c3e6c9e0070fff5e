"""Times new processes, from their start until they print a line."""

import os
import subprocess
import sys
from tempfile import TemporaryFile

from tests.benchmarks.timing import timed

_EMPTY_WINDOW = """
from PySide6.QtWidgets import QApplication, QMainWindow
app, window = QApplication([]), QMainWindow()
window.resize(1600, 1000)
window.show()
app.processEvents()
print("painted", flush=True)
"""


def first_time(project, repeats):
    return [_open(project, f"home_{repeat}") for repeat in range(repeats)]


def opened_before(project, repeats):
    return [_open(project, "home") for _ in range(repeats + 1)][1:]


def empty_window(project, repeats):
    return [_time(["-c", _EMPTY_WINDOW]) for _ in range(repeats)]


def first_import(project, repeats):
    return [_time(["-c", "import work; print('imported', flush=True)"], cwd=project) for _ in range(repeats)]


def _open(project, home):
    environment = {**os.environ, "GRAPH_INSPECTOR_HOME": str(project.parent / home)}
    return _time(["-m", "tests.benchmarks.launched", str(project)], env=environment)


def _time(arguments, **options):
    timings = []
    with TemporaryFile() as errors:
        with timed(timings):
            process = subprocess.Popen(
                [sys.executable, *arguments], stdout=subprocess.PIPE, stderr=errors, **options
            )
            line = process.stdout.readline()
        process.communicate()
        errors.seek(0)
        assert line, errors.read().decode(errors="replace")
    return timings[0]
